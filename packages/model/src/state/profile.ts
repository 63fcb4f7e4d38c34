// What the training rows were like, for a model that takes numbers. A table's model has the same in its columns.

import type { ColumnTotals, KernelBackend } from "@svm/kernels/internal";
import { ColumnIndex, CsrMatrix, gather, type Matrix, storedValues, sum } from "@svm/linalg";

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

/** If a matrix has more columns than this and than stored values, only those in use get totals. */
const MAX_PLAIN_WIDTH = 2 ** 16;

/** A row of weight 0 is left out. */
export function profileOf(
  X: Matrix,
  weights: Float64Array = new Float64Array(X.rows).fill(1),
  backend?: KernelBackend,
): Profile {
  const index = X.cols > MAX_PLAIN_WIDTH + storedValues(X).length ? ColumnIndex.of(X) : undefined;
  const count = index?.columns.length ?? X.cols;
  const totals = {
    sums: new Float64Array(count),
    present: new Float64Array(count),
    least: new Float64Array(count + 1).fill(Infinity, 0, count),
    most: new Float64Array(count + 1).fill(-Infinity, 0, count),
  };
  if (!index && backend?.addColumnTotals) backend.addColumnTotals(X, weights, totals);
  else addColumnTotals(X, weights, totals, index);
  const { sums, present, least, most } = totals;
  const total = sum(weights);
  const listed: number[] = [];
  for (let k = 0; k < count; k++) {
    const owner = 2 * present[k] > total && Number.isFinite(sums[k]) ? k : count;
    if (owner === k) listed.push(k);
    if (present[k] === total && owner === k) continue;
    least[owner] = Math.min(least[owner], least[k], 0);
    most[owner] = Math.max(most[owner], most[k], 0);
  }
  const ends = [...listed, count];
  return {
    columns: Int32Array.from(listed, (k) => index?.columns[k] ?? k),
    means: gather(sums, listed).map((own) => own / total),
    least: Float64Array.from(ends, (k) => rounded(least[k], most[k] - least[k], Math.floor)),
    most: Float64Array.from(ends, (k) => rounded(most[k], most[k] - least[k], Math.ceil)),
  };
}

function addColumnTotals(X: Matrix, weights: Float64Array, totals: ColumnTotals, index: ColumnIndex | undefined): void {
  const { sums, present, least, most } = totals;
  const sparse = X instanceof CsrMatrix ? X : undefined;
  const values = storedValues(X);
  for (let row = 0; row < X.rows; row++) {
    const weight = weights[row];
    if (weight === 0) continue;
    const start = sparse ? sparse.indptr[row] : row * X.cols;
    const end = sparse ? sparse.indptr[row + 1] : start + X.cols;
    for (let at = start; at < end; at++) {
      const value = values[at];
      if (value === 0) continue;
      const column = sparse ? sparse.indices[at] : at - start;
      const k = index ? index.positionOf(column) : column;
      sums[k] += weight * value;
      present[k] += weight;
      if (value < least[k]) least[k] = value;
      if (value > most[k]) most[k] = value;
    }
  }
}

/** To the second digit of the span. */
function rounded(value: number, span: number, round: (steps: number) => number): number {
  const step = 10 ** (Math.floor(Math.log10(span)) - 1);
  const result = Number((round(value / step) * step).toPrecision(15));
  return Number.isFinite(result) ? result + 0 : value;
}
