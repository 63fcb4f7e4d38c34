// In each product, row i of AB is Σₖ A(i, k) × row k of B, over the stored entries only.

import { allocate } from "../arrays.js";
import { ColumnIndex } from "../column-index.js";
import { CsrMatrix } from "../csr.js";
import { type DenseMatrix, zeros } from "../dense.js";
import { SvmError } from "../errors.js";

export function sparseTimesDense(
  { rows, indptr, indices, values }: CsrMatrix,
  { cols, data }: DenseMatrix,
): DenseMatrix {
  const product = zeros(rows, cols);
  const out = product.data;
  for (let i = 0; i < rows; i++) {
    for (let at = indptr[i]; at < indptr[i + 1]; at++) {
      const factor = values[at];
      const start = indices[at] * cols;
      for (let j = 0; j < cols; j++) out[i * cols + j] += factor * data[start + j];
    }
  }
  return product;
}

export function denseTimesSparse(A: DenseMatrix, { cols, indptr, indices, values }: CsrMatrix): DenseMatrix {
  const product = zeros(A.rows, cols);
  const out = product.data;
  for (let i = 0; i < A.rows; i++) {
    for (let k = 0; k < A.cols; k++) {
      const factor = A.data[i * A.cols + k];
      for (let at = indptr[k]; at < indptr[k + 1]; at++) out[i * cols + indices[at]] += factor * values[at];
    }
  }
  return product;
}

/** 3 GB of values and their columns. */
const MAX_STORED = 2 ** 28;

/** Gustavson's method: one pass counts each row's entries, and a second sums them in a dense row. */
export function sparseTimesSparse(A: CsrMatrix, B: CsrMatrix): CsrMatrix {
  // The dense row covers only the columns in use, since B may be far wider.
  const used = ColumnIndex.of(B);
  const positions = B.indices.map((column) => used.positionOf(column));
  const lastSeenIn = new Int32Array(used.columns.length).fill(-1);
  const found = new Int32Array(used.columns.length);
  const sums = new Float64Array(used.columns.length);
  /** Fills `sums`, lists the positions that it filled in `found`, and returns their number. */
  const sumRow = (row: number): number => {
    let count = 0;
    for (let at = A.indptr[row]; at < A.indptr[row + 1]; at++) {
      const k = A.indices[at];
      for (let other = B.indptr[k]; other < B.indptr[k + 1]; other++) {
        const position = positions[other];
        if (position < 0) continue;
        if (lastSeenIn[position] !== row) {
          lastSeenIn[position] = row;
          found[count++] = position;
          sums[position] = 0;
        }
        sums[position] += A.values[at] * B.values[other];
      }
    }
    return count;
  };

  const indptr = new Int32Array(A.rows + 1);
  for (let row = 0; row < A.rows; row++) {
    const stored = indptr[row] + sumRow(row);
    if (stored > MAX_STORED) {
      throw new SvmError("TOO_LARGE", `The sparse product has over ${MAX_STORED} entries. Take fewer rows at a time.`);
    }
    indptr[row + 1] = stored;
  }
  const values = allocate(indptr[A.rows], "The sparse product");
  const indices = new Int32Array(values.length);
  lastSeenIn.fill(-1);
  for (let row = 0; row < A.rows; row++) {
    let at = indptr[row];
    for (const position of found.subarray(0, sumRow(row)).sort()) {
      indices[at] = used.columns[position];
      values[at++] = sums[position];
    }
  }
  return new CsrMatrix(A.rows, B.cols, indptr, indices, values);
}
