// One row's arithmetic, dense or sparse.

/** Row r is `values` from `indptr[r]` on, in the columns `indices`. Dense rows have neither, and lie one after another. */
export interface StoredRows {
  readonly rows: number;
  readonly width: number;
  readonly values: Float64Array;
  readonly indptr: Int32Array | undefined;
  readonly indices: Int32Array | undefined;
}

/** Where a row's values start. They end where the next row's start. */
export function startOf({ indptr, width }: StoredRows, row: number): number {
  return indptr ? indptr[row] : row * width;
}

/** x·v */
export function dotRow({ values, indptr, indices, width }: StoredRows, row: number, v: Float64Array): number {
  // Two sums, so that each addition need not wait for the one before.
  let even = 0;
  let odd = 0;
  if (indptr === undefined || indices === undefined) {
    const start = row * width;
    for (let j = 1; j < width; j += 2) {
      even += values[start + j - 1] * v[j - 1];
      odd += values[start + j] * v[j];
    }
    return even + odd + (width & 1 ? values[start + width - 1] * v[width - 1] : 0);
  }
  const last = indptr[row + 1] - 1;
  let at = indptr[row];
  for (; at < last; at += 2) {
    even += values[at] * v[indices[at]];
    odd += values[at + 1] * v[indices[at + 1]];
  }
  return even + odd + (at === last ? values[at] * v[indices[at]] : 0);
}

/** v += factor · x */
export function addRow(
  { values, indptr, indices, width }: StoredRows,
  row: number,
  factor: number,
  v: Float64Array,
): void {
  if (indptr === undefined || indices === undefined) {
    for (let j = 0, at = row * width; j < width; j++) v[j] += factor * values[at + j];
  } else for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) v[indices[at]] += factor * values[at];
}
