// Dual coordinate descent (Hsieh and others, 2008). With w = Σ βᵢxᵢ kept up to date, optimising one βᵢ reads only row i.
//
// Σβ = 0 would forbid moving one βᵢ alone. So the intercept gets a proximal term around its last estimate b₀,
// (b − b₀)²/2ρ, which turns the constraint into b = b₀ + ρΣβ. Moving b₀ to b after each pass drives Σβ to 0.

import { dot, Random, sum } from "@svm/linalg";
import { CentredVector } from "./design.js";
import { targetScale } from "./intercept.js";
import { shuffled } from "./order.js";
import { balance, dualAt, type LinearLimits, type LinearProblem, rangesOf, rowsWithCost, vectorOf } from "./problem.js";
import { createSweeper, type Sweeper } from "./sweep.js";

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
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly #problem: LinearProblem;
  readonly #rows: Int32Array;
  readonly #random: Random;
  readonly #rho: number = Number.NaN;
  #anchor = 0;
  /** The rows that are not shrunk, in ascending order. */
  #active: Int32Array;
  readonly #sweeper: Sweeper | undefined;
  readonly #isSettled: Uint8Array;
  #gap = 0;
  #worst = 0;
  #shrinkShare = SHRINK_SHARE;
  /** A row whose gradient points out of its bound by more than this is shrunk. */
  #settledAt = Infinity;
  visits = 0;

  constructor(problem: LinearProblem, { seed }: Pick<LinearLimits, "seed">, start: Float64Array | undefined) {
    const { design, targets, costs, loss, intercept } = problem;
    ({ lower: this.lower, upper: this.upper } = rangesOf(problem));
    this.beta =
      start?.map((value, row) => Math.min(Math.max(value, this.lower[row]), this.upper[row])) ??
      new Float64Array(design.rows);
    this.vector = start ? vectorOf(design, this.beta) : new CentredVector(design.width);
    this.#problem = problem;
    this.#rows = rowsWithCost(problem);
    this.#active = this.#rows;
    const { loops, norms, meanDots } = design;
    const { lower, upper, beta, vector } = this;
    const arrays = { targets, costs, lower, upper, norms, meanDots, beta, sum: vector.sum };
    this.#sweeper = loops && createSweeper(loops, arrays);
    this.beta = this.#sweeper?.beta ?? beta;
    vector.sum = this.#sweeper?.sum ?? vector.sum;
    this.#isSettled = this.#sweeper?.isSettled ?? new Uint8Array(design.rows);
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

  get backend(): "wasm" | "plain" {
    return this.#sweeper ? "wasm" : "plain";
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
    const order = shuffled(this.#active, this.#random);
    this.visits += order.length;
    this.#gap = this.#worst = 0;
    if (this.#sweeper) this.#sweep(this.#sweeper, order);
    else for (let k = 0; k < order.length; k++) this.#step(order[k]);
    this.#active = unsettled(this.#active, this.#isSettled);
    const drift = this.#problem.intercept === "free" ? this.#rho * this.vector.total : 0;
    this.#anchor += drift;
    // While b is still moving, the rows that it will soon affect must stay active.
    this.#settledAt =
      this.#shrinkShare > 1000 ? Infinity : this.#shrinkShare * this.#worst + DRIFT_PASSES * Math.abs(drift);
    return this.#gap;
  }

  #step(row: number): void {
    const { design, targets, costs, loss } = this.#problem;
    const { vector } = this;
    const { epsilon } = loss;
    const old = this.beta[row];
    const lower = this.lower[row];
    const upper = this.upper[row];
    const ridge = loss.softness / costs[row];
    const f = vector.at(design, row) + this.#anchor + this.#rho * vector.total;
    // The objective's slope where β is positive, and where it is negative. ε|β| puts a kink between them.
    const above = f - targets[row] + ridge * old + epsilon;
    const below = above - 2 * epsilon;
    const wantsUp = -(old < 0 ? below : above);
    const wantsDown = old > 0 ? above : below;
    const violation = old === upper ? wantsDown : old === lower || wantsUp > wantsDown ? wantsUp : wantsDown;
    this.#isSettled[row] = +(violation < -this.#settledAt);
    if (violation <= 0) return;
    if (violation > this.#worst) this.#worst = violation;
    this.#gap += costs[row] * loss.value(f, targets[row]) + old * f - loss.gain(old, targets[row], costs[row]);

    const curvature = design.norms[row] + this.#rho + ridge + 1e-300;
    const best = Math.max(old - above / curvature, 0) + Math.min(old - below / curvature, 0);
    this.beta[row] = Math.min(Math.max(best, lower), upper);
    vector.add(design, row, this.beta[row] - old);
  }

  /** `step` for each row, in WebAssembly. */
  #sweep(sweeper: Sweeper, order: Int32Array): void {
    const { vector } = this;
    const { design, loss } = this.#problem;
    const { total, alongMean, gap, worst } = sweeper.sweep(order, {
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
    });
    [vector.total, vector.alongMean, this.#gap, this.#worst] = [total, alongMean, gap, worst];
  }

  release(): void {
    this.#sweeper?.release();
  }

  /** Restores every row that is not far from its margin. `decisions` are for all the rows. */
  restore(decisions: Float64Array, madeNoProgress: boolean): void {
    // Shrinking too many rows can make the solver cycle.
    if (madeNoProgress) this.#shrinkShare *= 4;
    const { targets, loss } = this.#problem;
    const { beta, lower, upper } = this;
    const clear = this.#shrinkShare > 1000 ? Infinity : loss.epsilon + Math.max(this.#worst, this.#settledAt);
    for (let row = 0; row < beta.length; row++) {
      const residual = decisions[row] - targets[row];
      this.#isSettled[row] = +(
        (beta[row] === lower[row] && residual > clear) ||
        (beta[row] === upper[row] && residual < -clear)
      );
    }
    this.#active = unsettled(this.#rows, this.#isSettled);
  }

  /** w, a feasible copy of β, and its dual objective. */
  point(): { weights: Float64Array; dualCoef: Float64Array; dualObjective: number } {
    const { design } = this.#problem;
    const dualCoef = this.beta.slice();
    const weights = this.vector.toArray(design.mean);
    let vector: CentredVector = Object.assign(new CentredVector(0), this.vector, { sum: this.vector.sum.slice() });
    if (design.width > MANY_COLUMNS) {
      // A column that no support vector has belongs at 0, but the steps leave a trace there, which a saved model would hold.
      vector = vectorOf(design, dualCoef);
      for (let j = 0; j < weights.length; j++) if (vector.sum[j] === 0) weights[j] = 0;
    }
    balance(this.#problem, dualCoef, vector);
    return { weights, dualCoef, dualObjective: dualAt(this.#problem, dualCoef, vector) };
  }
}

function unsettled(rows: Int32Array, isSettled: Uint8Array): Int32Array {
  const kept = new Int32Array(rows.length);
  let count = 0;
  for (let k = 0; k < rows.length; k++) {
    kept[count] = rows[k];
    count += 1 - isSettled[rows[k]];
  }
  return kept.subarray(0, count);
}
