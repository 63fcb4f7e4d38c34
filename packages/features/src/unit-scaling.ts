import { CsrMatrix, DenseMatrix, largestMagnitude, type Matrix, storedValues, type Warning } from "@svm/linalg";
import { type Rows, toFittedWidth } from "./input.js";
import { Step } from "./step.js";

/** In place. Dividing by the largest entry first keeps the squares from overflowing or vanishing. */
export function scaleToUnitLength(vector: Float64Array): void {
  const largest = largestMagnitude(vector);
  if (largest === 0) return;
  let squares = 0;
  for (let k = 0; k < vector.length; k++) squares += (vector[k] / largest) ** 2;
  const length = Math.sqrt(squares);
  for (let k = 0; k < vector.length; k++) vector[k] = vector[k] / largest / length;
}

/** A fitted `Normalizer`. */
export class UnitScaling extends Step {
  readonly warnings: readonly Warning[] = Object.freeze([]);
  readonly inputWidth: number;
  readonly outputWidth: number;

  constructor(width: number) {
    super();
    this.inputWidth = this.outputWidth = width;
    Object.freeze(this);
  }

  /** A new matrix, sparse if `X` is. A sparse row's columns past the fitted width count towards its length, and are then dropped. */
  transform(X: Rows): Matrix {
    const width = this.outputWidth;
    const matrix = toFittedWidth(X, width);
    const values = storedValues(matrix).slice();
    const startOf = (row: number): number => (matrix instanceof CsrMatrix ? matrix.indptr[row] : row * width);
    for (let row = 0; row < matrix.rows; row++) scaleToUnitLength(values.subarray(startOf(row), startOf(row + 1)));
    if (!(matrix instanceof CsrMatrix)) return new DenseMatrix(matrix.rows, width, values);
    const indptr = new Int32Array(matrix.rows + 1);
    const indices = matrix.indices.slice();
    for (let row = 0, at = 0, stored = 0; row < matrix.rows; indptr[++row] = stored) {
      for (; at < startOf(row + 1); at++) {
        if (indices[at] >= width) continue;
        indices[stored] = indices[at];
        values[stored++] = values[at];
      }
    }
    const stored = indptr[matrix.rows];
    return new CsrMatrix(matrix.rows, width, indptr, indices.subarray(0, stored), values.subarray(0, stored));
  }

  toJSON(): Record<string, unknown> {
    return { type: "unit", width: this.outputWidth };
  }
}
