// For the other @svm packages, which are released in step with this one. Not a public interface.
export type * from "./backends/backend.js";
export type * from "./backends/device.js";
export { plainKernels } from "./backends/plain.js";
export { wasmKernels, wasmVectors } from "./backends/wasm/backend.js";
export { ColumnTransform, type TransformedRows } from "./column-transform.js";
export { builtInParts } from "./combined.js";
export {
  applyCurve,
  DEGREE,
  isStationary,
  KERNEL_PARAMETERS,
  type PairFunction,
  pairFunctionOf,
} from "./definitions.js";
export { DenseTransform } from "./dense-transform.js";
export { checkFinite, type Expansion, OUTLYING_NORM, tabulatedExpansion } from "./expansion.js";
export { fourierMap, type StationaryKernel } from "./feature-maps/fourier.js";
export { nystroemFactor, nystroemMap } from "./feature-maps/nystroem.js";
export { resolveGamma } from "./gamma.js";
export { kernelExpansion } from "./gram.js";
export { kernelMatrix } from "./kernel-matrix.js";
export { roundingErrors } from "./rounding.js";
export { isWorthWorkers, rowShapeOf } from "./row-shape.js";
export {
  BuiltInSource,
  CombinedSource,
  EntrySource,
  type KernelOperations,
  type KernelSource,
  type SourceOptions,
} from "./sources.js";
export { completeKernel, PARAMETER_RULES, readKernelData } from "./spec.js";
