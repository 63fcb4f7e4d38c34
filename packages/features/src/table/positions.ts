// Rows for a table whose columns have no names of their own.

import { CsrMatrix, counted, isList, isRecord, type Matrix, type MatrixLike, SvmError, toMatrix } from "@svm/linalg";
import type { Rows } from "../input.js";
import type { TableColumn } from "../table-columns.js";

/** Arrays become objects with the table's names. They are not made a matrix first, since they may have gaps and strings. */
export function namedRows(X: Rows, table: readonly TableColumn[]): readonly object[] {
  const names = [...new Set(table.map(({ name }) => name))];
  const rows: readonly unknown[] = Array.isArray(X) ? X : widened(toMatrix(X as MatrixLike), names.length).toRows();
  return rows.map((row, k) => {
    if (isList(row) && row.length === names.length) return Object.fromEntries(names.map((name, at) => [name, row[at]]));
    if (isRecord(row) && names.some((name) => Object.hasOwn(row, name))) return row;
    throw new SvmError(
      "SHAPE_MISMATCH",
      `X, row ${k}: the model has no names for its columns, so give an array of ${counted(names.length, "value")}, in the order of training.`,
    );
  });
}

/** Sparse rows may end before their last zeros. */
function widened(X: Matrix, width: number): Matrix {
  return X instanceof CsrMatrix && X.cols < width ? new CsrMatrix(X.rows, width, X.indptr, X.indices, X.values) : X;
}
