import { type Expansion, kernelExpansion, tabulatedExpansion } from "@svm/kernels/internal";
import { CsrMatrix, type Matrix } from "@svm/linalg";
import { storedValues } from "@svm/linalg/internal";
import { functionValues, precomputedValues } from "./custom-kernel.js";
import { linearExpansion, weightsOf } from "./linear.js";
import { isWorthThreads, type Machine, type ModelState, type PoolSource } from "./state.js";

/** Gives every machine's decision for each row: entry r × machines + m. */
export type Decider = (X: Matrix) => Float64Array;

export function createDecider(state: ModelState, pool: PoolSource): Decider {
  const { machines, supportVectors } = state;
  const expansion = expansionOf(state);
  const valuesPerRow = storedValues(supportVectors).length / supportVectors.rows;
  return (X) => {
    const decisions = expansion.evaluate(
      X,
      isWorthThreads(X.rows, supportVectors.rows, valuesPerRow) ? pool() : undefined,
    );
    for (let at = 0; at < decisions.length; ) for (const { intercept } of machines) decisions[at++] += intercept;
    return decisions;
  };
}

function expansionOf(state: ModelState): Expansion {
  const { kernel, supportVectors, supportIndices, columns, machines, precision } = state;
  if (kernel.type === "linear") return linearExpansion(weightsOf(state));
  const weights = coefficientMatrix(machines, supportVectors.rows);
  if (kernel.type === "precomputed")
    return tabulatedExpansion((X) => precomputedValues(X, state.libsvm ? Infinity : columns, supportIndices), weights);
  if (kernel.type === "function")
    return tabulatedExpansion((X) => functionValues(kernel.evaluate, X, supportVectors), weights);
  return kernelExpansion(kernel, supportVectors, weights, precision);
}

function coefficientMatrix(machines: readonly Machine[], vectors: number): CsrMatrix {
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
