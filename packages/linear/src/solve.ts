import { descendCoordinates } from "./coordinate-descent.js";
import { solveByNewton } from "./newton.js";
import { factoringCost } from "./newton-direction.js";
import type { LinearLimits, LinearProblem, LinearSolution } from "./problem.js";

/** Coordinate descent solves most problems within this many epochs. Newton's method is quicker on the rest. */
const DESCENT_EPOCHS = { wide: 300, kinked: 60, squared: 20 };
/**
 * Where Newton's equations are cheap to factorise, descent gets this many epochs for each unit of that cost. They were
 * chosen by the epochs that each method took on tables of 6 to 300 columns.
 */
const EPOCHS_PER_COST = { kinked: 4, squared: 1 };
/** Descent is not worth starting for fewer epochs, unless it has a warm start. */
const FEWEST_EPOCHS = 10;
/**
 * Newton's method takes 5 to 40 epochs, or else C is so large that rounding blurs its β. The rows can then often be fitted
 * with no loss at all, which descent does quickly, so it starts afresh.
 */
const NEWTON_EPOCHS = 100;
/** With fewer rows either method takes a moment, and descent leaves fewer support vectors. */
const MANY_ROWS = 2000;

/** A solution, and what found it. */
export interface SolvedProblem extends LinearSolution {
  readonly solver: string;
}

/** Minimises ½‖w‖² + Σ Cᵢ loss, from the dual coefficients `start` if there are any. */
export function solveL2(problem: LinearProblem, limits: LinearLimits, start?: Float64Array): SolvedProblem {
  const budget = descentEpochs(problem);
  if (start || budget >= FEWEST_EPOCHS) return descendAndFinish(problem, limits, budget, start);
  const first = solveByNewton(problem, { ...limits, maxEpochs: Math.min(limits.maxEpochs, NEWTON_EPOCHS) });
  if (first.stopReason !== "maxIterations" || limits.maxEpochs <= first.epochs) return { ...first, solver: "newton" };
  const onProgress: LinearLimits["onProgress"] = (progress) =>
    limits.onProgress?.({ ...progress, epoch: first.epochs + progress.epoch });
  const rest = { ...limits, maxEpochs: limits.maxEpochs - first.epochs, onProgress };
  const second = descendAndFinish(problem, rest, DESCENT_EPOCHS.kinked);
  const isBetter = second.stopReason === "converged" || second.primalObjective < first.primalObjective;
  const best = isBetter ? second : { ...first, solver: "newton", stopReason: second.stopReason };
  return { ...best, epochs: first.epochs + second.epochs };
}

function descendAndFinish(
  problem: LinearProblem,
  limits: LinearLimits,
  budget: number,
  start?: Float64Array,
): SolvedProblem {
  const descent = descendCoordinates(problem, { ...limits, maxEpochs: Math.min(limits.maxEpochs, budget) }, start);
  if (descent.stopReason !== "maxIterations" || limits.maxEpochs <= Math.max(budget, descent.epochs))
    return { ...descent, solver: "coordinate-descent" };
  return { ...solveByNewton(problem, limits, descent), solver: "coordinate-descent+newton" };
}

function descentEpochs({ design, loss }: LinearProblem): number {
  if (design.width > design.rows) return DESCENT_EPOCHS.wide;
  const shape = loss.isPiecewiseLinear ? "kinked" : "squared";
  if (design.rows < MANY_ROWS) return DESCENT_EPOCHS[shape];
  // About a quarter of the rows lie where the smoothed loss is curved.
  const cost = factoringCost(design, design.rows / 4);
  return Math.min(Math.ceil(EPOCHS_PER_COST[shape] * cost), DESCENT_EPOCHS[shape]);
}
