// What of a model a LIBSVM file can hold, and in which form.

import { CsrMatrix, describe, dot, forEachRow, type Matrix, range, SvmError } from "@svm/linalg";
import { weightsOf } from "../../decisions/linear.js";
import type { Machines } from "../../state/machine.js";
import type { DecisionState, KernelState, ModelState, PrecomputedState } from "../../state/state.js";
import { isLibsvmLabel, KERNELS } from "./file.js";

/** The most rounding, in a decision, that is left to LIBSVM's sum over a linear kernel's support vectors. */
const SUM_ROUNDING = 1e-7;

function cannotHold(what: string, remedy: string): SvmError {
  const message = `A LIBSVM model file cannot hold ${what}. ${remedy}, or keep the model as JSON.`;
  return new SvmError("NOT_AVAILABLE", message);
}

/** The same decision functions as sums over support vectors that LIBSVM can evaluate. */
export function exportable(state: ModelState): KernelState | PrecomputedState {
  const { steps, kernel } = state;
  if (steps.length > 0) {
    throw cannotHold(
      "a pipeline's steps, such as scaling",
      'Transform the data first (with "svm libsvm scale", say) and fit the estimator alone',
    );
  }
  if (!Object.hasOwn(KERNELS, kernel.type))
    throw cannotHold(`the ${kernel.type} kernel`, "Fit with the linear, poly, rbf, sigmoid or precomputed kernel");
  if (state.kind === "regressor" && state.floor !== undefined)
    throw cannotHold("a floor for the predictions", "Train the model without one");
  if (state.kind === "classifier") {
    if (state.threshold) throw cannotHold("a threshold", "Convert a model that has none");
    if (state.origin.type === "onnx" && state.origin.classSigmoids)
      throw cannotHold("a sigmoid for each class", "Export the SVC without its calibration");
    const unfit = state.classes.find((label) => !isLibsvmLabel(label));
    if (unfit !== undefined)
      throw cannotHold(`the label ${describe(unfit)}`, "Fit with labels that are 32-bit whole numbers");
    if (state.form === "linear" && state.classes.length > 2)
      throw cannotHold(`${state.classes.length} one-vs-rest classes`, 'Fit an SVC with kernel "linear"');
  }
  if (state.form === "linear") return asWeights(state);
  return state.form === "kernel" && kernel.type === "linear" && wouldCancel(state.supportVectors, state.machines)
    ? asWeights(state)
    : state;
}

/** Far from the origin, as with timestamps, the terms βᵢ xᵢ·x are huge and their sum is small. */
function wouldCancel(supportVectors: Matrix, machines: Machines): boolean {
  let largest = 0;
  forEachRow(supportVectors, (_row, _columns, values) => {
    largest = Math.max(largest, dot(values, values));
  });
  return Array.from(machines).some(
    ({ coef }) => Number.EPSILON * largest * coef.reduce((size, value) => size + Math.abs(value), 0) > SUM_ROUNDING,
  );
}

/** w·x is the linear kernel between x and one support vector, w, with the coefficient 1. */
function asWeights(state: DecisionState): KernelState {
  const { columns, weights } = weightsOf(state);
  const indptr = [0];
  const indices: number[] = [];
  const values: number[] = [];
  for (const w of weights) {
    for (const [position, value] of w.entries()) {
      if (value === 0) continue;
      indices.push(columns.columns[position]);
      values.push(value);
    }
    indptr.push(indices.length);
  }
  return {
    ...state,
    form: "kernel",
    kernel: { type: "linear" },
    supportIndices: range(weights.length),
    supportVectors: new CsrMatrix(weights.length, state.columns, indptr, indices, values),
    machines: state.machines.map((machine, k) => ({ ...machine, support: Int32Array.of(k), coef: Float64Array.of(1) })),
  };
}
