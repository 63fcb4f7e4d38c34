import { firstNonFinite, largestMagnitude, SvmError } from "@svm/linalg";
import type { CheckedBoxProblem } from "./box-problem.js";
import { addProduct, type Steps } from "./matrix.js";
import { measurePoint, type Optimality } from "./optimality.js";

/** A feasible point on its way down. A method changes it in place, and leaves the gradient current for every variable. */
export interface BoxDescent {
  readonly problem: CheckedBoxProblem;
  readonly x: Float64Array;
  readonly gradient: Float64Array;
  iterations: number;
}

/** What `onProgress` is told before each round of SMO. */
export interface SmoProgress {
  readonly iterations: number;
  /** The worst violation among the variables that are not set aside. It can rise. */
  readonly violation: number;
}

export interface Limits {
  readonly tol: number;
  readonly maxIterations: number;
  /** On the clock of `performance.now`. */
  readonly deadline: number;
  readonly onProgress: ((progress: SmoProgress) => void) | undefined;
}

/** "stalled": `tol` is finer than float64 can resolve for this problem. */
export type SmoStatus = "optimal" | "infeasible" | "unbounded" | "maxIterations" | "timeLimit" | "stalled";

export interface BoxPoint extends Omit<Optimality, "gap" | "infeasibility"> {
  readonly x: Float64Array;
}

export function pointOf({ problem, x, gradient }: BoxDescent): BoxPoint {
  const { objective, violation, multipliers } = measurePoint(problem, x, gradient);
  if (!Number.isFinite(objective) && firstNonFinite(gradient) >= 0) {
    throw new SvmError("NUMERIC_OVERFLOW", "The gradient overflowed. Scale the problem down, or tighten its bounds.");
  }
  return { x, gradient, objective, violation, multipliers };
}

export function freeVariables({ problem: { lower, upper }, x }: BoxDescent): Int32Array {
  const free: number[] = [];
  for (let i = 0; i < x.length; i++) if (x[i] > lower[i] && x[i] < upper[i]) free.push(i);
  return new Int32Array(free);
}

/** A variable that is off its bound only by rounding would pass for free, and alone decide its group's multiplier. */
export function* snappedToBounds(descent: BoxDescent): Steps<BoxPoint | undefined> {
  const { problem, x, gradient } = descent;
  const blur = 256 * Number.EPSILON * largestMagnitude(x);
  const nearer = (i: number): number =>
    x[i] - problem.lower[i] < problem.upper[i] - x[i] ? problem.lower[i] : problem.upper[i];
  const near = freeVariables(descent).filter((i) => Math.abs(nearer(i) - x[i]) <= blur);
  if (near.length === 0) return undefined;
  const snapped = { ...descent, x: x.slice(), gradient: gradient.slice() };
  const changes = new Float64Array(x.length);
  for (const i of near) [snapped.x[i], changes[i]] = [nearer(i), nearer(i) - x[i]];
  yield* addProduct(problem.P, changes, snapped.gradient);
  return pointOf(snapped);
}
