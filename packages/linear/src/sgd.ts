// SGD on rows in memory. How hard each row has pulled on w, averaged over the epochs, is a point of the dual. So SGD
// too can tell how far it is from the optimum.

import { Random, range } from "@svm/linalg";
import { settleIntercept } from "./intercept.js";
import { shuffled } from "./order.js";
import {
  balance,
  dualAt,
  isWithin,
  type LinearLimits,
  type LinearProblem,
  type LinearSolution,
  limitReached,
  primalAt,
  vectorOf,
} from "./problem.js";
import { freshState, SgdLearner, type SgdSettings } from "./sgd-learner.js";

export interface SgdLimits extends LinearLimits {
  /** Whether to run all of `maxEpochs`, even once within `tol`. */
  readonly runsAll: boolean;
}

/** `problem.costs` are the rows' weights times 1/(λ × rows). */
export function descendStochastically(
  problem: LinearProblem,
  settings: Omit<SgdSettings, "lambda">,
  limits: SgdLimits,
): LinearSolution {
  const { design, targets, costs } = problem;
  const order = range(design.rows).filter((row) => costs[row] > 0);
  // In units where the mean weight is 1, so that the size of the weights doesn't change the steps.
  const meanCost = costs.reduce((total, cost) => total + cost / order.length, 0);
  const weights = costs.map((cost) => cost / meanCost);
  const learner = new SgdLearner(
    { ...settings, lambda: 1 / (meanCost * order.length) },
    design.mean,
    freshState(design),
  );
  const random = new Random(limits.seed);
  const pulled = new Float64Array(design.rows);
  const decisions = new Float64Array(design.rows);
  let credits = 0;
  for (let epochs = 1, nextCheck = limits.runsAll ? Infinity : 4; ; epochs++) {
    const credit = epochs ** 3;
    learner.learn({ design, targets, weights }, shuffled(order, random), pulled, credit);
    credits += credit;
    const limit = limitReached(epochs, limits);
    const isCheck = epochs >= nextCheck;
    if (!isCheck && !limit && !limits.onProgress) continue;

    const estimate = learner.estimate();
    const primalObjective = primalAt(problem, estimate.weights, estimate.intercept, decisions);
    const dualCoef = pulled.map((pull) => (meanCost * pull) / credits);
    const vector = vectorOf(design, dualCoef);
    balance(problem, dualCoef, vector);
    // β = 0 is feasible too, and early on it is the better bound.
    const dualObjective = Math.max(dualAt(problem, dualCoef, vector), 0);
    limits.onProgress?.({ epoch: epochs, primalObjective, dualObjective });
    // Checks thin out, and stopping ignores those made only for `onProgress`, which must not change the model.
    if (isCheck) nextCheck = Math.ceil(1.2 * epochs) + 1;
    const isDone = isWithin(problem, limits.tol, primalObjective, dualObjective);
    if (!limit && !(isCheck && isDone)) continue;
    const settled = settleIntercept(problem, { ...estimate, primalObjective }, decisions, 0);
    return {
      weights: estimate.weights,
      ...settled,
      dualCoef,
      dualObjective,
      epochs,
      stopReason: isDone || !limit ? "converged" : limit,
    };
  }
}
