import { descendCoordinates } from "./coordinate-descent.js";
import { finishByNewton } from "./newton.js";
import type { LinearLimits, LinearProblem, LinearSolution } from "./problem.js";

/** Coordinate descent solves most problems within this many epochs. Newton's method is quicker on the rest. */
const DESCENT_EPOCHS = { wide: 300, kinked: 60, squared: 20 };

/** A solution, and what found it. */
export interface SolvedProblem extends LinearSolution {
  readonly solver: string;
  readonly backend: "wasm" | "plain";
}

/** Minimises ½‖w‖² + Σ Cᵢ loss, from the dual coefficients `start` if there are any. */
export function solveL2(problem: LinearProblem, limits: LinearLimits, start?: Float64Array): SolvedProblem {
  return problem.design.withLoops(limits.isPlain, () => {
    const { design, loss } = problem;
    const budget = DESCENT_EPOCHS[design.width > design.rows ? "wide" : loss.isPiecewiseLinear ? "kinked" : "squared"];
    const descent = descendCoordinates(problem, { ...limits, maxEpochs: Math.min(limits.maxEpochs, budget) }, start);
    if (descent.stopReason !== "maxIterations" || limits.maxEpochs <= Math.max(budget, descent.epochs))
      return { ...descent, solver: "coordinate-descent" };
    const { backend } = descent;
    return { ...finishByNewton(problem, limits, descent), solver: "coordinate-descent+newton", backend };
  });
}
