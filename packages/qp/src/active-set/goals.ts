// The two objectives that the same descent minimises in turn: the violation of the rows, and then the caller's.

import { dot } from "@svm/linalg";
import { addCombination, addScaled } from "@svm/linalg/internal";
import type { Point } from "./point.js";
import type { Approach, RatioTest, Stop } from "./ratio-test.js";
import type { ScaledProblem } from "./scale.js";
import { carefulCombination } from "./sums.js";

export interface Goal {
  readonly phase: "feasibility" | "optimality";
  readonly gradient: Float64Array;
  /** The size of the terms of each entry of the gradient, as of the last `refresh`. */
  readonly spread: Float64Array;
  /** Whether the objective is known to be at its least, without a look at the multipliers. */
  readonly isMet: boolean;
  /** What `tol` is a share of, for one entry of the gradient. */
  sizeOf(variable: number): number;
  /** Works the gradient out afresh, and returns the objective. */
  refresh(): number;
  /** Where to stop along a direction on which the objective starts with this slope. */
  stop(test: RatioTest, approaches: readonly Approach[], slope: number, longest: number): Stop;
  /** Follows a step of the point. */
  follow(variables: readonly number[], changes: Float64Array, blocker?: Approach): void;
}

/** ½xᵀPx + qᵀx */
export class Quadratic implements Goal {
  readonly phase = "optimality";
  readonly isMet = false;
  readonly gradient: Float64Array;
  readonly spread: Float64Array;
  readonly #problem: ScaledProblem;
  readonly #point: Point;

  constructor(problem: ScaledProblem, point: Point) {
    this.#problem = problem;
    this.#point = point;
    this.gradient = new Float64Array(problem.size);
    this.spread = new Float64Array(problem.size);
  }

  refresh(): number {
    const { P, q, size } = this.#problem;
    const { values, spread } = carefulCombination([...this.#point.x, 1], [...P, q], size);
    this.gradient.set(values);
    this.spread.set(spread);
    return this.value;
  }

  sizeOf(variable: number): number {
    const linear = this.#problem.q[variable];
    return Math.max(Math.abs(linear), Math.abs(this.gradient[variable] - linear));
  }

  get value(): number {
    return (dot(this.#point.x, this.gradient) + dot(this.#point.x, this.#problem.q)) / 2;
  }

  stop(test: RatioTest, approaches: readonly Approach[], _slope: number, longest: number): Stop {
    return test.firstStop(approaches, longest);
  }

  follow(variables: readonly number[], changes: Float64Array): void {
    const moved = variables.filter((_, k) => changes[k] !== 0).map((j) => this.#problem.P[j]);
    const amounts = changes.filter((change) => change !== 0);
    addCombination(this.gradient, amounts, moved);
  }
}

/** The sum of the violations of the rows. A row that holds is kept so, and so the violated ones only get fewer. */
export class Violation implements Goal {
  readonly phase = "feasibility";
  readonly gradient: Float64Array;
  readonly spread: Float64Array;
  /** For each violated row of C, 1 if it is too high and −1 if it is too low. */
  readonly signs = new Map<number, number>();
  readonly #problem: ScaledProblem;
  readonly #point: Point;

  constructor(problem: ScaledProblem, point: Point) {
    this.#problem = problem;
    this.#point = point;
    this.gradient = new Float64Array(problem.size);
    this.spread = new Float64Array(problem.size);
    for (const i of problem.C.keys()) {
      const excess = point.excess(problem.size + i);
      if (Math.abs(excess) > point.rounding(i)) this.signs.set(i, Math.sign(excess));
    }
  }

  get isMet(): boolean {
    return this.signs.size === 0;
  }

  sizeOf(variable: number): number {
    return this.spread[variable];
  }

  refresh(): number {
    const { size, C } = this.#problem;
    const rows = [...this.signs.keys()];
    const normals = rows.map((i) => C[i]);
    const { values, spread } = carefulCombination([...this.signs.values()], normals, size);
    this.gradient.set(values);
    this.spread.set(spread);
    return rows.reduce((sum, i) => sum + Math.abs(this.#point.excess(size + i)), 0);
  }

  /** The sum is piecewise linear. One step passes every inequality that it mends, for as long as the sum still falls. */
  stop(test: RatioTest, approaches: readonly Approach[], slope: number, longest: number): Stop {
    const { size, lower, upper } = this.#problem;
    const holding = approaches.filter(({ constraint }) => !this.signs.has(constraint - size));
    const first = test.firstStop(holding, longest);
    const kinks = approaches
      .filter(({ constraint, rate }) => rate * (this.signs.get(constraint - size) ?? 0) < 0)
      .map((blocker) => ({ blocker, length: Math.abs(this.#point.excess(blocker.constraint) / blocker.rate) }))
      .filter(({ length }) => length <= first.length)
      .sort((a, b) => a.length - b.length);
    let remaining = slope;
    for (const kink of kinks) {
      const { constraint, rate } = kink.blocker;
      remaining += Math.abs(rate);
      if (remaining >= 1e-9 * slope || lower[constraint] === upper[constraint]) return kink;
    }
    return first.blocker ? first : (kinks.at(-1) ?? first);
  }

  follow(_variables: readonly number[], _changes: Float64Array, blocker?: Approach): void {
    const { size, C } = this.#problem;
    for (const [i, sign] of this.signs) {
      if (size + i !== blocker?.constraint && sign * this.#point.excess(size + i) > this.#point.rounding(i)) continue;
      this.signs.delete(i);
      addScaled(this.gradient, -sign, C[i], size);
    }
  }
}
