import { dot } from "@svm/linalg";
import { type Goal, Quadratic } from "./goals.js";
import type { Point } from "./point.js";
import type { ScaledProblem } from "./scale.js";
import type { WorkingSet } from "./working-set.js";

/** The state after an iteration. The arrays are the receiver's to keep. */
export interface QpProgress {
  readonly iterations: number;
  /** "feasibility" while rows of G or A are still violated. */
  readonly phase: "feasibility" | "optimality";
  readonly x: Float64Array;
  readonly objective: number;
  /** The working set: the rows of G, and the variables, that are held on their bounds. */
  readonly active: { readonly rows: number[]; readonly lower: number[]; readonly upper: number[] };
}

/** Counts and reports the iterations of one call, over all its phases. */
export class Budget {
  iterations = 0;
  readonly deadline: number;
  readonly #maxIterations: number;
  readonly #onProgress: ((progress: QpProgress) => void) | undefined;

  constructor(maxIterations: number, deadline: number, onProgress?: (progress: QpProgress) => void) {
    this.#maxIterations = maxIterations;
    this.deadline = deadline;
    this.#onProgress = onProgress;
  }

  get isSpent(): boolean {
    return this.iterations >= this.#maxIterations || performance.now() >= this.deadline;
  }

  count(problem: ScaledProblem, point: Point, set: WorkingSet, goal: Goal): void {
    this.iterations++;
    if (!this.#onProgress) return;
    const { size, P, q, lower, upper, units, objectiveUnit } = problem;
    const { x } = point;
    const fixed = [...x.keys()].filter((j) => set.has(j));
    const objective =
      goal instanceof Quadratic
        ? goal.value
        : x.reduce((sum, value, j) => (value === 0 ? sum : sum + value * (dot(P[j], x) / 2 + q[j])), 0);
    this.#onProgress({
      iterations: this.iterations,
      phase: goal.phase,
      x: x.map((value, j) => value * units[j]),
      objective: objective * objectiveUnit,
      active: {
        rows: set.rows.filter((i) => lower[size + i] === -Infinity).sort((a, b) => a - b),
        lower: fixed.filter((j) => x[j] === lower[j]),
        upper: fixed.filter((j) => x[j] === upper[j]),
      },
    });
  }
}
