export { CsrMatrix } from "./csr.js";
export { DenseMatrix } from "./dense.js";
export { SvmError, type SvmErrorCode } from "./errors.js";
export { type Matrix, type MatrixLike, toMatrix } from "./matrix.js";
export { Random } from "./random.js";
export { hasSimd } from "./simd/module.js";
