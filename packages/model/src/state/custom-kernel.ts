// Kernels that the user computes: a precomputed matrix, or a function.

import type { Kernel } from "@svm/kernels";
import { allocate, describe, forEachRow, type Matrix, SvmError, toDense } from "@svm/linalg";

/** It must be symmetric, and must not change its arguments. */
export type KernelFunction = (x: Float64Array, y: Float64Array) => number;

export type ModelKernel =
  Kernel | { readonly type: "precomputed" } | { readonly type: "function"; readonly evaluate: KernelFunction };

export function callKernel(evaluate: KernelFunction, x: Float64Array, y: Float64Array): number {
  const value = evaluate(x, y);
  if (Number.isFinite(value)) return value;
  const rows = [x, y].map((row) => `[${row.subarray(0, 4).join(", ")}${row.length > 4 ? ", …" : ""}]`).join(" and ");
  throw new SvmError(
    "INVALID_KERNEL",
    `The kernel function must return a finite number, but gave ${describe(value)} for ${rows}.`,
  );
}

/** Copies of the rows, filled out with zeros to `width`. */
export function denseRows(X: Matrix, width: number): Float64Array[] {
  const data = allocate(X.rows * width, `A function kernel's dense copy of ${X.rows}×${width} values`);
  const rows: Float64Array[] = [];
  forEachRow(X, (row, columns, values) => {
    rows.push(data.subarray(row * width, (row + 1) * width));
    for (let k = 0; k < values.length; k++) rows[row][columns[k]] = values[k];
  });
  return rows;
}

/** Row after row, the function's value between each row of `X` and each vector. */
export function functionValues(evaluate: KernelFunction, X: Matrix, vectors: Matrix): Float64Array {
  const [rows, others] = [X, vectors].map((matrix) => denseRows(matrix, Math.max(X.cols, vectors.cols)));
  const values = new Float64Array(rows.length * others.length);
  let at = 0;
  for (const row of rows) for (const other of others) values[at++] = callKernel(evaluate, row, other);
  return values;
}

/** Picks the support vectors' columns out of a table against all the training rows. */
export function precomputedValues(X: Matrix, trainingRows: number, supportIndices: Int32Array): Float64Array {
  if (X.cols > trainingRows) {
    throw new SvmError(
      "SHAPE_MISMATCH",
      `A precomputed kernel needs a column for each of the ${trainingRows} training rows, got ${X.cols}.`,
    );
  }
  const { cols, data } = toDense(X);
  const values = new Float64Array(X.rows * supportIndices.length);
  for (let row = 0, at = 0; row < X.rows; row++) {
    for (const column of supportIndices) values[at++] = column < cols ? data[row * cols + column] : 0;
  }
  return values;
}

/** A few of the function's values. A saved model keeps them, to check that it is loaded with the same function. */
export function fingerprint(evaluate: KernelFunction, vectors: Matrix): Float64Array {
  const few = vectors.selectRows([0, 1, vectors.rows - 1].filter((row) => row >= 0 && row < vectors.rows));
  return functionValues(evaluate, few, few);
}
