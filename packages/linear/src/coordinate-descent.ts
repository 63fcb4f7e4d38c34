// Dual coordinate descent (Hsieh and others, 2008). Keeping w = Σ βᵢxᵢ makes the best value of one βᵢ cost one row.
//
// Σβ = 0 would forbid moving one βᵢ alone. So the intercept is tied to its last estimate b₀ by a penalty
// (b − b₀)²/2ρ, which turns the constraint into b = b₀ + ρΣβ. Moving b₀ to b after each pass drives Σβ to 0.

import { Random } from "@svm/linalg";
import { range, sum } from "@svm/linalg/internal";
import { CentredVector } from "./design.js";
import {
  balance,
  dualAt,
  isWithin,
  type LinearLimits,
  type LinearProblem,
  type LinearSolution,
  primalAt,
  rangeOf,
  slopeExtremes,
  vectorOf,
} from "./problem.js";

/** ρ as a share of a typical row's squared norm. */
const TIE = 0.003;
/** Rows that were set aside come back each time the gap among the others has fallen to this share. */
const REVIEW = 0.1;
/** A row is set aside when it is pushed against its bound by this share of the last pass's worst violation. */
const SETTLED = 0.05;

class CoordinateDescent {
  readonly beta: Float64Array;
  readonly vector: CentredVector;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
  readonly #problem: LinearProblem;
  readonly #order: Int32Array;
  readonly #random: Random;
  readonly #rho: number;
  #anchor = 0;
  /** The first `#active` rows of the order are visited. */
  #active: number;
  /** A row that is pushed against its bound harder than this is set aside. */
  #settledAt = Infinity;
  visits = 0;

  constructor(problem: LinearProblem, seed: number, start: Float64Array | undefined) {
    const { design, targets, costs, loss, intercept } = problem;
    this.lower = costs.map((_, row) => rangeOf(problem, row, -1));
    this.upper = costs.map((_, row) => rangeOf(problem, row, 1));
    this.beta = costs.map((_, row) => (start ? Math.min(Math.max(start[row], this.lower[row]), this.upper[row]) : 0));
    this.vector = vectorOf(design, this.beta);
    this.#problem = problem;
    this.#order = range(design.rows).filter((row) => costs[row] > 0);
    this.#active = this.#order.length;
    this.#random = new Random(seed);
    // Where C is small, so is Σβ, and b needs the second term to move at all.
    this.#rho =
      intercept === "free" ? (TIE * sum(design.norms)) / design.rows + 1 / sum(costs) : +(intercept === "penalized");
    if (intercept === "free" && !loss.isSigned) this.#anchor = sum(targets) / targets.length;
  }

  get intercept(): number {
    return this.#anchor + (this.#problem.intercept === "penalized" ? this.vector.total : 0);
  }

  /** One pass over the active rows, in a new order. Returns their share of the gap, as each was met. */
  pass(): number {
    const { design, targets, costs, loss } = this.#problem;
    const { epsilon, softness } = loss;
    const { beta, vector, lower, upper } = this;
    const order = this.#order;
    const rho = this.#rho;
    const anchor = this.#anchor;
    const settledAt = this.#settledAt;
    let active = this.#active;
    let gap = 0;
    let worst = 0;
    this.visits += active;
    this.#random.shuffle(order.subarray(0, active));
    for (let k = 0; k < active; k++) {
      const row = order[k];
      const old = beta[row];
      const ridge = softness / costs[row];
      const f = vector.at(design, row) + anchor + rho * vector.total;
      const slope = f - targets[row] + ridge * old;
      // The objective's slope to the right and to the left, which differ at the kink of ε|β|.
      const rising = old < upper[row] ? slope + (old < 0 ? -epsilon : epsilon) : Infinity;
      const falling = old > lower[row] ? slope + (old > 0 ? epsilon : -epsilon) : -Infinity;
      const violation = Math.max(-rising, falling);
      if (violation <= 0) {
        if (violation < -settledAt) {
          order[k--] = order[--active];
          order[active] = row;
        }
        continue;
      }
      if (violation > worst) worst = violation;
      gap += costs[row] * loss.value(f, targets[row]) + old * f - loss.gain(old, targets[row], costs[row]);

      const curvature = design.norms[row] + rho + ridge || Number.MIN_VALUE;
      const above = old - (slope + epsilon) / curvature;
      const below = old - (slope - epsilon) / curvature;
      beta[row] = above > 0 ? Math.min(above, upper[row]) : below < 0 ? Math.max(below, lower[row]) : 0;
      vector.add(design, row, beta[row] - old);
    }
    this.#active = active;
    this.#settledAt = worst * SETTLED;
    if (this.#problem.intercept === "free") this.#anchor += rho * vector.total;
    return gap;
  }

  restore(): void {
    this.#active = this.#order.length;
  }

  /** A feasible copy of β, and its dual objective. */
  feasibleDual(): { dualCoef: Float64Array; dualObjective: number } {
    const dualCoef = this.beta.slice();
    const vector = Object.assign(new CentredVector(0), this.vector, { sum: this.vector.sum.slice() });
    balance(this.#problem, dualCoef, vector);
    return { dualCoef, dualObjective: dualAt(this.#problem, dualCoef, vector) };
  }
}

/** With no free row a range of intercepts is optimal. This is the way to its middle, which SMO also takes. */
function middleShift(problem: LinearProblem, beta: Float64Array, decisions: Float64Array): number {
  if (problem.intercept !== "free") return 0;
  const { leastRising, mostFalling } = slopeExtremes(problem, beta, decisions);
  return mostFalling < leastRising && Number.isFinite(leastRising - mostFalling) ? -(leastRising + mostFalling) / 2 : 0;
}

export function descendCoordinates(problem: LinearProblem, limits: LinearLimits, start?: Float64Array): LinearSolution {
  const { design } = problem;
  const solver = new CoordinateDescent(problem, limits.seed, start);
  const decisions = new Float64Array(design.rows);
  let [reviewAt, reviewBy] = [Infinity, 0];
  for (let passes = 1; ; passes++) {
    const gap = solver.pass();
    const epochs = Math.ceil(solver.visits / design.rows);
    const limit =
      epochs >= limits.maxEpochs || passes >= 1000 * limits.maxEpochs
        ? "maxIterations"
        : performance.now() >= limits.deadline
          ? "timeLimit"
          : undefined;
    if (gap > reviewAt && epochs < reviewBy && !limit) continue;

    const weights = solver.vector.toArray(design.mean);
    let { intercept } = solver;
    let primalObjective = primalAt(problem, weights, intercept, decisions);
    const { dualCoef, dualObjective } = solver.feasibleDual();
    limits.onProgress?.({ epoch: epochs, primalObjective, dualObjective });
    const stopReason = isWithin(limits.tol, primalObjective, dualObjective) ? "converged" : limit;
    if (stopReason) {
      const shifted = intercept + middleShift(problem, solver.beta, decisions);
      const atMiddle = shifted === intercept ? Infinity : primalAt(problem, weights, shifted, decisions);
      if (atMiddle <= primalObjective * (1 + 1e-12)) [intercept, primalObjective] = [shifted, atMiddle];
      return {
        weights,
        intercept: design.uncentre(weights, intercept),
        dualCoef,
        primalObjective,
        dualObjective,
        epochs,
        stopReason,
      };
    }
    solver.restore();
    const target = limits.tol * dualObjective;
    reviewAt = Math.max(REVIEW * gap, gap * Math.min(target / (primalObjective - dualObjective), 0.7));
    reviewBy = epochs + 10;
  }
}
