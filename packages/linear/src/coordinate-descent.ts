// Runs passes of coordinate steps, and now and then reviews all the rows: it works out the duality gap, stops if that
// is small enough, and otherwise brings back the rows that were wrongly set aside.

import { sum } from "@svm/linalg/internal";
import { CoordinateSteps } from "./coordinate-steps.js";
import { isWithin, type LinearLimits, type LinearProblem, type LinearSolution, primalAt } from "./problem.js";

/** A review comes each time the gap among the active rows has fallen to this share. */
const REVIEW = 0.1;

/**
 * With no free row, a range of intercepts is optimal: the loss is flat between two of its kinks. This is the way to the
 * middle of that range, which SMO also takes. The intercept in hand may be `blur` outside it.
 */
function middleShift(
  { targets, costs, loss, intercept }: LinearProblem,
  decisions: Float64Array,
  blur: number,
): number {
  if (intercept !== "free" || loss.softness > 0) return 0;
  const total = sum(costs);
  for (const probe of [-blur, blur]) {
    let slope = 0;
    for (let row = 0; row < costs.length; row++) slope += costs[row] * loss.slope(decisions[row] + probe, targets[row]);
    if (Math.abs(slope) > 1e-12 * total) continue;
    const kinks = [-loss.epsilon, loss.epsilon].flatMap((side) =>
      Array.from(targets, (t, row) => t + side - decisions[row]).filter((_, row) => costs[row] > 0),
    );
    const below = kinks.reduce((most, kink) => (kink <= probe ? Math.max(most, kink) : most), -Infinity);
    const above = kinks.reduce((least, kink) => (kink > probe ? Math.min(least, kink) : least), Infinity);
    if (Number.isFinite(above - below)) return (below + above) / 2;
  }
  return 0;
}

export function descendCoordinates(problem: LinearProblem, limits: LinearLimits, start?: Float64Array): LinearSolution {
  const { design } = problem;
  const solver = new CoordinateSteps(problem, limits.seed, start);
  const decisions = new Float64Array(design.rows);
  let [reviewAt, reviewBy, bestDual] = [0, 10, -Infinity];
  for (let passes = 1; ; passes++) {
    const gap = solver.pass();
    if (passes === 1) reviewAt = REVIEW * gap;
    const epochs = Math.ceil(solver.visits / design.rows);
    const limit =
      epochs >= limits.maxEpochs || passes >= 100 * limits.maxEpochs
        ? "maxIterations"
        : performance.now() >= limits.deadline
          ? "timeLimit"
          : undefined;
    if (gap > reviewAt && epochs < reviewBy && passes % 1000 !== 0 && !limit) continue;

    const weights = solver.vector.toArray(design.mean);
    let { intercept } = solver;
    let primalObjective = primalAt(problem, weights, intercept, decisions);
    const { dualCoef, dualObjective } = solver.feasibleDual();
    limits.onProgress?.({ epoch: epochs, primalObjective, dualObjective });
    const stopReason = isWithin(limits.tol, primalObjective, dualObjective) ? "converged" : limit;
    if (stopReason) {
      const shifted = intercept + middleShift(problem, decisions, 2 * solver.violation + 1e-9);
      const atMiddle = shifted === intercept ? Infinity : primalAt(problem, weights, shifted, decisions);
      if (atMiddle <= primalObjective * (1 + 1e-12)) [intercept, primalObjective] = [shifted, atMiddle];
      solver.release();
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
    solver.restore(decisions, dualObjective <= bestDual);
    bestDual = Math.max(bestDual, dualObjective);
    const target = limits.tol * dualObjective;
    reviewAt = Math.max(REVIEW * gap, gap * Math.min(target / (primalObjective - dualObjective), 0.7));
    reviewBy = epochs + 10;
  }
}
