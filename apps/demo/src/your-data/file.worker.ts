// Holds one file. Fits run on workers of its own, which leaves it free to hear a cancel.

import { messageOf } from "../format.js";
import type { Reply, Request } from "./messages.js";
import { type Dataset, readDataset, summarise } from "./read-file.js";
import { train } from "./train.js";

let dataset: Dataset;
let training = new AbortController();

const reply = (message: Reply): void => self.postMessage(message);

self.onmessage = async ({ data: request }: MessageEvent<Request>): Promise<void> => {
  training.abort();
  training = new AbortController();
  const { signal } = training;
  try {
    if (request.kind === "read") {
      dataset = await readDataset(request.file);
      reply({ kind: "read", summary: summarise(dataset) });
    } else if (request.kind === "train") {
      const outcome = await train(dataset, request.order, signal, (fraction) => reply({ kind: "progress", fraction }));
      reply({ kind: "trained", outcome });
    }
  } catch (error) {
    reply(signal.aborted ? { kind: "cancelled" } : { kind: "failed", message: messageOf(error) });
  }
};
