import { ColumnIndex, dot, largestMagnitude, type Matrix, range, sum } from "@svm/linalg";
import type { LossName } from "@svm/linear";
import {
  Design,
  dualAt,
  type LinearProblem,
  l1Bounds,
  l1Dual,
  l1Violation,
  lossOf,
  primalAt,
  rangeOf,
  slopeExtremes,
  vectorOf,
} from "@svm/linear/internal";
import type { LinearState } from "@svm/model";
import type { LinearObjective, TrainingFit } from "@svm/model/internal";
import { spread } from "@svm/model/internal";
import type { Certificate } from "../formulations/assess.js";
import { costsOf } from "../formulations/dual.js";

/** The primal is that of the model's w, and the dual that of its coefficients, whose own w is summed afresh. */
export function linearCertifier(
  { objective, weightColumns, machines }: LinearState,
  X: Matrix,
): (fit: TrainingFit, index: number) => Certificate {
  const solved = objective as LinearObjective;
  const design = new Design(X, solved.intercept === "free");
  const places = new ColumnIndex(weightColumns);
  const all = range(X.rows);
  return (fit, index) => {
    const machine = machines.at(index);
    const [targets, weights, beta] = [fit.targets, fit.weights, fit.coef].map((coef) =>
      spread({ rows: fit.members, coef }, all),
    );
    const loss = lossOf(solved.loss as LossName, machine.epsilon);
    const problem = { design, targets, costs: costsOf(weights, machine.C), loss, intercept: solved.intercept };
    const w = design.mean.map((_, position) => machine.weights?.[places.positionOf(design.columns[position])] ?? 0);
    const decisions = new Float64Array(X.rows);
    const primalObjective = primalAt(
      problem,
      w,
      machine.intercept + dot(w, design.mean) + dot(w, design.offset),
      decisions,
    );
    if (solved.penalty === "l1") return l1Certificate(problem, w, machine.intercept, beta, decisions);
    const dualObjective = dualAt(problem, beta, vectorOf(design, beta));
    const { leastRising, mostFalling } = slopeExtremes(problem, beta, decisions);
    const outside = beta.reduce(
      (most, value, row) => Math.max(most, rangeOf(problem, row, -1) - value, value - rangeOf(problem, row, 1)),
      0,
    );
    return {
      primalObjective,
      dualObjective,
      dualityGap: Math.max(primalObjective - dualObjective, 0),
      kktViolation: Math.max(0, mostFalling, -leastRising),
      infeasibility: Math.max(outside, solved.intercept === "free" ? Math.abs(sum(beta)) : 0),
    };
  };
}

/** The model's β must have Σ βᵢxᵢ within ±1. The KKT conditions are on the loss's gradient at its w. */
function l1Certificate(
  problem: LinearProblem,
  w: Float64Array,
  intercept: number,
  beta: Float64Array,
  decisions: Float64Array,
): Certificate {
  const { design, targets, costs, loss, intercept: mode } = problem;
  const { primalObjective } = l1Bounds(problem, w, intercept, decisions);
  const dualObjective = l1Dual(problem, beta);
  const given = vectorOf(design, beta);
  const implied = vectorOf(
    design,
    decisions.map((f, row) => -costs[row] * loss.slope(f, targets[row])),
  );
  const pulls = implied.toArray(design.mean);
  const interceptPenalty = { free: 0, penalized: 1, none: Infinity }[mode];
  return {
    primalObjective,
    dualObjective,
    dualityGap: Math.max(primalObjective - dualObjective, 0),
    kktViolation: w.reduce(
      (most, weight, j) => Math.max(most, l1Violation(weight, pulls[j])),
      l1Violation(intercept, implied.total, interceptPenalty),
    ),
    infeasibility: beta.reduce(
      (most, value, row) => Math.max(most, -value * targets[row]),
      Math.max(largestMagnitude(given.toArray(design.mean)) - 1, Math.abs(given.total) - interceptPenalty, 0),
    ),
  };
}
