// `#dawn` everywhere but in Node.

import { SvmError } from "@svm/linalg";

export async function openDawn(): Promise<GPU> {
  throw new SvmError(
    "NOT_AVAILABLE",
    "There is no WebGPU here. A browser needs a recent version, and a page served over HTTPS or from localhost.",
  );
}
