// Judges a model from its coefficients and the data alone, by the textbook's formulas. No solver code is used.

import { type Matrix, type MatrixLike, SvmError } from "@svm/linalg";
import { describe, forEachRow } from "@svm/linalg/internal";
import { createDecider } from "./models/decisions.js";
import { internalsOf, prepareInput } from "./models/kernel-model.js";
import type { Model } from "./models/model.js";
import type { ModelState } from "./models/state.js";
import { checkLabels, codesOf, type Label } from "./multiclass/labels.js";
import { mergePair, pairAt, rowsByClass } from "./multiclass/pairs.js";
import { spread } from "./training/job.js";

export interface Certificate {
  readonly primalObjective: number;
  readonly dualObjective: number;
  /** Primal less dual: the objective is at most this far from its optimum. */
  readonly dualityGap: number;
  /** The worst violation of the KKT conditions, in the measure that `tol` bounds. */
  readonly kktViolation: number;
  /** How far the multipliers are outside 0 ≤ α ≤ C or off Σαy = 0. The gap proves nothing unless this is only rounding. */
  readonly infeasibility: number;
}

/** Works out the duality gap and the worst KKT violation again, in float64, from the training data. */
export function certify(model: Model, X: MatrixLike, y: ArrayLike<Label>): Certificate {
  const { state, pool } = internalsOf(model);
  const rows = prepareInput(state, X);
  checkTrainingRows(state, rows);
  checkLabels(y, rows.rows);
  const codes = codesOf(y, state.classes);
  const classRows = rowsByClass(codes, state.classes.length);
  const decisions = createDecider({ ...state, precision: "f64" }, pool)(rows);
  // One pair of a larger model rightly passes over the other classes' rows, but no support vector is among those.
  const stranger = state.supportIndices.find((row) => codes[row] < 0);
  if (stranger !== undefined) {
    throw new SvmError("INVALID_DATA", `y, row ${stranger}: ${describe(y[stranger])} is not a class of the model.`);
  }
  const total = { primalObjective: 0, dualObjective: 0, dualityGap: 0, kktViolation: 0, infeasibility: 0 };
  for (const [index, { support, coef, intercept, C }] of state.machines.entries()) {
    const [negative, positive] = pairAt(index, state.classes.length);
    const { members, targets } = mergePair(classRows[negative], classRows[positive]);
    const beta = spread({ rows: support.map((k) => state.supportIndices[k]), coef }, members);
    let [normSquared, loss, alphas, balance, rising, falling] = [0, 0, 0, 0, Infinity, -Infinity];
    for (const [k, row] of members.entries()) {
      const f = decisions[row * state.machines.length + index];
      const alpha = beta[k] * targets[k];
      normSquared += beta[k] * (f - intercept);
      loss += C * Math.max(0, 1 - targets[k] * f);
      alphas += alpha;
      balance += beta[k];
      if (targets[k] > 0 ? alpha < C : alpha > 0) rising = Math.min(rising, f - targets[k]);
      if (targets[k] > 0 ? alpha > 0 : alpha < C) falling = Math.max(falling, f - targets[k]);
      total.infeasibility = Math.max(total.infeasibility, -alpha, alpha - C);
    }
    total.primalObjective += normSquared / 2 + loss;
    total.dualObjective += alphas - normSquared / 2;
    total.kktViolation = Math.max(total.kktViolation, falling - rising, falling, -rising);
    total.infeasibility = Math.max(total.infeasibility, Math.abs(balance));
  }
  return { ...total, dualityGap: total.primalObjective - total.dualObjective };
}

function checkTrainingRows({ trainingRows, supportIndices, supportVectors }: ModelState, rows: Matrix): void {
  const remedy = "A certificate needs the training rows, in their order.";
  if (rows.rows !== trainingRows) {
    throw new SvmError(
      "SHAPE_MISMATCH",
      `X has ${rows.rows} rows, but the model was fitted on ${trainingRows}. ${remedy}`,
    );
  }
  const fingerprints = (matrix: Matrix, chosen?: Int32Array): number[] => {
    const sums: number[] = [];
    const add = (_row: number, columns: Int32Array, values: Float64Array): void =>
      void sums.push(values.reduce((sum, value, k) => sum + value * Math.sqrt(columns[k] + 2), 0));
    forEachRow(matrix, add, chosen);
    return sums;
  };
  const given = fingerprints(rows, supportIndices);
  const bad = fingerprints(supportVectors).findIndex((sum, k) => sum !== given[k]);
  if (bad >= 0)
    throw new SvmError(
      "INVALID_DATA",
      `X, row ${supportIndices[bad]} is not the support vector that the model has there. ${remedy}`,
    );
}
