import type { Rows } from "@svm/features";
import type { Matrix } from "@svm/linalg";
import { toMatrix } from "@svm/linalg";

/** Arrays stay as they are, since they may hold objects or text. Anything else becomes a checked matrix. */
export function checkedRows<X extends Rows>(rows: X): X {
  return (Array.isArray(rows) ? rows : toMatrix(rows as Matrix)) as X;
}

export function rowCount(rows: Rows): number {
  return Array.isArray(rows) ? rows.length : (rows as Matrix).rows;
}

export function selectRows<X extends Rows>(rows: X, chosen: ArrayLike<number>): X {
  return (Array.isArray(rows) ? Array.from(chosen, (row) => rows[row]) : (rows as Matrix).selectRows(chosen)) as X;
}

export function areEqualRows(X: Matrix, a: number, b: number): boolean {
  if ("indptr" in X) {
    const { indptr, indices, values } = X;
    const shift = indptr[b] - indptr[a];
    if (indptr[b + 1] - indptr[a + 1] !== shift) return false;
    for (let at = indptr[a]; at < indptr[a + 1]; at++)
      if (indices[at] !== indices[at + shift] || values[at] !== values[at + shift]) return false;
    return true;
  }
  const { cols, data } = X;
  for (let k = 0; k < cols; k++) if (data[a * cols + k] !== data[b * cols + k]) return false;
  return true;
}
