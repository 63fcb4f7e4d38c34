import { type Remedy, remedy, SvmError } from "@svm/linalg";

export const DO_WITHOUT: Remedy = { advice: "Or do without the GPU" };

export function deviceLost(reason: string): SvmError {
  const finding = `The GPU was lost, as happens when its driver restarts or it runs out of memory (${reason.trim()}).`;
  return new SvmError("GPU_FAILED", finding, [remedy("Open it again", "openGpu"), DO_WITHOUT]);
}

export function refused(reason: string): SvmError {
  return new SvmError("GPU_FAILED", `The GPU refused its work (${reason.trim()}).`, [
    remedy("Update its driver"),
    DO_WITHOUT,
  ]);
}

export function outOfMemory(): SvmError {
  return new SvmError("TOO_LARGE", "The GPU has too little free memory for this data.", [
    remedy("Use fewer rows or columns"),
    DO_WITHOUT,
  ]);
}
