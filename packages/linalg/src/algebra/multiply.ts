import { CsrMatrix } from "../csr.js";
import type { DenseMatrix } from "../dense.js";
import { counted, SvmError } from "../errors.js";
import { type Matrix, type MatrixLike, storedValues, toMatrix } from "../matrix.js";
import { denseProduct } from "./dense-product.js";
import { checkOverflow, isVector, type Operand, toOperand } from "./operands.js";
import { denseTimesSparse, sparseTimesDense, sparseTimesSparse } from "./sparse-product.js";

/** The product AB. It is a vector if B is one, sparse if A and B both are, and otherwise dense. */
export function multiply(A: MatrixLike, B: ArrayLike<number>): Float64Array;
export function multiply(A: CsrMatrix, B: CsrMatrix): CsrMatrix;
export function multiply(A: DenseMatrix | readonly ArrayLike<number>[], B: MatrixLike): DenseMatrix;
export function multiply(A: MatrixLike, B: DenseMatrix | readonly ArrayLike<number>[]): DenseMatrix;
export function multiply(A: MatrixLike, B: MatrixLike): Matrix;
export function multiply(A: MatrixLike, B: Operand): Matrix | Float64Array {
  const left = toMatrix(A, "A");
  const right = toOperand(B, "B");
  if (left.cols !== right.rows) {
    const shape = isVector(B) ? `has ${counted(right.rows, "value")}` : `is ${right.rows}×${right.cols}`;
    const need = `B needs a ${isVector(B) ? "value" : "row"} for each column of A`;
    throw new SvmError("SHAPE_MISMATCH", `A is ${left.rows}×${left.cols} and B ${shape}. ${need}.`);
  }
  const product = productOf(left, right);
  checkOverflow("multiply", storedValues(product));
  return isVector(B) ? storedValues(product) : product;
}

function productOf(A: Matrix, B: Matrix): Matrix {
  if (A instanceof CsrMatrix) return B instanceof CsrMatrix ? sparseTimesSparse(A, B) : sparseTimesDense(A, B);
  return B instanceof CsrMatrix ? denseTimesSparse(A, B) : denseProduct(A, B);
}
