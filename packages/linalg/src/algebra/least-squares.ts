import { gather } from "../arrays.js";
import type { DenseMatrix } from "../dense.js";
import { type Matrix, type MatrixLike, toMatrix } from "../matrix.js";
import { checkFactorable, checkOverflow, isVector, type Operand, toRightSide } from "./operands.js";
import { PivotedQR } from "./pivoted-qr.js";
import { scaleEach, scaleToUnit } from "./scaling.js";
import { columnsOf, fromColumns } from "./transpose.js";

/**
 * The x that minimises ‖Ax − b‖, for A of any shape. Where dependent columns let many do so, it is the shortest of them.
 * A matrix b has a right-hand side in each column, and gives a matrix.
 */
export function leastSquares(A: MatrixLike, b: ArrayLike<number>): Float64Array;
export function leastSquares(A: MatrixLike, b: MatrixLike): DenseMatrix;
export function leastSquares(A: MatrixLike, b: Operand): Float64Array | DenseMatrix {
  const matrix = toMatrix(A, "A");
  const sides = toRightSide(b, matrix);
  checkFactorable("leastSquares", matrix, 10_000);
  const x = fromColumns(columnsOf(sides).map(leastSquaresSolver(matrix).solve), matrix.cols);
  checkOverflow("leastSquares", x.data);
  return isVector(b) ? x.data : x;
}

export function leastSquaresSolver(A: Matrix): { rank: number; solve: (b: Float64Array) => Float64Array } {
  // With every column at one size, the rank does not depend on their units.
  const columns = columnsOf(A);
  const unorderedScales = columns.map(scaleToUnit);
  // NumPy's threshold for a singular value, but never under the rounding that a few reflections leave.
  const tolerance = Math.max(A.rows, A.cols, 16) * Number.EPSILON;
  const qr = new PivotedQR(columns, A.rows, tolerance);
  const scales = gather(unorderedScales, qr.columnOrder);
  const shorten = qr.rank < A.cols ? shortener(qr, scales, tolerance) : undefined;
  const solve = (b: Float64Array): Float64Array => {
    const basic = scaleEach(qr.leastSquares(b), scales);
    const ordered = shorten?.(basic) ?? basic;
    const x = new Float64Array(A.cols);
    for (const [place, column] of qr.columnOrder.entries()) x[column] = ordered[place];
    return x;
  };
  return { rank: qr.rank, solve };
}

/**
 * The dependent columns are the independent ones times some W. So x fits as well as a solution that uses only the
 * independent columns exactly when [I W] x equals that solution, and a second QR finds the shortest such x.
 */
function shortener(qr: PivotedQR, scales: Float64Array, tolerance: number): (basic: Float64Array) => Float64Array {
  const { length } = scales;
  const equations = Array.from({ length: qr.rank }, () => new Float64Array(length));
  for (const [i, equation] of equations.entries()) equation[i] = 1;
  for (let j = qr.rank; j < length; j++) {
    for (const [i, weight] of qr.combinationOf(j).entries()) {
      // Rounding would otherwise let a huge column stand in for a tiny one that has nothing to do with it.
      if (Math.abs(weight) > tolerance) equations[i][j] = (weight * scales[i]) / scales[j];
    }
  }
  const equationScales = equations.map(scaleToUnit);
  const second = new PivotedQR(equations, length, 0);
  return (basic) => second.leastNorm(scaleEach(basic, equationScales));
}
