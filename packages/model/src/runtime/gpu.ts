import type { Device } from "@svm/kernels/internal";
import type { Rule } from "@svm/linalg";
import { isRecord } from "@svm/linalg";

/** What `openGpu` of `@svm/gpu` gives. `Solver` is what else its kernels offer, which a prediction does not need. */
export interface DeviceHandle<Solver = unknown> {
  readonly internal: Device<Solver>;
}

export const GPU: Rule = {
  expected: "what openGpu of @svm/gpu resolves to",
  accepts: (value) => isRecord(value) && isRecord(value.internal) && typeof value.internal.upload === "function",
};
