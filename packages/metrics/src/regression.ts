// Each takes the true values first, then the model's.

import { sum, toVector } from "@svm/linalg";
import { checkScorable } from "./scorable.js";

function errorsOf(actual: ArrayLike<number>, predicted: ArrayLike<number>): Float64Array {
  const targets = toVector("The true values", actual);
  return toVector("The predictions", predicted, checkScorable(targets.length)).map(
    (value, row) => value - targets[row],
  );
}

/** Its square root is in the target's units. */
export function meanSquaredError(actual: ArrayLike<number>, predicted: ArrayLike<number>): number {
  return sum(errorsOf(actual, predicted).map((error) => error * error)) / actual.length;
}

/** The typical error, which outliers affect less than the squared error. */
export function meanAbsoluteError(actual: ArrayLike<number>, predicted: ArrayLike<number>): number {
  return sum(errorsOf(actual, predicted).map(Math.abs)) / actual.length;
}

/** R²: the share of the variance that is explained. For a constant target it is 1 if matched exactly, else 0. */
export function r2Score(actual: ArrayLike<number>, predicted: ArrayLike<number>): number {
  const missed = meanSquaredError(actual, predicted);
  const targets = Float64Array.from(actual);
  if (targets.every((target) => target === targets[0])) return missed === 0 ? 1 : 0;
  return 1 - missed / meanSquaredError(targets, targets.slice().fill(sum(targets) / targets.length));
}
