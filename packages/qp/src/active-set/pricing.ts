import { largestMagnitude } from "@svm/linalg";
import type { Goal } from "./goals.js";
import type { Point } from "./point.js";
import type { ScaledProblem } from "./scale.js";
import type { WorkingSet } from "./working-set.js";

/** What the multipliers say at the minimum on a face. */
export interface Prices {
  /** The constraint whose multiplier has the wrong sign by the most, or −1 if none has beyond the tolerance. */
  readonly worst: number;
  /** Whether the last Newton step left too much of the gradient for the multipliers to be trusted. */
  readonly needsPolish: boolean;
  /** For each free variable, what is left of g + Cᵀλ, if that is only rounding error. */
  readonly noise: Float64Array;
  /** The rounding error that the free variables pass on, through λ, to every entry of g + Cᵀλ. */
  readonly sharedNoise: number;
}

export interface Strictness {
  /** A share of the gradient that may stay. */
  readonly tol: number;
  /** The rounding error to allow for, as a share of the terms of a sum. */
  readonly rounding: number;
  /** Constraints that were released to no avail. */
  readonly barred: ReadonlySet<number>;
}

/** Beside the worst violation, this share of it may be left on the free variables. */
const NEGLIGIBLE = 1e-4;

export function price(
  problem: ScaledProblem,
  point: Point,
  set: WorkingSet,
  goal: Goal,
  strictness: Strictness,
): Prices {
  const { size, C, lower, upper } = problem;
  const { gradient, spread } = goal;
  const { tol, rounding, barred } = strictness;
  const { x } = point;
  const { multipliers, reduced } = set.balance(gradient);
  let largestTerm = 16 * largestMagnitude(multipliers);
  for (const j of set.free) largestTerm = Math.max(largestTerm, spread[j], 16 * Math.abs(gradient[j]));
  const sharedNoise = rounding * largestTerm;
  const allowed = (j: number): number => tol * goal.sizeOf(j) + rounding * spread[j] + sharedNoise;

  let worst = -1;
  let violation = 0;
  for (let j = 0; j < size; j++) {
    const gain = Math.abs(reduced[j]);
    const hasRoom = reduced[j] < 0 ? x[j] < upper[j] : x[j] > lower[j];
    if (!(hasRoom && gain > violation && gain > allowed(j) && set.has(j)) || barred.has(j)) continue;
    worst = j;
    violation = gain;
  }
  set.rows.forEach((i, k) => {
    const gain = -multipliers[k];
    if (!(gain > violation) || lower[size + i] === upper[size + i] || barred.has(size + i)) return;
    // A wrong sign is let pass if calling the multiplier zero would upset no variable.
    if (!C[i].some((entry, j) => gain * Math.abs(entry) > allowed(j))) return;
    worst = size + i;
    violation = gain;
  });

  const isNoise = (j: number): boolean => Math.abs(reduced[j]) <= rounding * spread[j] + sharedNoise;
  const matters = (j: number): boolean => !isNoise(j) && Math.abs(reduced[j]) > NEGLIGIBLE * violation;
  const needsPolish = set.degreesOfFreedom > 0 && set.free.some(matters);
  return { worst, needsPolish, noise: Float64Array.from(set.free, (j) => (isNoise(j) ? reduced[j] : 0)), sharedNoise };
}
