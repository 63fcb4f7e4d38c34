// Platt scaling: P(positive | f) = 1 / (1 + exp(−(slope·f + offset))), fitted by maximum likelihood.

import { largestMagnitude, sum } from "@svm/linalg";
import type { Sigmoid } from "@svm/model/internal";
import { logistic } from "@svm/model/internal";

/** Each row's class as ±1, and its weight. */
export interface SignedRows {
  readonly targets: Float64Array;
  readonly weights: Float64Array;
}

/** Newton's method with step halving. The slope may come out negative. */
export function fitSigmoid(given: Float64Array, { targets, weights }: SignedRows, doubt: number = 1): Sigmoid {
  const rows = targets.length;
  const decisions = withoutOutliers(given, targets);
  const positives = targets.filter((sign) => sign > 0).length;
  // Platt's targets stop short of 0 and 1 by `doubt` imagined rows of the other class, so that parted classes give a finite slope.
  const goals = targets.map((sign) => (sign > 0 ? 1 - doubt / (positives + 2) : doubt / (rows - positives + 2)));
  const total = sum(weights);
  const shares = weights.map((weight) => weight / total);
  const centre = sum(decisions) / rows;
  const size = largestMagnitude(decisions.map((f) => f - centre)) || 1;
  const inputs = decisions.map((f) => (f - centre) / size);
  const lossAt = (slope: number, offset: number): number =>
    inputs.reduce((loss, input, i) => {
      const z = slope * input + offset;
      return loss + shares[i] * (Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - goals[i] * z);
    }, 0);

  let slope = 0;
  let offset = 0;
  for (let step = 0, loss = lossAt(0, 0); step < 100; step++) {
    let gradientA = 0;
    let gradientB = 0;
    let aa = 1e-14;
    let ab = 0;
    let bb = 1e-14;
    for (const [i, input] of inputs.entries()) {
      const p = logistic(slope * input + offset);
      const error = shares[i] * (p - goals[i]);
      const curvature = shares[i] * p * (1 - p);
      gradientA += error * input;
      gradientB += error;
      aa += curvature * input * input;
      ab += curvature * input;
      bb += curvature;
    }
    const determinant = aa * bb - ab * ab;
    const towardsA = (ab * gradientB - bb * gradientA) / determinant;
    const towardsB = (ab * gradientA - aa * gradientB) / determinant;
    let length = 1;
    while (length > 1e-10 && !(lossAt(slope + length * towardsA, offset + length * towardsB) < loss)) length /= 2;
    if (length <= 1e-10) break;
    slope += length * towardsA;
    offset += length * towardsB;
    const last = loss;
    loss = lossAt(slope, offset);
    if (last - loss < 1e-14) break;
  }
  return { slope: slope / size, offset: offset - (slope * centre) / size };
}

/** The loss grows with a decision's size, even on the right side, so one far row could flatten the whole curve. */
function withoutOutliers(decisions: Float64Array, targets: Float64Array): Float64Array {
  const middles = [-1, 1].map((sign) => {
    const sizes = decisions
      .filter((_, i) => targets[i] === sign)
      .map(Math.abs)
      .sort();
    return sizes[(sizes.length - 1) >> 1];
  });
  const limit = 5 * Math.max(...middles, 1);
  return decisions.map((f) => Math.min(Math.max(f, -limit), limit));
}
