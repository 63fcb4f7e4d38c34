import { largestMagnitude } from "@svm/linalg";
import type { ScaledProblem } from "./scale.js";
import { carefulProduct, gatheredDot } from "./sums.js";

/** A row that misses its bound by less than this share of its terms is on it, as far as float64 can tell. */
const ROW_ROUNDING = 16 * Number.EPSILON;
const STEP_ROUNDING = 1e-14;
/** The squares of smaller numbers are lost, and with them every estimate of rounding. */
const UNDERFLOW = 1e-150;

/** The current x, always within its bounds, and the value of each row there. */
export class Point {
  /** x and then Cx: one value for each constraint. */
  readonly values: Float64Array;
  readonly x: Float64Array;
  /** The size of each row's terms, as of the last `refresh`. */
  spread: Float64Array = new Float64Array(0);
  readonly #problem: ScaledProblem;

  constructor(problem: ScaledProblem, start: Float64Array) {
    this.#problem = problem;
    this.values = new Float64Array(problem.lower.length);
    this.x = this.values.subarray(0, problem.size);
    this.x.set(start.map((value, j) => this.#clamp(j, value)));
    this.refresh();
  }

  /** Works the rows out afresh, which rids them of the rounding errors of their updates. */
  refresh(): void {
    const { values, spread } = carefulProduct(this.#problem.C, this.x);
    this.values.set(values, this.x.length);
    this.spread = spread;
  }

  /** How far a constraint is above its upper bound, or (negative) below its lower one. */
  excess(constraint: number): number {
    return this.values[constraint] - this.#clamp(constraint, this.values[constraint]);
  }

  /** The error to expect in a row's value. */
  rounding(row: number): number {
    return ROW_ROUNDING * this.spread[row];
  }

  isInterior(variable: number): boolean {
    return this.#problem.lower[variable] < this.x[variable] && this.x[variable] < this.#problem.upper[variable];
  }

  /** Sets the given variables to `targets`, or as near as their bounds allow. Returns the changes made. */
  moveTo(variables: readonly number[], targets: Float64Array): Float64Array {
    const { x, values } = this;
    const changes = new Float64Array(variables.length);
    variables.forEach((j, k) => {
      const target = this.#clamp(j, targets[k]);
      changes[k] = target - x[j];
      x[j] = target;
    });
    this.#problem.C.forEach((row, i) => {
      values[x.length + i] += gatheredDot(row, variables, changes);
    });
    return changes;
  }

  /**
   * Where a step takes the given variables. What cancels down to the step's own rounding error is made zero: every
   * tolerance is relative, so an x of nothing but rounding errors would pass none of them.
   */
  destination(variables: readonly number[], direction: Float64Array, length: number): Float64Array {
    const targets = direction.map((rate, k) => this.x[variables[k]] + length * rate);
    const error = Math.max(STEP_ROUNDING * length * largestMagnitude(direction), UNDERFLOW);
    if (largestMagnitude(targets) <= error) return targets.fill(0);
    return targets.map((target, k) =>
      Math.abs(target) <= ROW_ROUNDING * Math.abs(length * direction[k]) ? 0 : target,
    );
  }

  #clamp(constraint: number, value: number): number {
    return Math.min(Math.max(value, this.#problem.lower[constraint]), this.#problem.upper[constraint]);
  }
}
