// A task's part in learning a kernel: it weighs the columns, and measures how much each then matters to its model.

import type { Matrix } from "@svm/linalg";
import { CsrMatrix, range } from "@svm/linalg";
import type { Model } from "@svm/model";
import { featureSwapper } from "./swap-features.js";

/** For rows that are a sparse matrix. Column j has the features from `starts[j]` up to `starts[j + 1]`. */
export interface Weighting {
  readonly starts: readonly number[];
  readonly weights: readonly number[];
  /** Whether each fit reports the columns' influence. */
  readonly measures: boolean;
}

/** Rows that are tried for each column, and for all of them together. More cost time, and gave no better weights. */
const PROBES = 96;
const ALL_PROBES = 8000;

export function weighColumns(X: CsrMatrix, { starts, weights }: Weighting): CsrMatrix {
  const factors = new Float64Array(X.cols);
  for (const [column, weight] of weights.entries()) factors.fill(weight, starts[column], starts[column + 1]);
  const values = new Float64Array(X.values.length);
  for (let at = 0; at < values.length; at++) values[at] = X.values[at] * factors[X.indices[at]];
  return new CsrMatrix(X.rows, X.cols, X.indptr, X.indices, values);
}

/** For each column, the root mean square of how far the decisions move when it takes another row's value. */
export function influenceOf(model: Model, X: CsrMatrix, { starts, weights }: Weighting): number[] {
  const count = Math.min(X.rows, PROBES, Math.ceil(ALL_PROBES / weights.length));
  const probes = X.selectRows(range(count).map((k) => Math.floor((k * X.rows) / count)));
  // In a sorted table a neighbour would be too much alike.
  const donors = range(count).map((k) => (k + Math.ceil(0.382 * count)) % count);
  const decide = (rows: Matrix): number[][] =>
    model.kind === "classifier" ? model.pairwiseDecisions(rows) : model.predict(rows).map((value) => [value]);
  const intact = decide(probes);
  const swap = featureSwapper(probes);
  return weights.map((_, column) => {
    const { changed, rows } = swap({ start: starts[column], end: starts[column + 1] })(donors);
    if (changed.length === 0) return 0;
    let squares = 0;
    for (const [k, decisions] of decide(rows).entries())
      for (let machine = 0; machine < decisions.length; machine++)
        squares += (decisions[machine] - intact[changed[k]][machine]) ** 2;
    return Math.sqrt(squares / count);
  });
}
