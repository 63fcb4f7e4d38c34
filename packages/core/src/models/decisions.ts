import {
  type Coefficients,
  type Expansion,
  isWorthWorkers,
  kernelExpansion,
  rowShapeOf,
  tabulatedExpansion,
} from "@svm/kernels/internal";
import { CsrMatrix, type Matrix } from "@svm/linalg";
import { functionValues, precomputedValues } from "./custom-kernel.js";
import { linearExpansion, weightsOf } from "./linear.js";
import type { KernelMachine, Machine } from "./machine.js";
import { isLinear, type ModelState, type RuntimeSource } from "./state.js";

/** Gives every machine's decision for each row: entry r × machines + m. */
export type Decider = (X: Matrix) => Float64Array;

export function createDecider(state: ModelState, runtime: RuntimeSource): Decider {
  const expansion = expansionOf(state);
  if (!("supportVectors" in state)) return (X) => expansion.evaluate(X);
  const { rows } = state.supportVectors;
  // A sum over a machine's vectors costs about as much as a value in each row.
  const rowLength = rowShapeOf(state.supportVectors).rowLength + Math.sqrt(2 * state.machines.length);
  return (X) => expansion.evaluate(X, runtime(isWorthWorkers(X.rows, rows, rowLength)));
}

function expansionOf(state: ModelState): Expansion {
  if (isLinear(state)) return linearExpansion(weightsOf(state), interceptsOf(state.machines));
  if (state.type === "precomputed" || state.type === "libsvm-precomputed") {
    const { supportIndices, machines } = state;
    const maxColumns = state.type === "precomputed" ? state.columns : Infinity;
    const coefficients = coefficientsOf(machines, supportIndices.length);
    return tabulatedExpansion((X) => precomputedValues(X, maxColumns, supportIndices), coefficients);
  }
  const { kernel, supportVectors, machines } = state;
  if (kernel.type === "linear") return linearExpansion(weightsOf(state), interceptsOf(machines));
  const coefficients = coefficientsOf(machines, supportVectors.rows);
  if (kernel.type === "function")
    return tabulatedExpansion((X) => functionValues(kernel.evaluate, X, supportVectors), coefficients);
  return kernelExpansion(kernel, supportVectors, coefficients, state.type === "kernel" ? state.precision : "f64");
}

function interceptsOf(machines: readonly Machine[]): Float64Array {
  const intercepts = new Float64Array(machines.length);
  for (let k = 0; k < machines.length; k++) intercepts[k] = machines[k].intercept;
  return intercepts;
}

export function coefficientsOf(machines: readonly KernelMachine[], vectors: number): Coefficients {
  const indptr = new Int32Array(machines.length + 1);
  for (let k = 0; k < machines.length; k++) indptr[k + 1] = indptr[k] + machines[k].coef.length;
  const indices = new Int32Array(indptr[machines.length]);
  const values = new Float64Array(indices.length);
  for (let k = 0; k < machines.length; k++) {
    indices.set(machines[k].support, indptr[k]);
    values.set(machines[k].coef, indptr[k]);
  }
  return { weights: new CsrMatrix(machines.length, vectors, indptr, indices, values), offsets: interceptsOf(machines) };
}
