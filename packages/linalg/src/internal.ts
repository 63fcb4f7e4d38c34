// For the other @svm packages, which are released in step with this one. Not a public interface.
export { toSymmetric } from "./algebra/operands.js";
export { rowViews } from "./algebra/transpose.js";
export {
  affine,
  allocate,
  checkList,
  dot,
  gather,
  largestMagnitude,
  nonZeros,
  pick,
  range,
  sum,
  toSampleWeights,
  toVector,
} from "./arrays.js";
export { Cholesky } from "./cholesky.js";
export { compareCodePoints } from "./code-points.js";
export { ColumnIndex } from "./column-index.js";
export { zeros } from "./dense.js";
export { counted, describe, isList, isRecord, LOWER_C, remedy, SCALE_FEATURES, warning } from "./errors.js";
export { Field } from "./field.js";
export * from "./host.js";
export { firstNonFinite, forEachRow, storedValues, toDense } from "./matrix.js";
export * from "./options.js";
export { PackedSymmetric } from "./packed-symmetric.js";
export { UpdatedQR } from "./qr.js";
export { addCombination, addScaled, leadingDot } from "./rotations.js";
export { MAX_SIZE } from "./shape.js";
export { WasmHeap } from "./wasm/heap.js";
export type { LoopFunctions, Program } from "./wasm/module.js";
export { type LoopRequest, ParallelLoop, serveLoops, type ThreadPool } from "./wasm/parallel-loop.js";
export * from "./workspace.js";
