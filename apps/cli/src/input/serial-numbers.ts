// LIBSVM's rows for a precomputed kernel: `label 0:serial 1:K(x, x₁) 2:K(x, x₂) …`, read here as zero-based.

import { CsrMatrix, DenseMatrix, SvmError } from "@svm/core";
import { allocate, ColumnIndex, forEachRow } from "@svm/linalg";

/** Drops the serial numbers, so that column j is training row j. Some row must reach the last of the `needed` columns. */
export function kernelColumns(X: CsrMatrix, needed: readonly number[]): CsrMatrix {
  const last = (needed.at(-1) ?? -1) + 1;
  const cols = Math.max(X.cols - 1, 0);
  if (cols < last) {
    const found = `the model needs kernel values up to index ${last}, but the rows end at ${cols}`;
    throw new SvmError("SHAPE_MISMATCH", `${found}. Give each row's kernel against all the training rows.`);
  }
  const indptr = new Int32Array(X.rows + 1);
  forEachRow(X, (row, columns) => {
    indptr[row + 1] = indptr[row] + columns.length - (columns[0] === 0 ? 1 : 0);
  });
  const indices = X.indices.filter((index) => index > 0).map((index) => index - 1);
  const values = X.values.filter((_, at) => X.indices[at] > 0);
  return new CsrMatrix(X.rows, cols, indptr, indices, values);
}

export function serialNumbers(X: CsrMatrix): number[] {
  const serials: number[] = [];
  forEachRow(X, (row, columns, values) => {
    const serial = columns[0] === 0 ? values[0] : NaN;
    if (!(Number.isInteger(serial) && serial >= 1 && serial < X.cols)) {
      const expected = `a precomputed kernel's row must start with 0:serial, a whole number from 1 to ${X.cols - 1}`;
      throw new SvmError("INVALID_FILE", `row ${row}: ${expected}, got ${Number.isNaN(serial) ? "none" : serial}.`);
    }
    serials.push(serial);
  });
  return serials;
}

/** The kernel between the rows of `X` and the training rows with these serial numbers, which may be any of them. */
export function kernelTable(X: CsrMatrix, serials: readonly number[]): DenseMatrix {
  const table = allocate(X.rows * serials.length, `A kernel table of ${X.rows}×${serials.length} values`);
  forEachRow(X, (row, columns, values) => {
    const stored = new ColumnIndex(columns);
    for (const [k, serial] of serials.entries())
      table[row * serials.length + k] = values[stored.positionOf(serial)] ?? 0;
  });
  return new DenseMatrix(X.rows, serials.length, table);
}
