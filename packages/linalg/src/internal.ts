// For the other @svm packages, which are released in step with this one. Not a public interface.
export {
  affine,
  allocate,
  checkList,
  dot,
  gather,
  largestMagnitude,
  nonZeros,
  range,
  sum,
  toSampleWeights,
  toVector,
} from "./arrays.js";
export { type DateOrder, readDate } from "./cells/dates.js";
export * from "./cells/format.js";
export * from "./cells/missing.js";
export * from "./cells/names.js";
export * from "./cells/numbers.js";
export { Cholesky } from "./cholesky.js";
export { compareCodePoints } from "./code-points.js";
export { ColumnIndex } from "./column-index.js";
export { zeros } from "./dense.js";
export { counted, describe, isList, isRecord, LOWER_C, remedy, SCALE_FEATURES, warning } from "./errors.js";
export { Field } from "./field.js";
export { firstNonFinite, forEachRow, storedValues, toDense } from "./matrix.js";
export * from "./options.js";
export { PackedSymmetric } from "./packed-symmetric.js";
export { UpdatedQR } from "./qr.js";
export { addCombination, addScaled, leadingDot } from "./rotations.js";
export { MAX_SIZE } from "./shape.js";
export { Crew, type CrewInvitation, serveCrew, type ThreadPool } from "./simd/crew.js";
export type * from "./simd/loops.js";
export { applyCurve } from "./simd/plain-loops.js";
export { type StepLoops, stepLoops } from "./simd/step-loops.js";
export { createSweeper, type Sweeper } from "./simd/sweep.js";
export { type VectorLoops, vectorLoops } from "./simd/vector-loops.js";
export { pairLoops, panelValues, scratchBytes } from "./simd/wasm-loops.js";
export { createWorkspace, type Layout, type Workspace } from "./simd/workspace.js";
