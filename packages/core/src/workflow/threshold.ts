// The threshold that `trainModel` places on the out-of-fold decisions.

import { SvmError } from "@svm/linalg";
import type { ChosenThreshold, Label, ThresholdOptions } from "@svm/metrics";
import { chooseThreshold } from "@svm/metrics";
import type { Counts, Cutoff } from "@svm/metrics/internal";
import { cutoffsOf, scoresOf } from "@svm/metrics/internal";
import type { Estimator } from "../estimators/estimator.js";
import type { TrainOptions } from "./options.js";

export function wantsThreshold({ minRecall, minPrecision }: TrainOptions): boolean {
  return (minRecall ?? minPrecision) !== undefined;
}

export function wantsOutOfFold(options: TrainOptions): boolean {
  return wantsThreshold(options) || options.minAccuracy !== undefined;
}

export function checkCanThreshold({ kind }: Estimator, positive: Label | undefined): void {
  if (kind === "classifier" && positive !== undefined) return;
  const found = {
    classifier: "the target does not have 2",
    regressor: "this is a regression",
    "multi-label": "the target has sets of labels",
    "one-class": "this is a one-class model",
  };
  throw new SvmError(
    "INVALID_OPTION",
    `A minimum recall or precision needs a classifier of exactly 2 classes, and ${found[kind]}.`,
  );
}

/** Rows' labels, and their scores, which are high for the positive class. */
export interface ScoredRows {
  readonly actual: Label[];
  readonly scores: number[];
}

/** A row with no label or no decision is left out. */
export function scoredRows(
  y: readonly unknown[],
  decisions: ArrayLike<number | null>,
  classes: readonly Label[],
  positive: Label,
): ScoredRows {
  const rows = [...y.keys()].filter((row) => classes.includes(y[row] as Label) && Number.isFinite(decisions[row]));
  const sign = positive === classes[1] ? 1 : -1;
  return { actual: rows.map((row) => y[row] as Label), scores: rows.map((row) => sign * (decisions[row] as number)) };
}

function countsAt({ actual, scores }: ScoredRows, threshold: number, positive: Label): Counts {
  const counts = { right: 0, support: 0, taken: 0 };
  for (const [row, label] of actual.entries()) {
    counts.support += Number(label === positive);
    counts.taken += Number(scores[row] >= threshold);
    counts.right += Number(label === positive && scores[row] >= threshold);
  }
  return counts;
}

/**
 * A threshold that reaches the minimums out of fold, and also on the model's `own` scores for its training rows. The
 * second is nearly always easier. It is not where many rows share a score, which each fold's fit puts a little differently.
 */
export function promisedThreshold(outOfFold: ScoredRows, own: ScoredRows, options: ThresholdOptions): ChosenThreshold {
  const { minRecall = 0, minPrecision = 0 } = options;
  const chosen = chooseThreshold(outOfFold.actual, outOfFold.scores, options);
  const { precision, recall } = scoresOf(countsAt(own, chosen.threshold, chosen.positive));
  const isKept = (recall ?? 0) >= minRecall && (precision ?? 0) >= minPrecision;
  if (!isKept) return { ...chooseThreshold(own.actual, own.scores, options), warnings: chosen.warnings };
  return {
    ...chosen,
    precision: Math.min(chosen.precision, precision ?? 1),
    recall: Math.min(chosen.recall, recall ?? 1),
  };
}

/**
 * The threshold at which the mean of the two classes' F1 scores is best, so that a rare class counts as much as the other.
 * None if 0 does as well, to within chance.
 */
export function balancedThreshold(rows: ScoredRows, positive: Label): ChosenThreshold | undefined {
  const count = rows.actual.length;
  const macroF1 = ({ right, support, taken }: Counts): number =>
    right / (support + taken) + (count - support - taken + right) / (2 * count - support - taken);
  const cutoffs = cutoffsOf("The threshold", rows.actual, rows.scores, { positive });
  const atZero = countsAt(rows, 0, positive);
  const { support } = atZero;
  const scoreAt = ({ truePositives, falsePositives }: Cutoff): number =>
    macroF1({ right: truePositives, support, taken: truePositives + falsePositives });
  const inner = cutoffs.slice(0, -1);
  if (inner.length === 0) return undefined;
  const best = inner.reduce((leader, cutoff) => (scoreAt(cutoff) > scoreAt(leader) ? cutoff : leader));
  const threshold = best.score / 2 + cutoffs[cutoffs.indexOf(best) + 1].score / 2;
  const counts = countsAt(rows, threshold, positive);
  // Each row that changes sides is right or wrong much as a coin falls, and moves an F1 score by about 1 / support.
  const chance = Math.sqrt(Math.abs(counts.taken - atZero.taken)) / (4 * Math.min(support, count - support));
  if (atZero.taken > 0 && atZero.taken < count && scoreAt(best) - macroF1(atZero) <= chance) return undefined;
  const { precision, recall } = scoresOf(counts);
  return { threshold, positive, precision: precision ?? 0, recall: recall ?? 0, warnings: [] };
}
