// Holds one file. Fits run on further workers, so that this one can still receive a cancel.

import { SvmError } from "@svm/core";
import { messageOf } from "../format.js";
import type { Reply, Request } from "./messages.js";
import { type Dataset, decompress, readDataset, summarise } from "./read-file.js";
import { withControls } from "./remedies.js";
import { DEFAULT_MODEL_SETTINGS } from "./settings.js";
import { train } from "./train.js";

let bytes: Promise<Uint8Array> | undefined;
let dataset: Promise<Dataset>;
let controller = new AbortController();

const reply = (message: Reply): void => self.postMessage(message);

self.onmessage = async ({ data: request }: MessageEvent<Request>): Promise<void> => {
  controller.abort();
  controller = new AbortController();
  const { signal } = controller;
  try {
    if (request.kind === "read") {
      bytes ??= request.file.arrayBuffer().then((buffer) => decompress(new Uint8Array(buffer)));
      dataset = bytes.then((contents) => readDataset(contents, request.settings));
      reply({ kind: "read", summary: summarise(await dataset) });
    } else if (request.kind === "train") {
      const result = await train(await dataset, request.settings, request.tunes, {
        signal,
        onProgress: (progress) => reply({ kind: "progress", progress }),
      });
      reply({ kind: "trained", result });
    }
  } catch (error) {
    const settings = request.kind === "train" ? request.settings : DEFAULT_MODEL_SETTINGS;
    const message = error instanceof SvmError ? withControls(error, settings) : messageOf(error);
    if (request.kind === "read") reply({ kind: "unreadable", message });
    else reply(signal.aborted ? { kind: "cancelled" } : { kind: "failed", message });
  }
};
