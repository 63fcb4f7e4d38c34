import { affine } from "../arrays.js";
import { Cholesky } from "../cholesky.js";
import { DenseMatrix } from "../dense.js";
import { SvmError } from "../errors.js";
import { type MatrixLike, toDense, toMatrix } from "../matrix.js";
import { Random } from "../random.js";
import { leadingDot } from "../rotations.js";
import { leastSquaresSolver } from "./least-squares.js";
import { LU } from "./lu.js";
import { checkFactorable, checkOverflow, isVector, type Operand, toRightSide } from "./operands.js";
import { scaleEach, scaleToUnit, unitScale } from "./scaling.js";
import { columnsOf, fromColumns, rowViews, transposeDense } from "./transpose.js";

/** From b to A⁻¹b. It leaves b as it is. */
type Solver = (b: Float64Array) => Float64Array;

/**
 * The x with Ax = b, for a square A. A matrix b has a right-hand side in each column, and gives a matrix.
 * An A that is singular, or so nearly that no digit of x could be trusted, is refused with SINGULAR_MATRIX.
 */
export function solve(A: MatrixLike, b: ArrayLike<number>): Float64Array;
export function solve(A: MatrixLike, b: MatrixLike): DenseMatrix;
export function solve(A: MatrixLike, b: Operand): Float64Array | DenseMatrix {
  const matrix = toMatrix(A, "A");
  if (matrix.rows !== matrix.cols) {
    const finding = `A must be square, got ${matrix.rows}×${matrix.cols}.`;
    throw new SvmError("SHAPE_MISMATCH", finding, [{ advice: "Find the best fit instead", option: "leastSquares" }]);
  }
  const sides = toRightSide(b, matrix);
  checkFactorable("solve", matrix, 10_000);
  const dense = toDense(matrix);
  const solver = choleskySolver(dense) ?? eliminationSolver(dense);
  if (!solver) {
    throw new SvmError("SINGULAR_MATRIX", "A is singular, or too nearly so for float64: its rows are dependent.", [
      { advice: "Add a small number to its diagonal" },
      { advice: "Or find the shortest x that fits best", option: "leastSquares" },
    ]);
  }
  const rows = rowViews(dense);
  const solutions = columnsOf(sides).map((side) => refinedSolution(rows, side, solver));
  const x = fromColumns(solutions, dense.cols);
  checkOverflow("solve", x.data);
  return isVector(b) ? x.data : x;
}

/** One step of iterative refinement makes each equation hold to its own rounding, and not only to the largest one's. */
function refinedSolution(rows: readonly Float64Array[], b: Float64Array, solver: Solver): Float64Array {
  const x = solver(b);
  const correction = solver(b.map((value, i) => value - leadingDot(rows[i], x, x.length)));
  return x.map((value, i) => value + correction[i]);
}

/** Half the work of elimination, if A is symmetric and clearly positive definite. */
function choleskySolver(A: DenseMatrix): Solver | undefined {
  const rows = rowViews(A);
  if (!rows.every((row, i) => row[i] > 0 && equalsColumn(A, i))) return undefined;
  const scales = rows.map((row, i) => unitScale(Math.sqrt(row[i])));
  const factor = new Cholesky();
  let squares = 0;
  for (const [i, given] of rows.entries()) {
    const row = scaleEach(affine(given.subarray(0, i + 1), scales[i]), scales);
    squares += 2 * leadingDot(row, row, i) + row[i] ** 2;
    factor.append(row.subarray(0, i), row[i]);
    if (!(factor.lastPivot > 0)) return undefined;
  }
  const inverse: Solver = (b) => factor.solve(b.slice());
  if (!isInvertible(A.rows, Math.sqrt(squares), inverse, inverse)) return undefined;
  return (b) => scaleEach(factor.solve(scaleEach(b.slice(), scales)), scales);
}

/** Whether row i is column i, up to the diagonal. */
function equalsColumn({ cols, data }: DenseMatrix, i: number): boolean {
  for (let j = 0; j < i; j++) if (data[i * cols + j] !== data[j * cols + i]) return false;
  return true;
}

/** Elimination's entries grow by about √n on ordinary matrices, but can double at every step on special ones. */
const MAX_GROWTH = 1e4;

function eliminationSolver(A: DenseMatrix): Solver | undefined {
  // With every row and column at one size, neither the pivots nor the verdict depend on their units.
  const byRow = new DenseMatrix(A.rows, A.cols, A.data.slice());
  const rowScales = rowViews(byRow).map(scaleToUnit);
  const transposed = transposeDense(byRow);
  const columns = rowViews(transposed);
  const columnScales = columns.map(scaleToUnit);
  const factor = new LU(columns);
  if (factor.growth > MAX_GROWTH) {
    const byQr = leastSquaresSolver(byRow);
    return byQr.rank === A.cols ? (b) => byQr.solve(scaleEach(b.slice(), rowScales)) : undefined;
  }
  const inverse: Solver = (b) => factor.solve(b);
  if (!isInvertible(A.rows, norm(transposed.data), inverse, (b) => factor.solveTransposed(b))) return undefined;
  return (b) => scaleEach(inverse(scaleEach(b.slice(), rowScales)), columnScales);
}

/**
 * Whether the least singular value stands clear of the rounding of the entries. Small pivots do not show that reliably,
 * but one round of inverse iteration from a random start does.
 */
function isInvertible(size: number, frobeniusNorm: number, inverse: Solver, transposedInverse: Solver): boolean {
  if (size === 0) return true;
  const random = new Random(0);
  const once = inverse(Float64Array.from({ length: size }, () => random.normal()));
  const leastSingularValue = norm(once) / norm(transposedInverse(once));
  return leastSingularValue > Number.EPSILON * frobeniusNorm;
}

function norm(vector: Float64Array): number {
  return Math.sqrt(leadingDot(vector, vector, vector.length));
}
