// How much each column says of the target on its own. Among hundreds of columns a first fit is mostly noise, and so is their
// influence on it.

import { type CsrMatrix, dot, gather, sum } from "@svm/linalg";
import { rowsOfFold } from "../folds/listed.js";
import type { Plan } from "../selection/plan.js";
import type { View } from "./view.js";

/** A column that says nothing alone may matter together with others. */
const LEAST_SHARE = 0.01;

/**
 * By column, as a share of the largest: its squared correlation with the target on the fold's training rows, or the sum of
 * those with each class.
 */
export function associationOf({ X, starts }: View, { data, kind }: Plan, fold: number): number[] {
  const rows = Int32Array.from(rowsOfFold(data, fold).train);
  const weights = gather(data.weights, rows);
  const labels = Array.from(rows, (row) => data.y[row]);
  const total = sum(weights);
  const explained = new Float64Array(X.cols);
  for (const own of kind === "regressor" ? [undefined] : new Set(labels)) {
    const target = Float64Array.from(labels, (label) => Number(own === undefined ? label : label === own));
    const mean = dot(weights, target) / total;
    const centred = target.map((value, k) => weights[k] * (value - mean));
    const variance = dot(centred, target) || 1;
    for (const [j, product] of momentsOf(X, rows, centred, 1).entries()) explained[j] += product ** 2 / variance;
  }
  const sums = momentsOf(X, rows, weights, 1);
  const variances = momentsOf(X, rows, weights, 2).map((squares, j) => squares - sums[j] ** 2 / total);
  const squared = starts.slice(1).map((end, column) => {
    const variance = sum(variances.subarray(starts[column], end));
    return variance > 1e-12 * total ? sum(explained.subarray(starts[column], end)) / variance : 0;
  });
  const most = squared.reduce((a, b) => Math.max(a, b)) || 1;
  return squared.map((own) => Math.max(own / most, LEAST_SHARE));
}

/** By feature, Σ factors[k] · xᵖ over the rows `rows[k]`. */
function momentsOf(X: CsrMatrix, rows: Int32Array, factors: Float64Array, power: 1 | 2): Float64Array {
  const { indptr, indices, values } = X;
  const moments = new Float64Array(X.cols);
  for (let k = 0; k < rows.length; k++)
    for (let at = indptr[rows[k]]; at < indptr[rows[k] + 1]; at++)
      moments[indices[at]] += factors[k] * values[at] * (power === 2 ? values[at] : 1);
  return moments;
}
