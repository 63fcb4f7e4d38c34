import { ColumnIndex, dot, type Matrix, range, sum } from "@svm/linalg";
import type { LossName } from "@svm/linear";
import { Design, dualAt, lossOf, primalAt, rangeOf, slopeExtremes, vectorOf } from "@svm/linear/internal";
import type { Certificate } from "../formulations/assess.js";
import { costsOf } from "../formulations/dual.js";
import { spread } from "../models/sample.js";
import type { LinearState } from "../models/state.js";
import type { TrainingFit } from "../models/training-fit.js";

/** The primal is that of the model's w, and the dual that of its coefficients, whose own w is summed afresh. */
export function linearCertifier(
  { form, machines }: LinearState,
  X: Matrix,
): (fit: TrainingFit, index: number) => Certificate {
  const design = new Design(X, form.intercept === "free");
  const places = new ColumnIndex(form.columns);
  const all = range(X.rows);
  return (fit, index) => {
    const machine = machines[index];
    const [targets, weights, beta] = [fit.targets, fit.weights, fit.coef].map((coef) =>
      spread({ rows: fit.members, coef }, all),
    );
    const loss = lossOf(form.loss as LossName, machine.epsilon);
    const problem = { design, targets, costs: costsOf(weights, machine.C), loss, intercept: form.intercept };
    const w = design.mean.map((_, position) => machine.weights[places.positionOf(design.columns[position])] ?? 0);
    const decisions = new Float64Array(X.rows);
    const primalObjective = primalAt(
      problem,
      w,
      machine.intercept + dot(w, design.mean) + dot(w, design.offset),
      decisions,
    );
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
      infeasibility: Math.max(outside, form.intercept === "free" ? Math.abs(sum(beta)) : 0),
    };
  };
}
