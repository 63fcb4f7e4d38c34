// A model back on its training data, as `certify` and `explain` need it. No solver's state is involved.

import { describe, forEachRow, gather, type Matrix, range, SvmError } from "@svm/linalg";
import { checkLabels, codesOf, type Label, toTargets } from "../multiclass/labels.js";
import { pairAt, rowsByClass } from "../multiclass/pairs.js";
import { restTargets } from "../multiclass/rest.js";
import { createDecider } from "./decisions.js";
import { checkHasDual, checkOneLabel, prepareInput } from "./fitted-model.js";
import type { Rows } from "./input.js";
import type { FittedKernelMachine } from "./machine.js";
import type { Fit } from "./sample.js";
import { type Labelled, sampleOf, spread } from "./sample.js";
import type { AnyState, DualState, RuntimeSource } from "./state.js";

export interface TrainingFit extends Fit {
  /** The rows of `X` that the machine learnt from. */
  readonly members: Int32Array;
}

/** Each machine on its rows, with float64 decisions; and, unless the machines are many pairs, their decisions for every row. */
export function trainingFits(
  given: AnyState,
  runtime: RuntimeSource,
  X: Rows,
  y: ArrayLike<Label> | undefined,
): { fitOf: (index: number) => TrainingFit; decisions: Float64Array; rows: Matrix } {
  checkOneLabel(given, "Checking a model on its training rows");
  const state = checkHasDual(given, "Checking a model on its training rows");
  const rows = prepareInput(state, X, runtime);
  checkTrainingRows(state, rows);
  const labelled = labelledRows(state, y as ArrayLike<Label>);
  const exact = state.type === "kernel" ? { ...state, precision: "f64" as const } : state;
  const pairs =
    exact.type !== "linear-dual" && exact.machines.length > 1 && pairDecisions(exact, runtime, rows, labelled);
  const decisions = pairs ? new Float64Array(0) : createDecider(exact, runtime)(rows);
  const fitOf = (index: number): TrainingFit => {
    const machine = state.machines[index];
    const sample =
      state.type === "linear-dual" && state.kind === "classifier"
        ? sampleOf(
            {
              ...labelled,
              classRows: [range(rows.rows).filter((row) => labelled.weights[row] > 0)],
              targets: restTargets(labelled.classRows, index, rows.rows),
            },
            0,
          )
        : sampleOf(labelled, index);
    const coef = spread(
      { rows: machine.support.map((k) => state.supportIndices[k]), coef: machine.coef },
      sample.members,
    );
    return {
      total: 0,
      ...machine,
      ...sample,
      coef,
      decisions: pairs
        ? pairs(index, sample.targets)
        : gather(
            decisions,
            Float64Array.from(sample.members, (row) => row * state.machines.length + index),
          ),
    };
  };
  return { fitOf, decisions, rows };
}

/** A row is decided only by the machines of its own class, since all rows by all pairs could take gigabytes. */
function pairDecisions(
  state: Exclude<DualState, { type: "linear-dual" }>,
  runtime: RuntimeSource,
  rows: Matrix,
  { classRows }: Labelled,
): (index: number, targets: Float64Array) => Float64Array {
  const others = classRows.length - 1;
  const machinesOf = classRows.map((): FittedKernelMachine[] => []);
  for (const [index, machine] of state.machines.entries())
    for (const code of pairAt(index, classRows.length)) machinesOf[code].push(machine);
  const tables = classRows.map((own, code) =>
    createDecider({ ...state, machines: machinesOf[code] }, runtime)(rows.selectRows(own)),
  );
  return (index, targets) => {
    const [first, second] = pairAt(index, classRows.length);
    let [negatives, positives] = [0, 0];
    return targets.map((sign) =>
      sign < 0 ? tables[first][negatives++ * others + second - 1] : tables[second][positives++ * others + first],
    );
  };
}

function labelledRows(state: AnyState & DualState, y: ArrayLike<Label>): Labelled {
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

function checkTrainingRows(state: DualState, rows: Matrix): void {
  const { trainingRows, supportIndices } = state;
  const remedy = "Give the training rows, in their order.";
  if (rows.rows !== trainingRows) {
    throw new SvmError(
      "SHAPE_MISMATCH",
      `X has ${rows.rows} rows, but the model was fitted on ${trainingRows}. ${remedy}`,
    );
  }
  if (state.type !== "kernel") return;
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
