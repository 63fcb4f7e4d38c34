// A fit's time grows with the square of its rows, and a score's time only in proportion. So where rows are plenty, the
// candidates are compared on fewer folds, each with a limited number of rows to fit on.

import { sum } from "@svm/linalg";
import { foldsFrom, rowsOfFold, testRowsOf } from "../folds/listed.js";
import { Splitter, strataOf } from "../folds/splitter.js";
import type { Plan } from "../selection/plan.js";

/** On 17 tables, these chose models as good as three whole folds of 5,000 rows did, in about half the time. */
const SCORED_ROWS = 2400;
const FITTED_ROWS = 3000;

/** A fit on under half of the past may not tell a trend from a season, though the final fit will. */
export function isForecast(kind: Plan["kind"], times: unknown): boolean {
  return kind === "regressor" && times !== undefined;
}

/** The plan with only its last folds, which in time are those that know the most. */
export function withFewerFolds(plan: Plan): Plan {
  const { data, scorer, kind, splitting } = plan;
  const tests = testRowsOf(data);
  let first = tests.length - 1;
  const earliest = isForecast(kind, splitting.times) ? tests.length >> 1 : 0;
  while (first > earliest && tests.slice(first).flat().length < SCORED_ROWS) first--;
  if (first === 0) return plan;
  const listed = tests.slice(first).map((_, k) => {
    const { train, test } = rowsOfFold(data, first + k);
    if (train.length <= FITTED_ROWS) return { train, test };
    const isTrained = new Float64Array(data.y.length);
    for (const row of train) isTrained[row] = 1;
    const splitter = new Splitter({ seed: splitting.seed }, strataOf(kind, data.y), isTrained);
    return { train: splitter.holdOut(FITTED_ROWS / train.length).test, test };
  });
  const baselines = tests.slice(first).map((test) => scorer.baseline(test.map((row) => data.y[row])));
  return {
    ...plan,
    data: { ...data, ...foldsFrom(listed, data.y.length) },
    baseline: plan.baseline === null ? null : sum(baselines as number[]) / listed.length,
  };
}
