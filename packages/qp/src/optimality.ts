// The KKT conditions of a box problem. With g = Px + q and a multiplier λ for each group, x is optimal when
//
//     gᵢ + λ ≥ 0 wherever xᵢ can rise,     gᵢ + λ ≤ 0 wherever xᵢ can fall.
//
// Such a λ exists exactly when no variable that can fall has a larger g than one that can rise.

import { toVector } from "@svm/linalg";
import { type BoxProblem, type CheckedBoxProblem, checkBoxProblem } from "./box-problem.js";
import { addProduct, runSteps, type Steps } from "./matrix.js";

/** How well a point of a box problem meets the KKT conditions. */
export interface Optimality {
  /** ½xᵀPx + qᵀx */
  readonly objective: number;
  /** The worst KKT violation: the largest g that can fall less the least g that can rise, within a group. */
  readonly violation: number;
  /** λ for each group. Where a range would do, its middle, or its finite end. */
  readonly multipliers: Float64Array;
  /** For a convex problem and a feasible x, the objective is at most this far above its minimum. */
  readonly gap: number;
  /** How far x is outside its bounds or off its sums, at worst. */
  readonly infeasibility: number;
  /** Px + q */
  readonly gradient: Float64Array;
}

/** Judges any point from the problem alone, with nothing taken from a solver. */
export function checkOptimality(problem: BoxProblem, x: ArrayLike<number>): Optimality {
  const checked = checkBoxProblem(problem);
  const point = toVector("x", x, checked.q.length);
  return optimalityAt(checked, point, runSteps(gradientAt(checked, point)));
}

export function* gradientAt({ P, q }: CheckedBoxProblem, x: Float64Array): Steps<Float64Array> {
  const gradient = q.slice();
  yield* addProduct(P, x, gradient);
  return gradient;
}

/** For each group, the least gradient that can rise and the largest that can fall. */
export interface Extremes {
  readonly leastRising: Float64Array;
  readonly mostFalling: Float64Array;
  readonly violation: number;
}

export function findExtremes(problem: CheckedBoxProblem, x: Float64Array, gradient: Float64Array): Extremes {
  const { lower, upper, groups, sums } = problem;
  const leastRising = sums.map(() => Infinity);
  const mostFalling = sums.map(() => -Infinity);
  for (let i = 0; i < x.length; i++) {
    const group = groups[i];
    if (gradient[i] < leastRising[group] && x[i] < upper[i]) leastRising[group] = gradient[i];
    if (gradient[i] > mostFalling[group] && x[i] > lower[i]) mostFalling[group] = gradient[i];
  }
  const violation = mostFalling.reduce((worst, most, group) => Math.max(worst, most - leastRising[group]), 0);
  return { leastRising, mostFalling, violation };
}

/** Gradients closer than this cannot be told apart. */
export function resolution(leastRising: Float64Array): number {
  return 8 * Number.EPSILON * leastRising.reduce((most, g) => (g < Infinity ? Math.max(most, Math.abs(g)) : most), 0);
}

export function optimalityAt(problem: CheckedBoxProblem, x: Float64Array, gradient: Float64Array): Optimality {
  const { q, lower, upper, groups, sums } = problem;
  const { leastRising, mostFalling, violation } = findExtremes(problem, x, gradient);
  const freeTotal = sums.map(() => 0);
  const freeCount = sums.map(() => 0);
  const shortfall = sums.slice();
  let objective = 0;
  let infeasibility = 0;
  for (let i = 0; i < x.length; i++) {
    objective += 0.5 * x[i] * (gradient[i] + q[i]);
    infeasibility = Math.max(infeasibility, lower[i] - x[i], x[i] - upper[i]);
    shortfall[groups[i]] -= x[i];
    if (x[i] > lower[i] && x[i] < upper[i]) {
      freeTotal[groups[i]] += gradient[i];
      freeCount[groups[i]]++;
    }
  }
  for (const missing of shortfall) infeasibility = Math.max(infeasibility, Math.abs(missing));

  const multipliers = sums.map((_, group) => {
    if (freeCount[group] > 0) return -freeTotal[group] / freeCount[group];
    const ends = [leastRising[group], mostFalling[group]].filter(Number.isFinite);
    return ends.reduce((middle, end) => middle - end / ends.length, 0);
  });

  // By convexity no feasible z does better than the tangent plane at x, which is lowest at a corner of the box.
  let gap = 0;
  for (let i = 0; i < x.length; i++) {
    const slope = gradient[i] + multipliers[groups[i]];
    if (slope !== 0) gap += slope * (x[i] - (slope > 0 ? lower[i] : upper[i]));
  }
  return { objective, violation, multipliers, gap, infeasibility, gradient };
}
