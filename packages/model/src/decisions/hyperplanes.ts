// A linear model's decisions, in one pass over rows that are neither copied nor checked beforehand. A bad value spoils its
// row's sum, even at a weight of 0, and the pass watches the indices. Only then are the rows checked, for the message.

import { checkFinite, type Expansion, type Hyperplanes } from "@svm/kernels/internal";
import {
  allocate,
  type ColumnIndex,
  CsrMatrix,
  firstNonFinite,
  forEachRow,
  type Matrix,
  storedValues,
  toMatrix,
} from "@svm/linalg";
import type { LinearWeights } from "./linear.js";

/** Weights are held by column while that takes at most this many more numbers, or four times as many, as those in use. */
const SPARE_WEIGHTS = 2 ** 20;

/** `columns` is the width of the rows that the model was fitted on. */
export function linearExpansion(
  { columns: columnIndex, weights: machines }: LinearWeights,
  intercepts: Float64Array,
  columns: number,
): Expansion {
  const outputs = machines.length;
  const used = columnIndex.columns;
  const span = Math.max(columns, (used.at(-1) ?? 0) + 1);
  const isByColumn = span <= 4 * used.length + SPARE_WEIGHTS / outputs;
  const index = isByColumn ? undefined : columnIndex;
  const width = isByColumn ? span : used.length;
  const weights = allocate((width + 1) * outputs + 32, `A table of ${width}×${outputs} weights`);
  for (const [output, own] of machines.entries()) {
    if (outputs === 1 && used.length === width) weights.set(own);
    else for (let k = 0; k < used.length; k++) weights[(isByColumn ? used[k] : k) * outputs + output] = own[k];
  }
  const planes = { width, weights, intercepts };
  const rowsOf = (X: Matrix): Matrix => (index ? byPosition(toMatrix(X), index) : X);
  return {
    evaluate(X, runtime) {
      const out = allocate(X.rows * outputs, `A table of ${X.rows}×${outputs} decisions`);
      const decide = runtime?.kernels.decideLinear ?? decideLinear;
      const rows = rowsOf(X);
      if (spansItsValues(rows) && decide(rows, planes, out, runtime?.pool)) return out;
      // The check throws, or sorts a row's indices, or else a sum has overflowed.
      decide(rowsOf(toMatrix(X)), planes, out, runtime?.pool);
      return checkFinite(out, outputs);
    },
  };
}

function spansItsValues(X: Matrix): boolean {
  if (X instanceof CsrMatrix)
    return X.indptr[0] === 0 && X.indptr[X.rows] === X.values.length && X.indices.length === X.values.length;
  return X.data.length === X.rows * X.cols;
}

/** The rows' values in the columns of `index`, numbered by position. */
function byPosition(X: Matrix, index: ColumnIndex): CsrMatrix {
  const indptr = new Int32Array(X.rows + 1);
  const positions: number[] = [];
  const kept: number[] = [];
  forEachRow(X, (row, columns, values) => {
    for (let k = 0; k < values.length; k++) {
      const position = index.positionOf(columns[k]);
      if (position < 0) continue;
      positions.push(position);
      kept.push(values[k]);
    }
    indptr[row + 1] = kept.length;
  });
  return new CsrMatrix(X.rows, index.columns.length, indptr, positions, kept);
}

/** For a back end that has no loop of its own. */
function decideLinear(X: Matrix, { width, weights, intercepts }: Hyperplanes, out: Float64Array): boolean {
  const values = storedValues(X);
  const sparse = X instanceof CsrMatrix ? X : undefined;
  const outputs = intercepts.length;
  for (let row = 0, start = 0; row < X.rows; row++) {
    const end = sparse ? sparse.indptr[row + 1] : start + X.cols;
    if (end < start || end > values.length) return false;
    for (let at = start, last = -1; sparse && at < end; last = sparse.indices[at++])
      if (sparse.indices[at] <= last || sparse.indices[at] >= X.cols) return false;
    // Two outputs at a time, which halves the reading of the row.
    for (let output = 0; output < outputs; output += 2) {
      let first = 0;
      let second = 0;
      for (let at = start; at < end; at++) {
        const line = Math.min(sparse ? sparse.indices[at] : at - start, width) * outputs + output;
        first += values[at] * weights[line];
        second += values[at] * weights[line + 1];
      }
      out[row * outputs + output] = first + intercepts[output];
      if (output + 1 < outputs) out[row * outputs + output + 1] = second + intercepts[output + 1];
    }
    start = end;
  }
  return firstNonFinite(out) < 0;
}
