// A model back on its training data, as `certify` and `explain` need it. No solver's state is involved.

import type { Rows } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import { describe, forEachRow, type Matrix, nonZeros, range, SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkLabels, codesOf, toTargets } from "@svm/metrics/internal";
import { pairAt, rowsByClass } from "../multiclass/pairs.js";
import { restTargets } from "../multiclass/rest.js";
import type { Fit, Labelled } from "../state/sample.js";
import { sampleOf, spread } from "../state/sample.js";
import type { DecisionState, ModelState } from "../state/state.js";
import { checkHasRows, checkOneLabel } from "../state/state.js";
import { createDecider, decideOwnPairs, prepareInput } from "./decisions.js";

export interface TrainingFit extends Fit {
  /** The rows of `X` that the machine learnt from. */
  readonly members: Int32Array;
}

/** Each machine on its rows, with float64 decisions; and, unless the machines are many pairs, their decisions for every row. */
export function trainingFits(
  state: ModelState,
  runtime: RuntimeSource,
  X: Rows,
  y: ArrayLike<Label> | undefined,
): { fitOf: (index: number) => TrainingFit; decisions: Float64Array; rows: Matrix } {
  checkOneLabel(state, "Checking a model on its training rows");
  checkHasRows(state, "Checking a model on its training rows");
  const { machines, supportIndices } = state;
  const rows = prepareInput(state, X, runtime);
  checkTrainingRows(state, rows);
  const labelled = labelledRows(state, y as ArrayLike<Label>);
  const exact: ModelState = { ...state, precision: "f64" };
  const pairs = hasPairs(state) ? pairDecisions(exact, runtime, rows, labelled.classRows) : undefined;
  const decisions = pairs ? new Float64Array(0) : createDecider(exact, runtime)(rows);
  const againstRest = (index: number): Labelled => ({
    classRows: [nonZeros(labelled.weights)],
    targets: restTargets(labelled.classRows, index, rows.rows),
    weights: labelled.weights,
  });
  const fitOf = (index: number): TrainingFit => {
    const machine = machines.at(index);
    const isRest = state.form === "linear" && state.kind === "classifier";
    const sample = isRest ? sampleOf(againstRest(index), 0) : sampleOf(labelled, index);
    const { members } = sample;
    return {
      ...machine,
      ...sample,
      coef: spread({ rows: machine.support.map((k) => supportIndices[k]), coef: machine.coef }, members),
      decisions:
        pairs?.(index, sample.targets) ?? Float64Array.from(members, (row) => decisions[row * machines.length + index]),
    };
  };
  return { fitOf, decisions, rows };
}

function hasPairs({ form, machines }: DecisionState): boolean {
  return form !== "linear" && machines.length > 1;
}

/** The decisions of a pair for the rows of its two classes, which `signs` tell apart. */
function pairDecisions(
  state: DecisionState,
  runtime: RuntimeSource,
  rows: Matrix,
  classRows: readonly Int32Array[],
): (index: number, signs: Float64Array) => Float64Array {
  const others = classRows.length - 1;
  const tables = classRows.map((own, code) =>
    decideOwnPairs(state, runtime, code, classRows.length, rows.selectRows(own)),
  );
  return (index, signs) => {
    const [first, second] = pairAt(index, classRows.length);
    let negatives = 0;
    let positives = 0;
    return signs.map((sign) =>
      sign < 0 ? tables[first][negatives++ * others + second - 1] : tables[second][positives++ * others + first],
    );
  };
}

function labelledRows(state: ModelState, y: ArrayLike<Label>): Labelled {
  const rows = state.trainingRows;
  const weights = state.rowWeights ?? new Float64Array(rows).fill(1);
  const targets = state.kind === "regressor" ? toTargets(y, rows) : new Float64Array(rows);
  if (state.kind !== "classifier")
    return { classRows: [range(rows).filter((row) => weights[row] > 0)], targets, weights };
  checkLabels(y, rows);
  const codes = codesOf(y, state.classes).map((code, row) => (weights[row] > 0 ? code : -1));
  // One pair of a larger model rightly passes over the other classes' rows, but no support vector is among those.
  const unknown = state.supportIndices.find((row) => codes[row] < 0);
  if (unknown !== undefined) {
    throw new SvmError("INVALID_DATA", `y, row ${unknown}: ${describe(y[unknown])} is not a class of the model.`);
  }
  return { classRows: rowsByClass(codes, state.classes.length), targets, weights };
}

function checkTrainingRows(state: DecisionState, rows: Matrix): void {
  const { trainingRows, supportIndices } = state;
  const remedy = "Give the training rows, in their order.";
  if (rows.rows !== trainingRows) {
    throw new SvmError(
      "SHAPE_MISMATCH",
      `X has ${rows.rows} rows, but the model was fitted on ${trainingRows}. ${remedy}`,
    );
  }
  if (state.form !== "kernel") return;
  const found = checksums(rows, supportIndices);
  const bad = checksums(state.supportVectors).findIndex((sum, k) => sum !== found[k]);
  if (bad >= 0) {
    throw new SvmError(
      "INVALID_DATA",
      `X, row ${supportIndices[bad]} is not the support vector that the model has there. ${remedy}`,
    );
  }
}

function checksums(matrix: Matrix, chosen?: Int32Array): number[] {
  const sums: number[] = [];
  const add = (_row: number, columns: Int32Array, values: Float64Array): void => {
    sums.push(values.reduce((sum, value, k) => sum + value * Math.sqrt(columns[k] + 2), 0));
  };
  forEachRow(matrix, add, chosen);
  return sums;
}
