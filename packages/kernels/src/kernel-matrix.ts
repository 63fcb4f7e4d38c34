import type { Precision } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import type { TransformedRows } from "./column-transform.js";
import type { KernelOperations, KernelSource } from "./sources.js";

/** The kernel matrix of one problem, whose rows are some of the training rows. */
export interface KernelMatrix extends KernelOperations {
  readonly size: number;
  readonly precision: Precision;
  readonly diagonal: Float64Array;
}

/** Row k of the matrix is training row `members[k]`, and the members must rise. A list that is passed again must not have changed. */
export function kernelMatrix(source: KernelSource, members: Int32Array, precision: Precision): KernelMatrix {
  const { block, product, heap } = source.operations(precision);
  const isLinear = source.kind === "built-in" && source.kernel.type === "linear";
  const multiply = isLinear ? linearProduct(source.rows) : product;
  const size = members.length;
  // Members rise, so these are the first rows, each in its own place.
  const isIdentity = members[size - 1] === size - 1;
  const translate = (list: Int32Array): Int32Array => (isIdentity ? list : pick(members, list));
  // The solver passes the same long list round after round.
  let last: { list: Int32Array; rows: Int32Array } | undefined;
  const translateLong = (list: Int32Array): Int32Array => {
    if (last?.list !== list) last = { list, rows: translate(list) };
    return last.rows;
  };
  return {
    size,
    precision,
    heap,
    diagonal: source.diagonal(members),
    block: (rows, columns, out, starts) =>
      block(translate(rows), rows === columns ? translate(columns) : translateLong(columns), out, starts),
    product: (rows, columns, weights, out) => multiply(translateLong(rows), translate(columns), weights, out),
  };
}

/** K·δ = X(Xᵀδ), which costs one pass over the rows however many variables moved. */
function linearProduct({ cols, indptr, indices, values }: TransformedRows): KernelOperations["product"] {
  const w = new Float64Array(cols);
  return (rows, columns, weights, out) => {
    w.fill(0);
    for (let k = 0; k < columns.length; k++) {
      const row = columns[k];
      for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) w[indices[at]] += weights[k] * values[at];
    }
    for (let k = 0; k < rows.length; k++) {
      let sum = 0;
      for (let at = indptr[rows[k]], end = indptr[rows[k] + 1]; at < end; at++) sum += values[at] * w[indices[at]];
      out[k] = sum;
    }
  };
}
