// For @svm/core, which is released in step with this package. Not a public interface.
export { builtInParts, checkKernel, MAX_PARTS } from "./combined.js";
export { DEGREE, isStationary, KERNEL_PARAMETERS } from "./definitions.js";
export { kernelSums } from "./evaluator.js";
export { checkFinite, type Expansion, tabulatedExpansion } from "./expansion.js";
export { fourierMap, type StationaryKernel } from "./feature-maps/fourier.js";
export { nystroemFactor, nystroemMap } from "./feature-maps/nystroem.js";
export { Frame, type FramedRows } from "./frame.js";
export { resolveGamma } from "./gamma.js";
export { kernelExpansion } from "./gram.js";
export type { KernelMatrix, RowReader } from "./kernel-matrix.js";
export { roundingErrors } from "./rounding.js";
export { builtInSource, type KernelSource, kernelDiagonal, openKernelMatrix } from "./sources.js";
export { completeKernel, PARAMETER_RULES, readKernelData } from "./spec.js";
export { isWorthThreads } from "./worth-threads.js";
