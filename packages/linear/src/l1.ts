// The L1 penalty with the squared hinge:
//
//     primal   minimise ‖w‖₁ + Σ Cᵢ max(0, 1 − tᵢ(w·xᵢ + b))²
//     dual     maximise Σ βᵢtᵢ − βᵢ²/4Cᵢ     with βᵢtᵢ ≥ 0, every entry of Σ βᵢxᵢ within ±1, and Σβ = 0 if b is free
//
// A penalised intercept adds |b| to the primal, and asks |Σβ| ≤ 1. At the optimum βᵢ = −Cᵢ × the slope of row i's loss, so
// that, scaled to be feasible, gives the dual point for any w.

import { largestMagnitude, Random, range, sum } from "@svm/linalg";
import { L1Steps } from "./l1-steps.js";
import { l1Violation } from "./lasso.js";
import { type LinearLimits, type LinearProblem, limitReached, vectorOf } from "./problem.js";
import type { SolvedProblem } from "./solve.js";

/** Passes over the active columns go on until their worst violation has fallen to this share, or for so many passes. */
const [ROUND_SHARE, MAX_ROUND_PASSES] = [0.1, 10];
/** Once a round runs out of passes, Newton steps finish the rounds that have at most this many columns. */
const MAX_NEWTON_COLUMNS = 2000;

export interface L1Bounds {
  readonly primalObjective: number;
  /** The β that the decisions imply, made feasible. */
  readonly dualCoef: Float64Array;
  readonly dualObjective: number;
  /** The loss's gradient in each weight, negated. */
  readonly pulls: Float64Array;
}

/** `intercept` is for the rows as they were given, and `decisions` are f for each row. */
export function l1Bounds(
  problem: LinearProblem,
  weights: Float64Array,
  intercept: number,
  decisions: Float64Array,
): L1Bounds {
  const { design, targets, costs, loss, intercept: mode } = problem;
  const beta = new Float64Array(design.rows);
  let primalObjective = sum(weights.map(Math.abs)) + (mode === "penalized" ? Math.abs(intercept) : 0);
  let [positive, negative] = [0, 0];
  for (let row = 0; row < beta.length; row++) {
    primalObjective += costs[row] * loss.value(decisions[row], targets[row]);
    beta[row] = -costs[row] * loss.slope(decisions[row], targets[row]);
    if (beta[row] > 0) positive += beta[row];
    else negative -= beta[row];
  }
  // The heavier class is shrunk to the weight of the other.
  if (mode === "free" && positive !== negative) {
    const share = Math.min(positive, negative) / Math.max(positive, negative);
    for (let row = 0; row < beta.length; row++) if (beta[row] * (positive - negative) > 0) beta[row] *= share;
  }
  const vector = vectorOf(design, beta);
  const pulls = vector.toArray(design.mean);
  const worst = Math.max(largestMagnitude(pulls), mode === "penalized" ? Math.abs(vector.total) : 0, 1);
  const dualCoef = beta.map((value) => value / worst + 0);
  return { primalObjective, dualCoef, dualObjective: l1Dual(problem, dualCoef), pulls };
}

export function l1Dual(problem: LinearProblem, beta: Float64Array): number {
  return problem.design.loops.totalGain(problem, beta);
}

/** Works in rounds, on the weights that are not 0 or would not stay 0. The problem's loss must be the squared hinge. */
export function solveL1(problem: LinearProblem, limits: LinearLimits): SolvedProblem {
  const steps = new L1Steps(problem);
  const random = new Random(limits.seed);
  const all = range(problem.design.width);
  for (let round = 1, needsNewton = false; ; round++) {
    steps.moveIntercept();
    const { weights, intercept } = steps;
    const { pulls, ...bounds } = l1Bounds(problem, weights, intercept, steps.decisions());
    const { primalObjective, dualObjective } = bounds;
    const epochs = Math.ceil(round + steps.epochs);
    limits.onProgress?.({ epoch: epochs, primalObjective, dualObjective });
    const isDone = primalObjective - dualObjective <= limits.tol * dualObjective;
    const stopReason = isDone ? "converged" : limitReached(epochs, limits);
    if (stopReason) return { weights, intercept, ...bounds, epochs, stopReason, solver: "coordinate-descent" };

    const active = all.filter((j) => weights[j] !== 0 || Math.abs(pulls[j]) > 1);
    const worst = active.reduce((most, j) => Math.max(most, l1Violation(weights[j], pulls[j])), 0);
    let [kept, isSettled] = [active, false];
    for (let passes = 0; passes < (needsNewton ? 2 : MAX_ROUND_PASSES) && !isSettled; passes++) {
      isSettled = steps.pass(random.shuffle(kept)) <= ROUND_SHARE * worst;
      if (passes > 0) kept = kept.filter((j) => weights[j] !== 0);
      if (limitReached(round + steps.epochs, limits)) isSettled = true;
    }
    needsNewton = !isSettled && kept.length <= MAX_NEWTON_COLUMNS;
    if (needsNewton) steps.newtonStep(kept, Math.min(ROUND_SHARE ** 2 * worst, ROUND_SHARE));
  }
}
