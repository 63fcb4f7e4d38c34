import { CsrMatrix } from "../csr.js";
import { type DenseMatrix, zeros } from "../dense.js";
import { type Matrix, type MatrixLike, toDense, toMatrix } from "../matrix.js";

/** Aᵀ, as a new matrix. It is sparse if A is. */
export function transpose(A: CsrMatrix): CsrMatrix;
export function transpose(A: DenseMatrix | readonly ArrayLike<number>[]): DenseMatrix;
export function transpose(A: MatrixLike): Matrix;
export function transpose(A: MatrixLike): Matrix {
  const matrix = toMatrix(A, "A");
  return matrix instanceof CsrMatrix ? transposeSparse(matrix) : transposeDense(matrix);
}

/** Rows are taken this many at a time, so that each write fills a line of the cache. */
const BAND = 8;

export function transposeDense({ rows, cols, data }: DenseMatrix): DenseMatrix {
  const result = zeros(cols, rows);
  const out = result.data;
  for (let first = 0; first < rows; first += BAND) {
    const end = Math.min(first + BAND, rows);
    for (let j = 0; j < cols; j++) {
      for (let i = first; i < end; i++) out[j * rows + i] = data[i * cols + j];
    }
  }
  return result;
}

/** A counting sort of the entries by column. */
function transposeSparse({ rows, cols, indptr, indices, values }: CsrMatrix): CsrMatrix {
  const starts = new Int32Array(cols + 1);
  for (const column of indices) starts[column + 1]++;
  for (let column = 0; column < cols; column++) starts[column + 1] += starts[column];
  const next = starts.slice();
  const sortedRows = new Int32Array(values.length);
  const sortedValues = new Float64Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      const place = next[indices[at]]++;
      sortedRows[place] = row;
      sortedValues[place] = values[at];
    }
  }
  return new CsrMatrix(cols, rows, starts, sortedRows, sortedValues);
}

/** Views of the matrix's own rows. */
export function rowViews({ rows, cols, data }: DenseMatrix): Float64Array[] {
  return Array.from({ length: rows }, (_, row) => data.subarray(row * cols, (row + 1) * cols));
}

/** A dense copy of each column. */
export function columnsOf(matrix: Matrix): Float64Array[] {
  return rowViews(transposeDense(toDense(matrix)));
}

/** The matrix that has these columns. */
export function fromColumns(columns: readonly Float64Array[], rows: number): DenseMatrix {
  const transposed = zeros(columns.length, rows);
  for (const [k, column] of columns.entries()) transposed.data.set(column, k * rows);
  return transposeDense(transposed);
}
