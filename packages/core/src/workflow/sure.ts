// The cut-off for `minAccuracy`: the rows whose class leads by most, as many of them as are right often enough.

import { CsrMatrix, remedy, SvmError, type Warning, warning } from "@svm/linalg";
import type { Sureness } from "@svm/model";
import { Classifier } from "@svm/model";
import { type Answer, withReadyDecisions } from "@svm/model/internal";
import type { OutOfFold } from "../calibration/out-of-fold.js";
import type { Estimator } from "../estimators/estimator.js";
import type { Subset } from "./subset.js";

/**
 * One-sided 95% confidence. Every cut-off is tried, so some pass by luck. In simulations of 150 and 500 rows, the chosen one
 * missed its minimum up to 40% of the time at one standard error, and under 8% at this.
 */
const Z = 1.645;

export function checkCanBeSure({ kind }: Estimator): void {
  if (kind === "classifier") return;
  const remedies =
    kind === "regressor" ? [remedy("For the doubt in a prediction, calibrate intervals", "intervals", true)] : [];
  throw new SvmError(
    "INVALID_OPTION",
    `A minimum accuracy needs a classifier with one label for a row, and this is a ${kind} model.`,
    remedies,
  );
}

export function surenessOf(model: Classifier, rows: Subset, outOfFold: OutOfFold, minAccuracy: number): Sureness {
  const flagged = new Set(model.checkRows(rows.X).map(({ row }) => row));
  const answers = outOfFold.answers ?? answersFrom(model, outOfFold.decisions, rows.y.length);
  const scored = answers.flatMap((answer, row) => (answer ? { ...answer, row } : []));
  const ranked = scored.filter(({ row }) => !flagged.has(row)).sort((a, b) => b.lead - a.lead);
  let best: Sureness = { minAccuracy, cutoff: null, share: 0, accuracy: null };
  let right = 0;
  for (const [k, { label, lead, row }] of ranked.entries()) {
    right += Number(label === rows.y[row]);
    if (lead !== ranked[k + 1]?.lead && Number.isFinite(lead) && lowerBound(right, k + 1) >= minAccuracy)
      best = { minAccuracy, cutoff: lead, share: (k + 1) / scored.length, accuracy: right / (k + 1) };
  }
  return best;
}

/** Wilson's lower bound on a share. */
function lowerBound(right: number, count: number): number {
  const spread = Z * Math.sqrt((right * (count - right)) / count + Z ** 2 / 4);
  return (right + Z ** 2 / 2 - spread) / (count + Z ** 2);
}

/** What the model makes of these decisions, with its own threshold and probabilities. A class that a fold lacked cannot win. */
function answersFrom(model: Classifier, decisions: Float64Array, count: number): (Answer | null)[] {
  const { length } = model.state.machines;
  const X = new CsrMatrix(count, 1, new Int32Array(count + 1), [], []);
  const table = decisions.map((decision) => (Number.isNaN(decision) ? -Infinity : decision));
  return Classifier.answersOf(withReadyDecisions(model, { X, rows: X, table }), X).map((answer, row) =>
    decisions.subarray(row * length, (row + 1) * length).every(Number.isNaN) ? null : answer,
  );
}

export function neverSure(sure: Sureness | null): Warning[] {
  if (!sure || sure.cutoff !== null) return [];
  const finding = `Out of fold, no set of rows is clearly right ${Number((100 * sure.minAccuracy).toPrecision(6))}% of the time, so the model calls none sure.`;
  return [warning("NEVER_SURE", finding, remedy("Ask for less", "minAccuracy"), remedy("Get more data"))];
}
