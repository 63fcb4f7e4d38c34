import { type Expansion, isWorthThreads, kernelExpansion, tabulatedExpansion } from "@svm/kernels/internal";
import { CsrMatrix, type Matrix, range, storedValues } from "@svm/linalg";
import { pairAt } from "../multiclass/pairs.js";
import { functionValues, precomputedValues } from "./custom-kernel.js";
import { linearExpansion, weightsOf } from "./linear.js";
import type { KernelMachine } from "./machine.js";
import { isLinear, type ModelState, type PoolSource } from "./state.js";

/** Gives every machine's decision for each row: entry r × machines + m. */
export type Decider = (X: Matrix) => Float64Array;

export function createDecider(state: ModelState, pool: PoolSource): Decider {
  const { machines } = state;
  const expansion = expansionOf(state);
  const vectors = "supportVectors" in state ? state.supportVectors : undefined;
  const intercepts = Float64Array.from(machines.map(({ intercept }) => intercept));
  return (X) => {
    const decisions = expansion.evaluate(
      X,
      vectors && isWorthThreads(X.rows, vectors.rows, storedValues(vectors).length / vectors.rows) ? pool() : undefined,
    );
    for (let at = 0; at < decisions.length; )
      for (let k = 0; k < intercepts.length; k++) decisions[at++] += intercepts[k];
    return decisions;
  };
}

function expansionOf(state: ModelState): Expansion {
  if (isLinear(state)) return linearExpansion(weightsOf(state));
  if (state.type === "precomputed" || state.type === "libsvm-precomputed") {
    const { supportIndices, machines } = state;
    const maxColumns = state.type === "precomputed" ? state.columns : Infinity;
    const weights = coefficientMatrix(machines, supportIndices.length);
    return tabulatedExpansion((X) => precomputedValues(X, maxColumns, supportIndices), weights);
  }
  const { kernel, supportVectors, columns, machines } = state;
  if (kernel.type === "linear") return linearExpansion(weightsOf(state));
  const precision = state.type === "kernel" ? state.precision : "f64";
  const weights = coefficientMatrix(machines, supportVectors.rows);
  if (kernel.type === "function")
    return tabulatedExpansion((X) => functionValues(kernel.evaluate, X, supportVectors), weights);
  // With few pairs or long rows, the sums are a small part of the work.
  if (machines.length < 3 || machines.length < columns)
    return kernelExpansion(kernel, supportVectors, weights, precision);
  const order = classOrder(machines, supportVectors.rows);
  const places = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  const { rows, cols, indptr, indices, values } = weights;
  const ordered = new CsrMatrix(
    rows,
    cols,
    indptr,
    indices.map((vector) => places[vector]),
    values,
  );
  return kernelExpansion(kernel, supportVectors.selectRows(order), ordered, precision);
}

/** The vectors class by class. Each pair's weights then come in two runs, which the loops sum far more quickly. */
function classOrder(machines: readonly KernelMachine[], vectors: number): Int32Array {
  const classes = Math.ceil(Math.sqrt(2 * machines.length));
  const codes = new Int32Array(vectors);
  for (const [index, { support, coef }] of machines.entries()) {
    const pair = pairAt(index, classes);
    for (let k = 0; k < support.length; k++) codes[support[k]] = pair[coef[k] > 0 ? 1 : 0];
  }
  return range(vectors).sort((a, b) => codes[a] - codes[b] || a - b);
}

function coefficientMatrix(machines: readonly KernelMachine[], vectors: number): CsrMatrix {
  const indptr = new Int32Array(machines.length + 1);
  for (const [k, { coef }] of machines.entries()) indptr[k + 1] = indptr[k] + coef.length;
  const indices = new Int32Array(indptr[machines.length]);
  const values = new Float64Array(indices.length);
  for (const [k, { support, coef }] of machines.entries()) {
    indices.set(support, indptr[k]);
    values.set(coef, indptr[k]);
  }
  return new CsrMatrix(machines.length, vectors, indptr, indices, values);
}
