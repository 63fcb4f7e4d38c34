// A worker of its own, so that the first screen does not load `trainModel`.

import type { Failure } from "../../fitting/messages.js";
import { messageOf } from "../../format.js";
import { compareWeights } from "./compare.js";
import type { LearningJob } from "./messages.js";

self.onmessage = async ({ data: job }: MessageEvent<LearningJob>): Promise<void> => {
  try {
    self.postMessage(await compareWeights(job));
  } catch (error) {
    self.postMessage({ kind: "failed", message: messageOf(error) } satisfies Failure);
  }
};
self.postMessage("ready");
