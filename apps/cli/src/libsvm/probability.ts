// What -b 1 adds to a regression and to a one-class model.

import { sum } from "@svm/linalg";

/** The mean size of held-out errors, without those beyond five standard deviations of the first such estimate. */
export function laplaceScale(heldOut: readonly number[], y: readonly number[]): number {
  const sizes = heldOut.map((value, row) => Math.abs(value - y[row]));
  const limit = (5 * Math.SQRT2 * sum(sizes)) / sizes.length;
  const kept = sizes.filter((size) => size <= limit);
  return sum(kept) / kept.length;
}

export const MARKS_PER_SIDE = 5;

/**
 * Cuts the negative decisions into fifths, and the others too, and marks the middle of each part. `null` if either
 * side has too few.
 */
export function densityMarks(decisions: Float64Array): number[] | null {
  const sorted = decisions.toSorted();
  const outside = sorted.filter((decision) => decision < 0).length;
  const inside = sorted.length - outside;
  if (Math.min(outside, inside) < MARKS_PER_SIDE) return null;
  const steps = [...Array(MARKS_PER_SIDE).keys()];
  const cuts = [
    ...steps.map((k) => sorted[Math.floor((k * outside) / MARKS_PER_SIDE)]),
    0,
    ...steps.map((k) => sorted[outside - 1 + Math.floor(((k + 1) * inside) / MARKS_PER_SIDE)]),
  ];
  return cuts.slice(1).map((cut, k) => (cuts[k] + cut) / 2);
}
