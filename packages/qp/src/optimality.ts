// The KKT conditions of a box problem. With g = Px + q and a multiplier λ for each group, x is optimal when
//
//     gᵢ + λ ≥ 0 wherever xᵢ can rise,     gᵢ + λ ≤ 0 wherever xᵢ can fall.
//
// Such a λ exists exactly when no variable that can fall has a larger g than one that can rise.

import { toVector } from "@svm/linalg";
import { type BoxProblem, type CheckedBoxProblem, checkBoxProblem } from "./box-problem.js";
import { addProduct, runSteps, type Steps } from "./matrix.js";
import { withSigns } from "./signs.js";

/** How well a point of a box problem meets the KKT conditions. */
export interface Optimality {
  /** ½xᵀPx + qᵀx */
  readonly objective: number;
  /** The worst KKT violation: the largest g that can fall less the least g that can rise, within a group. */
  readonly violation: number;
  /** λ for each group, with gᵢ + signsᵢλ = 0 on free variables. Where a range would do, its middle, or its finite end. */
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
  const point = withSigns(toVector("x", x, checked.q.length), checked.signs);
  const gradient = runSteps(gradientAt(checked, point));
  return { ...optimalityAt(checked, point, gradient), gradient: withSigns(gradient, checked.signs) };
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

/** What one pass over a point finds. `free` sums the gradient, and `freeCounts` counts, over each group's free variables. */
interface Survey extends Omit<Extremes, "violation"> {
  readonly free: Float64Array;
  readonly freeCounts: Int32Array;
}

/** Fills the survey, and returns the objective. */
function survey(
  { q, lower, upper, groups }: CheckedBoxProblem,
  x: Float64Array,
  gradient: Float64Array,
  found: Survey,
): number {
  const { leastRising, mostFalling, free, freeCounts } = found;
  let objective = 0;
  for (let i = 0; i < x.length; i++) {
    const value = x[i];
    const slope = gradient[i];
    const group = groups[i];
    const canRise = value < upper[i];
    const canFall = value > lower[i];
    objective += 0.5 * value * (slope + q[i]);
    if (canRise && slope < leastRising[group]) leastRising[group] = slope;
    if (canFall && slope > mostFalling[group]) mostFalling[group] = slope;
    if (!(canRise && canFall)) continue;
    free[group] += slope;
    freeCounts[group]++;
  }
  return objective;
}

/** The part of `Optimality` that a solver needs as it goes, with the extremes. */
export function measurePoint(
  problem: CheckedBoxProblem,
  x: Float64Array,
  gradient: Float64Array,
): Extremes & Pick<Optimality, "objective" | "multipliers"> {
  const { sums } = problem;
  const [leastRising, mostFalling, free] = [Infinity, -Infinity, 0].map((value) => sums.slice().fill(value));
  const freeCounts = new Int32Array(sums.length);
  const objective = survey(problem, x, gradient, { leastRising, mostFalling, free, freeCounts });
  const violation = mostFalling.reduce((worst, most, group) => Math.max(worst, most - leastRising[group]), 0);
  const multipliers = sums.map((_, group) => {
    if (freeCounts[group] > 0) return -free[group] / freeCounts[group];
    const ends = [leastRising[group], mostFalling[group]].filter(Number.isFinite);
    return ends.reduce((middle, end) => middle - end / ends.length, 0);
  });
  return { leastRising, mostFalling, violation, objective, multipliers };
}

/** Gradients closer than this cannot be told apart. */
export function resolution(leastRising: Float64Array): number {
  return 8 * Number.EPSILON * leastRising.reduce((most, g) => (g < Infinity ? Math.max(most, Math.abs(g)) : most), 0);
}

export function optimalityAt(problem: CheckedBoxProblem, x: Float64Array, gradient: Float64Array): Optimality {
  const { lower, upper, groups, sums } = problem;
  const { objective, violation, multipliers } = measurePoint(problem, x, gradient);
  const shortfall = sums.slice();
  let infeasibility = 0;
  for (let i = 0; i < x.length; i++) {
    infeasibility = Math.max(infeasibility, lower[i] - x[i], x[i] - upper[i]);
    shortfall[groups[i]] -= x[i];
  }
  for (const missing of shortfall) infeasibility = Math.max(infeasibility, Math.abs(missing));

  // By convexity no feasible z does better than the tangent plane at x, which is lowest at a corner of the box.
  let gap = 0;
  for (let i = 0; i < x.length; i++) {
    const slope = gradient[i] + multipliers[groups[i]];
    if (slope !== 0) gap += slope * (x[i] - (slope > 0 ? lower[i] : upper[i]));
  }
  return { objective, violation, multipliers, gap, infeasibility, gradient };
}
