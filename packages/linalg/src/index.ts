export {
  affine,
  allocate,
  dot,
  type FloatArray,
  gather,
  largestMagnitude,
  nonZeros,
  type Precision,
  range,
  sum,
  toSampleWeights,
  toVector,
} from "./arrays.js";
export type { DateOrder } from "./cells/dates.js";
export type { CellFormat } from "./cells/format.js";
export type { Decimal } from "./cells/numbers.js";
export { ColumnIndex } from "./column-index.js";
export { CsrMatrix } from "./csr.js";
export { DenseMatrix, zeros } from "./dense.js";
export { type Diagnostic, formatMessage, type Remedy, SvmError, type SvmErrorCode, type Warning } from "./errors.js";
export {
  firstNonFinite,
  forEachRow,
  type Matrix,
  type MatrixLike,
  type RowVisitor,
  storedValues,
  toDense,
  toMatrix,
} from "./matrix.js";
export { Random } from "./random.js";
export { hasSimd } from "./simd/module.js";
