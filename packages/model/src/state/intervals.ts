// Conformal prediction intervals. A calibration row's score is its out-of-fold error divided by its difficulty. A new
// row's half width is its own difficulty times a quantile of the scores of the rows with a similar prediction.

import { checkOptions, numberRule, remedy, SvmError } from "@svm/linalg";

export interface Intervals<Difficulty = unknown> {
  /** Predicts the logarithm of a row's difficulty, from the row as the kernel sees it. `null` if all are alike. */
  readonly difficulty: Difficulty | null;
  /** The predictions at which one group of rows ends and the next begins, rising. */
  readonly cuts: Float64Array;
  /** For each group, rising, in the target's units. */
  readonly scores: readonly Float64Array[];
}

/** For `predictInterval`. */
export interface IntervalOptions {
  /** The share of true values that the intervals are to contain. 0.9 unless given. */
  readonly coverage?: number;
}

/** A prediction, and the range in which the true value probably lies. */
export interface PredictionInterval {
  readonly prediction: number;
  readonly lower: number;
  readonly upper: number;
}

export const DEFAULT_COVERAGE = 0.9;

export function groupOf(cuts: Float64Array, prediction: number): number {
  return cuts.findLastIndex((cut) => cut <= prediction) + 1;
}

/** A new score is as likely to take any of the n + 1 places among n others, so the highest covers n / (n + 1). */
function highestCoverage({ scores }: Intervals): number {
  const fewest = scores.reduce((least, { length }) => Math.min(least, length), Infinity);
  return fewest / (fewest + 1);
}

/** For each group, the half width of a row of difficulty 1. */
export function quantilesOf(intervals: Intervals, options: IntervalOptions): number[] {
  const { coverage = DEFAULT_COVERAGE } = checkOptions("predictInterval", options, {
    coverage: numberRule("a share above 0 and below 1, such as 0.9", (share) => share > 0 && share < 1),
  });
  const highest = highestCoverage(intervals);
  if (coverage > highest)
    throw new SvmError("NOT_AVAILABLE", `The model was calibrated on too few rows for a coverage of ${coverage}.`, [
      remedy("Ask for less", "coverage", Math.floor(1e4 * highest) / 1e4),
    ]);
  return intervals.scores.map((scores) => scores[Math.max(Math.ceil(coverage * (scores.length + 1) - 1e-9), 1) - 1]);
}
