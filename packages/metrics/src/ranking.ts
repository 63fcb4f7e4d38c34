// How well scores rank the rows of a positive class above the others. Each takes the true labels, then the scores.

import { checkOptions, range, toVector } from "@svm/linalg";
import type { Label } from "./labels.js";
import { LABEL, type PositiveOption, positiveRows } from "./positive-class.js";

/** Entry k is for calling a row positive if its score is at least `thresholds[k]`. */
export interface PrecisionRecallCurve {
  /** These two have one more entry than `thresholds`: a precision of 1 at a recall of 0. */
  readonly precision: number[];
  readonly recall: number[];
  /** Every distinct score, rising. */
  readonly thresholds: number[];
}

/** Entry k is for calling a row positive if its score is at least `thresholds[k]`. */
export interface RocCurve {
  readonly falsePositiveRate: number[];
  readonly truePositiveRate: number[];
  /** Falling, from Infinity. Those within a run of equal steps are left out. */
  readonly thresholds: number[];
}

/** The rows whose score is at least `score`. */
export interface Cutoff {
  readonly score: number;
  readonly truePositives: number;
  readonly falsePositives: number;
}

/** One for each distinct score, falling. The last therefore counts all the rows. */
export function cutoffsOf(
  owner: string,
  actual: ArrayLike<Label>,
  given: ArrayLike<number>,
  options: PositiveOption,
): Cutoff[] {
  const isPositive = positiveRows(owner, actual, checkOptions(owner, options, { positive: LABEL }).positive);
  const scores = toVector("The scores", given, actual.length);
  const order = range(scores.length).sort((a, b) => scores[b] - scores[a]);
  const cutoffs: Cutoff[] = [];
  let truePositives = 0;
  for (const [rank, row] of order.entries()) {
    truePositives += isPositive[row];
    if (scores[row] !== scores[order[rank + 1]])
      cutoffs.push({ score: scores[row], truePositives, falsePositives: rank + 1 - truePositives });
  }
  return cutoffs;
}

export function precisionAt({ truePositives, falsePositives }: Cutoff): number {
  return truePositives / (truePositives + falsePositives);
}

/** Precision and recall at every threshold. With no positive row, recall counts as 1. */
export function precisionRecallCurve(
  actual: ArrayLike<Label>,
  scores: ArrayLike<number>,
  options: PositiveOption = {},
): PrecisionRecallCurve {
  const cutoffs = cutoffsOf("precisionRecallCurve", actual, scores, options).reverse();
  const positives = cutoffs[0].truePositives;
  return {
    precision: [...cutoffs.map(precisionAt), 1],
    recall: [...cutoffs.map(({ truePositives }) => (positives > 0 ? truePositives / positives : 1)), 0],
    thresholds: cutoffs.map(({ score }) => score),
  };
}

/** The mean, over the positive rows, of the precision at each one's score. With no positive row it is 0. */
export function averagePrecision(
  actual: ArrayLike<Label>,
  scores: ArrayLike<number>,
  options: PositiveOption = {},
): number {
  let found = 0;
  let total = 0;
  for (const cutoff of cutoffsOf("averagePrecision", actual, scores, options)) {
    total += (cutoff.truePositives - found) * precisionAt(cutoff);
    found = cutoff.truePositives;
  }
  return found > 0 ? total / found : 0;
}

/** The receiver operating characteristic, whose area is `rocAuc`. The rate of a class that has no rows is NaN. */
export function rocCurve(actual: ArrayLike<Label>, scores: ArrayLike<number>, options: PositiveOption = {}): RocCurve {
  const all = cutoffsOf("rocCurve", actual, scores, options);
  const last = all[all.length - 1];
  const bends = (k: number, count: "truePositives" | "falsePositives"): boolean =>
    all[k - 1][count] + all[k + 1][count] !== 2 * all[k][count];
  const kept = [
    { score: Infinity, truePositives: 0, falsePositives: 0 },
    ...all.filter((cutoff, k) => k === 0 || cutoff === last || bends(k, "truePositives") || bends(k, "falsePositives")),
  ];
  return {
    falsePositiveRate: kept.map(({ falsePositives }) => falsePositives / last.falsePositives),
    truePositiveRate: kept.map(({ truePositives }) => truePositives / last.truePositives),
    thresholds: kept.map(({ score }) => score),
  };
}
