import type { Rows } from "@svm/features";
import { toFittedWidth } from "@svm/features/internal";
import type { RuntimeSource } from "@svm/kernels/internal";
import {
  type Coefficients,
  type Expansion,
  isWorthWorkers,
  kernelExpansion,
  rowShapeOf,
  tabulatedExpansion,
} from "@svm/kernels/internal";
import { CsrMatrix, DenseMatrix, type Matrix } from "@svm/linalg";
import { pairPlace } from "../multiclass/pairs.js";
import { functionValues, precomputedValues } from "../state/custom-kernel.js";
import { generate, Machines } from "../state/machine.js";
import type { DecisionState, KernelState } from "../state/state.js";
import { linearExpansion } from "./hyperplanes.js";
import { weightsOf } from "./linear.js";

/** Gives every machine's decision for each row: entry r × machines + m. */
export type Decider = (X: Matrix) => Float64Array;

export function createDecider(state: DecisionState, runtime: RuntimeSource): Decider {
  const expansion = expansionOf(state);
  if (state.kernel.type === "linear") return (X) => expansion.evaluate(X, runtime(false));
  if (state.form !== "kernel") return (X) => expansion.evaluate(X);
  const { rows } = state.supportVectors;
  // A sum over a machine's vectors costs about as much as a value in each row.
  const rowLength = rowShapeOf(state.supportVectors).rowLength + Math.sqrt(2 * state.machines.length);
  return (X) => expansion.evaluate(X, runtime(isWorthWorkers(X.rows, rows, rowLength)));
}

function expansionOf(state: DecisionState): Expansion {
  const { kernel } = state;
  if (kernel.type === "linear")
    return linearExpansion(weightsOf(state), state.machines.fields.intercept, state.columns);
  const coefficients = coefficientsOf(state);
  if (kernel.type === "precomputed") {
    const maxColumns = state.origin.type === "libsvm" ? Infinity : state.columns;
    return tabulatedExpansion((X) => precomputedValues(X, maxColumns, state.supportIndices), coefficients);
  }
  const { supportVectors } = state as KernelState;
  if (kernel.type === "function")
    return tabulatedExpansion((X) => functionValues(kernel.evaluate, X, supportVectors), coefficients);
  return kernelExpansion(kernel, supportVectors, coefficients, state.precision);
}

export function coefficientsOf({ machines, supportIndices }: DecisionState): Coefficients {
  const { indptr, support, coef, intercept } = machines.fields;
  return { weights: new CsrMatrix(machines.length, supportIndices.length, indptr, support, coef), offsets: intercept };
}

/** Runs a model's pipeline steps, which gives the rows that its kernel sees. */
export function prepareInput(state: DecisionState, X: Rows, runtime: RuntimeSource): Matrix {
  return state.steps.length === 0
    ? toFittedWidth(X, state.columns, state.origin.type === "libsvm")
    : (state.steps.reduce<Rows>((rows, step) => step.transform(rows, runtime), X) as Matrix);
}

/** Whether these rows can go to the decider as they are. That of a linear model checks them in its one pass. */
export function isCheckedByDecider({ form, steps, columns }: DecisionState, X: Rows): X is Matrix {
  if (form !== "linear" || steps.length > 0) return false;
  return X instanceof CsrMatrix || (X instanceof DenseMatrix && X.cols === columns);
}

/** For rows of one class, the decision of its pair with each other class. All rows by all pairs could take gigabytes. */
export function decideOwnPairs(
  state: DecisionState,
  runtime: RuntimeSource,
  code: number,
  classes: number,
  rows: Matrix,
): Float64Array {
  const own = generate(classes - 1, (k) => state.machines.at(pairPlace(code, k < code ? k : k + 1, classes)));
  return createDecider({ ...state, machines: Machines.from(own) }, runtime)(rows);
}
