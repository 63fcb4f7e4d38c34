// Runs passes of coordinate steps, with shrinking. Now and then it computes the duality gap over all the rows. It stops
// if that is small enough, and otherwise restores the rows that were wrongly shrunk.

import { CoordinateSteps } from "./coordinate-steps.js";
import { finalIntercept } from "./intercept.js";
import {
  isWithin,
  type LinearLimits,
  type LinearProblem,
  type LinearSolution,
  limitReached,
  primalAt,
} from "./problem.js";

/** The full gap is checked each time the gap among the active rows has fallen to this share. */
const CHECK_SHARE = 0.1;

export function descendCoordinates(problem: LinearProblem, limits: LinearLimits, start?: Float64Array): LinearSolution {
  const { design } = problem;
  const solver = new CoordinateSteps(problem, limits, start);
  const decisions = new Float64Array(design.rows);
  let checkAtGap = 0;
  let checkAtEpoch = 10;
  let bestDual = -Infinity;
  for (let passes = 1; ; passes++) {
    const gap = solver.pass();
    if (passes === 1) checkAtGap = CHECK_SHARE * gap;
    const epochs = Math.ceil(solver.visits / design.rows);
    // A pass over a few active rows visits very few rows, so 100 passes count as at least one epoch.
    const limit = limitReached(Math.max(epochs, passes / 100), limits);
    if (gap > checkAtGap && epochs < checkAtEpoch && passes % 1000 !== 0 && !limit) continue;

    const { weights, dualCoef, dualObjective } = solver.point();
    const { intercept } = solver;
    const primalObjective = primalAt(problem, weights, intercept, decisions);
    limits.onProgress?.({ epoch: epochs, primalObjective, dualObjective });
    const stopReason = isWithin(problem, limits.tol, primalObjective, dualObjective) ? "converged" : limit;
    if (stopReason) {
      const settled = finalIntercept(problem, { weights, intercept, primalObjective }, decisions, 2 * solver.violation);
      solver.release();
      return { weights, ...settled, dualCoef, dualObjective, epochs, stopReason };
    }
    solver.restore(decisions, dualObjective <= bestDual);
    bestDual = Math.max(bestDual, dualObjective);
    const target = limits.tol * dualObjective;
    checkAtGap = Math.max(CHECK_SHARE * gap, gap * Math.min(target / (primalObjective - dualObjective), 0.7));
    checkAtEpoch = epochs + 10;
  }
}
