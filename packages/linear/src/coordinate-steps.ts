// Dual coordinate descent (Hsieh and others, 2008). With w = Σ βᵢxᵢ kept up to date, optimising one βᵢ reads only row i.
//
// Σβ = 0 would forbid moving one βᵢ alone. So the intercept gets a proximal term around its last estimate b₀,
// (b − b₀)²/2ρ, which turns the constraint into b = b₀ + ρΣβ. Moving b₀ to b after each pass drives Σβ to 0.

import { dot, Random, sum } from "@svm/linalg";
import type { Sweeper } from "./backends/backend.js";
import { CentredVector } from "./design.js";
import { targetScale } from "./intercept.js";
import { balance, dualAt, type LinearLimits, type LinearProblem, rangeOf, rowsWithCost, vectorOf } from "./problem.js";

/** ρ as a share of a typical row's squared norm. */
const RHO_SHARE = 0.003;
/** Shrinking allows for b to keep moving at its present rate for this many passes. */
const DRIFT_PASSES = 2;
/** A row is shrunk when its gradient points out of its bound by this share of the last pass's worst violation. */
const SHRINK_SHARE = 0.05;

const MANY_COLUMNS = 1000;

export class CoordinateSteps {
  readonly beta: Float64Array;
  readonly vector: CentredVector;
  readonly #problem: LinearProblem;
  readonly #rows: Int32Array;
  readonly #random: Random;
  readonly #rho: number = Number.NaN;
  #anchor = 0;
  /** The rows that are not shrunk, in ascending order. */
  #active: Int32Array;
  readonly #rooms: Int32Array[];
  readonly #sweeper: Sweeper;
  readonly #isSettled: Int32Array;
  #worst = 0;
  #shrinkShare = SHRINK_SHARE;
  /** A row whose gradient points out of its bound by more than this is shrunk. */
  #settledAt = Infinity;
  visits = 0;

  constructor(problem: LinearProblem, { seed }: Pick<LinearLimits, "seed">, start: Float64Array | undefined) {
    const { design, targets, costs, loss, intercept } = problem;
    const beta =
      start?.map((value, row) => Math.min(Math.max(value, rangeOf(problem, row, -1)), rangeOf(problem, row, 1))) ??
      new Float64Array(design.rows);
    this.vector = start ? vectorOf(design, beta) : new CentredVector(design.width);
    this.#problem = problem;
    this.#rows = rowsWithCost(problem);
    this.#rooms = [new Int32Array(design.rows), new Int32Array(design.rows)];
    this.#active = this.#rows;
    const { loops, norms, meanDots } = design;
    const isSettled = new Int32Array(design.rows);
    this.#sweeper = loops.sweeper({ targets, costs, norms, meanDots, beta, sum: this.vector.sum, isSettled });
    const { arrays } = this.#sweeper;
    this.beta = arrays.beta;
    this.vector.sum = arrays.sum;
    this.#isSettled = arrays.isSettled;
    this.#random = new Random(seed);
    // Σβ is at most ΣC, so b needs the second term to cross the targets' spread in a few passes.
    const { centre, spread } = targetScale(problem);
    this.#rho =
      intercept === "free" ? RHO_SHARE * design.typicalNorm + spread / sum(costs) : +(intercept === "penalized");
    if (intercept !== "free") return;
    // Free rows sit on their margin, which gives b. A cold start begins at the best constant, or for classes the mean sign.
    const free = start
      ? this.#rows.filter((row) => this.beta[row] !== 0 && Math.abs(this.beta[row]) < loss.bound * costs[row])
      : [];
    for (const row of free) {
      const beta = this.beta[row];
      const margin = targets[row] - Math.sign(beta) * loss.epsilon - (loss.softness * beta) / costs[row];
      this.#anchor += (margin - this.vector.at(design, row)) / free.length;
    }
    if (free.length === 0) this.#anchor = loss.isSigned ? dot(targets, costs) / sum(costs) : centre;
  }

  /** The worst in the last pass. */
  get violation(): number {
    return this.#worst;
  }

  get intercept(): number {
    return this.#anchor + (this.#problem.intercept === "penalized" ? this.vector.total : 0);
  }

  /** One pass over the active rows, in a new order. Returns the sum of their terms of the duality gap, each taken before its step. */
  pass(): number {
    const { design, loss } = this.#problem;
    const { vector } = this;
    const scalars = {
      total: vector.total,
      alongMean: vector.alongMean,
      gap: 0,
      worst: 0,
      anchor: this.#anchor,
      rho: this.#rho,
      settledAt: this.#settledAt,
      epsilon: loss.epsilon,
      softness: loss.softness,
      isSigned: +loss.isSigned,
      meanNorm: design.meanNorm,
    };
    this.#sweeper.sweep(design.shuffled(this.#active, this.#random), scalars);
    this.visits += this.#active.length;
    vector.total = scalars.total;
    vector.alongMean = scalars.alongMean;
    this.#worst = scalars.worst;
    this.#activate(this.#active);
    const drift = this.#problem.intercept === "free" ? this.#rho * this.vector.total : 0;
    this.#anchor += drift;
    // While b is still moving, the rows that it will soon affect must stay active.
    this.#settledAt =
      this.#shrinkShare > 1000 ? Infinity : this.#shrinkShare * this.#worst + DRIFT_PASSES * Math.abs(drift);
    return scalars.gap;
  }

  release(): void {
    this.#sweeper.release();
  }

  /** Restores every row that is not far from its margin. `decisions` are for all the rows. */
  restore(decisions: Float64Array, madeNoProgress: boolean): void {
    // Shrinking too many rows can make the solver cycle.
    if (madeNoProgress) this.#shrinkShare *= 4;
    const problem = this.#problem;
    const { design, loss } = problem;
    const clear = this.#shrinkShare > 1000 ? Infinity : loss.epsilon + Math.max(this.#worst, this.#settledAt);
    design.loops.settle(problem, this.beta, decisions, clear, this.#isSettled);
    this.#activate(this.#rows);
  }

  /** Makes those of `rows` that are not settled the active ones. The last two lists take turns in `#rooms`. */
  #activate(rows: Int32Array): void {
    const [room] = this.#rooms.reverse();
    this.#active = room.subarray(0, this.#problem.design.loops.keepUnsettled(rows, this.#isSettled, room));
  }

  /** w, a feasible copy of β, and its dual objective. */
  point(): { weights: Float64Array; dualCoef: Float64Array; dualObjective: number } {
    const { design } = this.#problem;
    const dualCoef = this.beta.slice();
    const isWide = design.width > MANY_COLUMNS;
    // A column that no support vector has belongs at 0, but the steps leave a trace there, which a saved model would hold.
    const vector = isWide ? vectorOf(design, dualCoef) : this.vector.copy();
    const weights = vector.toArray(design.mean, isWide);
    balance(this.#problem, dualCoef, vector);
    return { weights, dualCoef, dualObjective: dualAt(this.#problem, dualCoef, vector) };
  }
}
