export { leastSquares } from "./algebra/least-squares.js";
export { multiply } from "./algebra/multiply.js";
export { solve } from "./algebra/solve.js";
export { type Eigendecomposition, symmetricEigen } from "./algebra/symmetric-eigen.js";
export { transpose } from "./algebra/transpose.js";
export {
  affine,
  allocate,
  checkList,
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
export { ColumnIndex } from "./column-index.js";
export { CsrMatrix } from "./csr.js";
export { DenseMatrix, zeros } from "./dense.js";
export {
  counted,
  type Diagnostic,
  describe,
  formatMessage,
  isList,
  isRecord,
  type Remedy,
  remedy,
  SvmError,
  type SvmErrorCode,
  type Warning,
  warning,
} from "./errors.js";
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
export {
  BOOLEAN,
  COUNT,
  checkOptions,
  either,
  FINITE,
  FUNCTION,
  LIST,
  NON_NEGATIVE,
  numberRule,
  OBJECT,
  oneOf,
  POSITIVE,
  POSITIVE_OR_INFINITE,
  type Rule,
  type Rules,
  SECONDS,
  WHOLE,
  withDefaults,
} from "./options.js";
export { Random } from "./random.js";
export { MAX_SIZE } from "./shape.js";
export { hasSimd } from "./wasm/module.js";
