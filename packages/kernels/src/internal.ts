// For @svm/core, which is released in step with this package. Not a public interface.
export { checkKernel, DEGREE, isStationary, KERNEL_PARAMETERS } from "./definitions.js";
export { exactSums } from "./evaluator.js";
export { builtInExpansion, checkFinite, type Expansion } from "./expansion.js";
export { Frame, type FramedRows } from "./frame.js";
export { type KernelMatrix, type KernelMatrixOptions, openKernelMatrix } from "./kernel-matrix.js";
export { roundingErrors } from "./rounding.js";
