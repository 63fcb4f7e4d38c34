// What the training rows were like, for a model that takes numbers. A table's model has the same in its columns.

import { ColumnIndex, CsrMatrix, gather, type Matrix, range, storedValues } from "@svm/linalg";

/** Only the columns that most rows have are listed, so a wide sparse model stays small and names no rare feature. */
export interface Profile {
  /** Rising. */
  readonly columns: Int32Array;
  /** For each of those. The typical value of any other column is 0. */
  readonly means: Float64Array;
  /** For each of those, and last for all the others together. Rounded outwards, so that they are no row's own values. */
  readonly least: Float64Array;
  readonly most: Float64Array;
}

/** A row of weight 0 is left out. */
export function profileOf(X: Matrix, weights?: Float64Array): Profile {
  const sparse = X instanceof CsrMatrix ? X : undefined;
  const index = sparse ? ColumnIndex.of(X) : new ColumnIndex(range(X.cols));
  const count = index.columns.length;
  const values = storedValues(X);
  const sums = new Float64Array(count);
  const present = new Float64Array(count);
  const least = new Float64Array(count + 1).fill(Infinity, 0, count);
  const most = new Float64Array(count + 1).fill(-Infinity, 0, count);
  let total = 0;
  for (let row = 0; row < X.rows; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    total += weight;
    const start = sparse ? sparse.indptr[row] : row * count;
    const end = sparse ? sparse.indptr[row + 1] : start + count;
    for (let at = start; at < end; at++) {
      const value = values[at];
      if (value === 0) continue;
      const k = sparse ? index.positionOf(sparse.indices[at]) : at - start;
      sums[k] += weight * value;
      present[k] += weight;
      if (value < least[k]) least[k] = value;
      if (value > most[k]) most[k] = value;
    }
  }
  const isListed = (k: number): boolean => 2 * present[k] > total && Number.isFinite(sums[k]);
  for (let k = 0; k < count; k++) {
    const owner = isListed(k) ? k : count;
    if (present[k] === total && owner === k) continue;
    least[owner] = Math.min(least[owner], least[k], 0);
    most[owner] = Math.max(most[owner], most[k], 0);
  }
  const listed = range(count).filter(isListed);
  const ends = [...listed, count];
  return {
    columns: listed.map((k) => index.columns[k]),
    means: gather(sums, listed).map((sum) => sum / total),
    least: Float64Array.from(ends, (k) => rounded(least[k], most[k] - least[k], Math.floor)),
    most: Float64Array.from(ends, (k) => rounded(most[k], most[k] - least[k], Math.ceil)),
  };
}

/** To the second digit of the span. */
function rounded(value: number, span: number, round: (steps: number) => number): number {
  const step = 10 ** (Math.floor(Math.log10(span)) - 1);
  const result = Number((round(value / step) * step).toPrecision(15));
  return Number.isFinite(result) ? result + 0 : value;
}
