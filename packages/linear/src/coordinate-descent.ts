// Runs passes of coordinate steps, and now and then reviews all the rows: it works out the duality gap, stops if that
// is small enough, and otherwise brings back the rows that were wrongly set aside.

import { CoordinateSteps } from "./coordinate-steps.js";
import { settleIntercept } from "./intercept.js";
import {
  isWithin,
  type LinearLimits,
  type LinearProblem,
  type LinearSolution,
  limitReached,
  primalAt,
} from "./problem.js";

/** A review comes each time the gap among the active rows has fallen to this share. */
const REVIEW = 0.1;

export function descendCoordinates(problem: LinearProblem, limits: LinearLimits, start?: Float64Array): LinearSolution {
  const { design } = problem;
  const solver = new CoordinateSteps(problem, limits.seed, start);
  const decisions = new Float64Array(design.rows);
  let [reviewAt, reviewBy, bestDual] = [0, 10, -Infinity];
  for (let passes = 1; ; passes++) {
    const gap = solver.pass();
    if (passes === 1) reviewAt = REVIEW * gap;
    const epochs = Math.ceil(solver.visits / design.rows);
    // A pass over a few active rows visits next to nothing, so a hundred of them count as an epoch at least.
    const limit = limitReached(Math.max(epochs, passes / 100), limits);
    if (gap > reviewAt && epochs < reviewBy && passes % 1000 !== 0 && !limit) continue;

    const weights = solver.vector.toArray(design.mean);
    const { intercept } = solver;
    const primalObjective = primalAt(problem, weights, intercept, decisions);
    const { dualCoef, dualObjective } = solver.feasibleDual();
    limits.onProgress?.({ epoch: epochs, primalObjective, dualObjective });
    const stopReason = isWithin(problem, limits.tol, primalObjective, dualObjective) ? "converged" : limit;
    if (stopReason) {
      const settled = settleIntercept(
        problem,
        { weights, intercept, primalObjective },
        decisions,
        2 * solver.violation,
      );
      solver.release();
      return { weights, ...settled, dualCoef, dualObjective, epochs, stopReason };
    }
    solver.restore(decisions, dualObjective <= bestDual);
    bestDual = Math.max(bestDual, dualObjective);
    const target = limits.tol * dualObjective;
    reviewAt = Math.max(REVIEW * gap, gap * Math.min(target / (primalObjective - dualObjective), 0.7));
    reviewBy = epochs + 10;
  }
}
