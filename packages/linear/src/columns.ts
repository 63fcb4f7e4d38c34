import type { StoredRows } from "./rows.js";

/** A design by column, with a last column of ones for the intercept. Column j has `values[k]` in `rows[k]`, for k from `starts[j]`. */
export interface Columns {
  readonly starts: Int32Array;
  readonly rows: Int32Array;
  readonly values: Float64Array;
  /** What was taken off each column. */
  readonly shifts: Float64Array;
}

/** With `mean`, the columns that are filled in over a third of the rows are centred, which parts them from the intercept. */
export function transposed(
  { rows: count, width, values: stored, indptr, indices }: StoredRows,
  mean?: Float64Array,
): Columns {
  const columnAt = (at: number): number => (indices ? indices[at] : at % width);
  const sizes = new Int32Array(width + 1);
  for (let at = 0; at < stored.length; at++) if (stored[at] !== 0) sizes[columnAt(at)]++;
  const isFull = (j: number): boolean => j === width || (mean !== undefined && 3 * sizes[j] > count);
  const shifts = new Float64Array(width).map((_, j) => (mean && isFull(j) ? mean[j] : 0));
  const starts = new Int32Array(width + 2);
  for (let j = 0; j <= width; j++) starts[j + 1] = starts[j] + (isFull(j) ? count : sizes[j]);
  const rows = new Int32Array(starts[width + 1]);
  const values = new Float64Array(rows.length);
  for (let j = 0; j <= width; j++) {
    if (!isFull(j)) continue;
    values.fill(j === width ? 1 : -shifts[j], starts[j], starts[j + 1]);
    for (let row = 0; row < count; row++) rows[starts[j] + row] = row;
  }
  const next = starts.slice();
  for (let row = 0, at = 0; row < count; row++) {
    for (const end = indptr ? indptr[row + 1] : (row + 1) * width; at < end; at++) {
      if (stored[at] === 0) continue;
      const j = columnAt(at);
      const place = isFull(j) ? starts[j] + row : next[j]++;
      rows[place] = row;
      values[place] += stored[at];
    }
  }
  return { starts, rows, values, shifts };
}
