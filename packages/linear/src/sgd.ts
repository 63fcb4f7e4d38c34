// SGD on rows in memory. Each row's loss gradient, averaged over the epochs, gives a dual point. So SGD also has a
// duality gap.

import { affine, Random, sum } from "@svm/linalg";
import { finalIntercept } from "./intercept.js";
import {
  balance,
  dualAt,
  isWithin,
  type LinearLimits,
  type LinearProblem,
  type LinearSolution,
  limitReached,
  primalAt,
  rowsWithCost,
  vectorOf,
} from "./problem.js";
import { initialSgdState, SgdLearner, type SgdSettings } from "./sgd-learner.js";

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
  const order = rowsWithCost(problem);
  // In units where the mean weight is 1, so that the size of the weights doesn't change the steps.
  const meanCost = sum(costs) / order.length;
  const weights = affine(costs, 1 / meanCost);
  const learner = new SgdLearner(
    { ...settings, lambda: 1 / (meanCost * order.length) },
    design.mean,
    initialSgdState(design),
  );
  const random = new Random(limits.seed);
  const dualSums = new Float64Array(design.rows);
  const decisions = new Float64Array(design.rows);
  let totalWeight = 0;
  for (let epochs = 1, nextCheck = limits.runsAll ? Infinity : 4; ; epochs++) {
    const epochWeight = epochs ** 3;
    learner.learn({ design, targets, weights }, design.shuffled(order, random), dualSums, epochWeight);
    totalWeight += epochWeight;
    const limit = limitReached(epochs, limits);
    const isCheck = epochs >= nextCheck;
    if (!isCheck && !limit && !limits.onProgress) continue;

    const estimate = learner.estimate();
    const primalObjective = primalAt(problem, estimate.weights, estimate.intercept, decisions);
    const dualCoef = affine(dualSums, meanCost / totalWeight);
    const vector = vectorOf(design, dualCoef);
    balance(problem, dualCoef, vector);
    // β = 0 is feasible too, and early on it is the better bound.
    const dualObjective = Math.max(dualAt(problem, dualCoef, vector), 0);
    limits.onProgress?.({ epoch: epochs, primalObjective, dualObjective });
    // Checks get rarer. Those made only for `onProgress` never stop the fit, so that a listener cannot change the model.
    if (isCheck) nextCheck = Math.ceil(1.2 * epochs) + 1;
    const isDone = isWithin(problem, limits.tol, primalObjective, dualObjective);
    if (!limit && !(isCheck && isDone)) continue;
    const settled = finalIntercept(problem, { ...estimate, primalObjective }, decisions, 0);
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
