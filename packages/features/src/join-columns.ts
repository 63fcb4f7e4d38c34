import { allocate, CsrMatrix } from "@svm/linalg";

/** Matrices with the same rows, side by side. */
export function joinColumns(parts: readonly CsrMatrix[]): CsrMatrix {
  if (parts.length === 1) return parts[0];
  const { rows } = parts[0];
  const stored = parts.reduce((total, part) => total + part.values.length, 0);
  const values = allocate(stored, `Encoding ${rows} rows`);
  const indices = new Int32Array(stored);
  const indptr = new Int32Array(rows + 1);
  for (let row = 0, at = 0; row < rows; row++) {
    let first = 0;
    for (let k = 0; k < parts.length; k++) {
      const { indptr: starts, indices: columns, values: entries, cols } = parts[k];
      for (let from = starts[row], end = starts[row + 1]; from < end; from++, at++) {
        indices[at] = first + columns[from];
        values[at] = entries[from];
      }
      first += cols;
    }
    indptr[row + 1] = at;
  }
  const width = parts.reduce((total, { cols }) => total + cols, 0);
  return new CsrMatrix(rows, width, indptr, indices, values);
}
