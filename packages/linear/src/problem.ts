// Every linear machine here solves
//
//     primal   minimise ½‖w‖² + Σ Cᵢ loss(w·xᵢ + b, tᵢ)
//     dual     maximise −½‖Σ βᵢxᵢ‖² + Σ gain(βᵢ, tᵢ)     with Σβ = 0 if b is free,     and then w = Σ βᵢxᵢ
//
// so any w and any feasible β bracket the optimum. That is how both solvers know when to stop.

import { dot, sum } from "@svm/linalg";
import type { LossTerms } from "./backends/backend.js";
import { CentredVector, type Design } from "./design.js";

/** How the intercept b is fitted. "none" keeps it at 0, and "penalized" adds ½b² to the primal, as LIBLINEAR does. */
export type InterceptMode = "free" | "penalized" | "none";

export interface LinearProblem extends LossTerms {
  readonly design: Design;
  readonly intercept: InterceptMode;
}

/** What `onProgress` is told by coordinate descent and SGD. */
export interface LinearProgress {
  /** Passes over the rows. */
  readonly epoch: number;
  readonly primalObjective: number;
  readonly dualObjective: number;
}

export interface LinearLimits {
  /** The duality gap at which to stop, as a share of the objective. */
  readonly tol: number;
  readonly maxEpochs: number;
  /** On the clock of `performance.now`. */
  readonly deadline: number;
  readonly seed: number;
  readonly onProgress?: (progress: LinearProgress) => void;
}

export type LinearStop = "converged" | "maxIterations" | "timeLimit";

/** `weights` is by position in the design, and `intercept` is for the rows as they were given. */
export interface LinearSolution {
  readonly weights: Float64Array;
  readonly intercept: number;
  /** A feasible β, one for each row. */
  readonly dualCoef: Float64Array;
  readonly primalObjective: number;
  readonly dualObjective: number;
  readonly epochs: number;
  readonly stopReason: LinearStop;
}

/** Takes the intercept for centred rows, and leaves each row's f(x) in `decisions`. */
export function primalAt(
  problem: LinearProblem,
  weights: Float64Array,
  intercept: number,
  decisions: Float64Array,
): number {
  const { loops, all, mean } = problem.design;
  loops.multiply(all, weights, intercept - dot(weights, mean), decisions);
  return penaltyAt(problem, weights, intercept) + loops.totalLoss(problem, decisions);
}

/** ½‖w‖², with ½b² if that is penalised. */
export function penaltyAt({ intercept: mode }: LinearProblem, weights: Float64Array, intercept: number): number {
  return (dot(weights, weights) + (mode === "penalized" ? intercept ** 2 : 0)) / 2;
}

/** `vector` must be Σ βᵢ(xᵢ − mean), and β feasible. */
export function dualAt(problem: LinearProblem, beta: Float64Array, vector: CentredVector): number {
  const { loops, meanNorm } = problem.design;
  const { total, alongMean } = vector;
  // The terms of ½‖Σ βᵢxᵢ − Σβ · mean‖² that have the mean. Where that is not 0, a feasible Σβ is, so nothing cancels.
  const centring = total * ((total * meanNorm) / 2 - alongMean);
  return loops.totalGain(problem, beta) - penaltyAt(problem, vector.sum, total) - centring;
}

export function vectorOf(design: Design, beta: Float64Array): CentredVector {
  const vector = new CentredVector(design.width);
  design.loops.addRows(design.all, beta, vector.sum);
  vector.total = sum(beta);
  vector.alongMean = dot(vector.sum, design.mean);
  return vector;
}

/**
 * Makes Σβ = 0 if the intercept is free, by shrinking the heavier side. Coefficients below their bound go first: the
 * dual is flat along those, so it loses least. `vector` follows.
 */
export function balance(problem: LinearProblem, beta: Float64Array, vector: CentredVector): void {
  if (problem.intercept !== "free") return;
  if (!shrinkSide(problem, beta, vector, problem.loss.bound)) shrinkSide(problem, beta, vector, Infinity);
}

/** Takes the excess, in proportion, from coefficients on its side that are below `bound` × C. Tells whether they had enough. */
function shrinkSide(
  { design, costs }: LinearProblem,
  beta: Float64Array,
  vector: CentredVector,
  bound: number,
): boolean {
  const excess = vector.total;
  const { loops, all, scratch } = design;
  const available = loops.takeExcess(costs, beta, excess, bound, scratch);
  const hadEnough = Math.abs(available) > Math.abs(excess);
  loops.addRows(all, scratch, vector.sum);
  vector.total -= hadEnough ? excess : available;
  vector.alongMean = dot(vector.sum, design.mean);
  return hadEnough;
}

/** One end of the range of a row's β: the lower for `side` −1, the upper for +1. */
export function rangeOf({ targets, costs, loss }: LinearProblem, row: number, side: number): number {
  return costs[row] === 0 || (loss.isSigned && targets[row] !== side) ? 0 : side * loss.bound * costs[row];
}

export function rowsWithCost({ design, costs }: LinearProblem): Int32Array {
  return costs.includes(0) ? design.all.filter((row) => costs[row] > 0) : design.all;
}

/** The least slope of the dual among the β that can rise, and the largest among those that can fall. At the optimum, 0 lies between them. */
export function slopeExtremes(
  problem: LinearProblem,
  beta: Float64Array,
  decisions: Float64Array,
): { leastRising: number; mostFalling: number } {
  const { targets, costs, loss } = problem;
  const { epsilon, softness } = loss;
  let [leastRising, mostFalling] = [Infinity, -Infinity];
  for (let row = 0; row < beta.length; row++) {
    const value = beta[row];
    const slope = decisions[row] - targets[row] + (softness * value) / costs[row];
    if (value < rangeOf(problem, row, 1)) leastRising = Math.min(leastRising, slope + (value < 0 ? -epsilon : epsilon));
    if (value > rangeOf(problem, row, -1))
      mostFalling = Math.max(mostFalling, slope + (value > 0 ? epsilon : -epsilon));
  }
  return { leastRising, mostFalling };
}

/** Constant targets have an optimum of 0, where a relative gap is undefined. An objective as small as rounding then passes. */
export function isWithin({ targets, costs }: LinearProblem, tol: number, primal: number, dual: number): boolean {
  if (primal - dual <= tol * Math.max(dual, 0)) return true;
  return targets.every((target) => target === targets[0]) && primal <= 1e-12 * Math.abs(dot(targets, costs));
}

export function limitReached(
  epochs: number,
  { maxEpochs, deadline }: Pick<LinearLimits, "maxEpochs" | "deadline">,
): LinearStop | undefined {
  if (epochs >= maxEpochs) return "maxIterations";
  return performance.now() >= deadline ? "timeLimit" : undefined;
}

/** A thousand passes, or more for small data. */
export function defaultEpochs(rows: number): number {
  return Math.max(1000, Math.ceil(1e7 / (rows + 100)));
}
