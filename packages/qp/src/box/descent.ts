import { firstNonFinite, largestMagnitude, range, SvmError } from "@svm/linalg";
import type { CheckedBoxProblem } from "../box-problem.js";
import { type Optimality, optimalityAt } from "../optimality.js";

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

export interface BoxPoint extends Optimality {
  readonly x: Float64Array;
}

export function pointOf({ problem, x, gradient }: BoxDescent): BoxPoint {
  if (firstNonFinite(gradient) >= 0) {
    throw new SvmError("NUMERIC_OVERFLOW", "The gradient overflowed. Scale the problem down, or tighten its bounds.");
  }
  return { x, ...optimalityAt(problem, x, gradient) };
}

/** Those of the variables whose value differs, and by how much. Both lists of values are by place in `variables`. */
export function changesBetween(
  variables: Int32Array,
  before: Float64Array,
  after: Float64Array,
): { moved: Int32Array; changes: Float64Array } {
  const [moved, changes] = [new Int32Array(variables.length), new Float64Array(variables.length)];
  let count = 0;
  for (let k = 0; k < variables.length; k++) {
    if (after[k] === before[k]) continue;
    moved[count] = variables[k];
    changes[count++] = after[k] - before[k];
  }
  return { moved: moved.subarray(0, count), changes: changes.subarray(0, count) };
}

export function freeVariables({ problem: { lower, upper }, x }: BoxDescent): Int32Array {
  const free: number[] = [];
  for (let i = 0; i < x.length; i++) if (x[i] > lower[i] && x[i] < upper[i]) free.push(i);
  return new Int32Array(free);
}

/** A variable that is off its bound only by rounding would pass for free, and alone decide its group's multiplier. */
export function snappedToBounds(descent: BoxDescent): BoxPoint | undefined {
  const { problem, x, gradient } = descent;
  const blur = 256 * Number.EPSILON * largestMagnitude(x);
  const nearer = (i: number): number =>
    x[i] - problem.lower[i] < problem.upper[i] - x[i] ? problem.lower[i] : problem.upper[i];
  const near = freeVariables(descent).filter((i) => Math.abs(nearer(i) - x[i]) <= blur);
  if (near.length === 0) return undefined;
  const snapped = { ...descent, x: x.slice(), gradient: gradient.slice() };
  for (const i of near) snapped.x[i] = nearer(i);
  problem.P.addProduct(
    range(x.length),
    near,
    Float64Array.from(near, (i) => nearer(i) - x[i]),
    snapped.gradient,
  );
  return pointOf(snapped);
}
