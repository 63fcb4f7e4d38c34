// What the functions of this folder check on the way in and on the way out.

import { largestMagnitude, toVector } from "../arrays.js";
import { DenseMatrix } from "../dense.js";
import { counted, isList, SvmError } from "../errors.js";
import { firstNonFinite, type Matrix, type MatrixLike, toDense, toMatrix } from "../matrix.js";

/** A right-hand side or a right factor: one vector, or a matrix with a column for each. */
export type Operand = ArrayLike<number> | MatrixLike;

export function isVector(operand: Operand): operand is ArrayLike<number> {
  return isList(operand) && !isList(operand[0]);
}

/** A vector becomes a matrix of one column. */
export function toOperand(operand: Operand, name: string): Matrix {
  return isVector(operand) ? new DenseMatrix(operand.length, 1, toVector(name, operand)) : toMatrix(operand, name);
}

/** The b of Ax = b. */
export function toRightSide(b: Operand, A: Matrix): Matrix {
  const sides = toOperand(b, "b");
  if (sides.rows === A.rows) return sides;
  const found = counted(sides.rows, isVector(b) ? "value" : "row");
  throw new SvmError("SHAPE_MISMATCH", `A is ${A.rows}×${A.cols} and b has ${found}. b needs one for each row of A.`);
}

/** Refuses a matrix that is not square, or not symmetric beyond rounding. */
export function toSymmetric(matrix: Matrix, name: string): DenseMatrix {
  const { rows, cols } = matrix;
  if (rows !== cols) throw new SvmError("SHAPE_MISMATCH", `${name} must be square, got ${rows}×${cols}.`);
  const dense = toDense(matrix);
  const { data } = dense;
  const allowed = 1e-10 * largestMagnitude(data);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < i; j++) {
      if (Math.abs(data[i * cols + j] - data[j * cols + i]) <= allowed) continue;
      const found = `${name}[${i}][${j}] is ${data[i * cols + j]} and ${name}[${j}][${i}] is ${data[j * cols + i]}`;
      const advice = `Give both triangles, or (${name} + ${name}ᵀ)/2.`;
      throw new SvmError("INVALID_DATA", `${name} must be symmetric, but ${found}. ${advice}`);
    }
  }
  return dense;
}

/** A factorisation is dense and takes cubic time, so it is refused past the memory or the time of a square of this side. */
export function checkFactorable(owner: string, { rows, cols }: Matrix, side: number): void {
  if (rows * cols <= side * side) return;
  throw new SvmError(
    "TOO_LARGE",
    `${owner} takes up to ${side}×${side} entries, zeros included, and A is ${rows}×${cols}. Use fewer rows or columns.`,
  );
}

export function checkOverflow(owner: string, result: Float64Array): void {
  if (firstNonFinite(result) < 0) return;
  throw new SvmError("NUMERIC_OVERFLOW", `The result of ${owner} is past the range of float64. Scale the input down.`);
}
