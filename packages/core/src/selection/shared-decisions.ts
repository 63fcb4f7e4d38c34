// The models of a path of C have one kernel and mostly the same support vectors, so they can share each kernel value.

import { isWorthWorkers, kernelExpansion, rowShapeOf } from "@svm/kernels/internal";
import { CsrMatrix, type Matrix, type MatrixLike, nonZeros, SvmError, toMatrix } from "@svm/linalg";
import type { AnyModel } from "@svm/model";
import { withReadyDecisions } from "@svm/model/internal";

/** Of all the models together. More are worked out by each model, a batch at a time. */
const MAX_DECISIONS = 2 ** 23;

/** The models of one path, which were fitted on `rows`, each with its decisions for `X` ready where that pays. */
export function withSharedDecisions(models: readonly AnyModel[], rows: MatrixLike, X: Matrix): readonly AnyModel[] {
  const states = models.flatMap(({ state }) => (state.form === "kernel" ? [state] : []));
  if (states.length < 2) return models;
  const [{ kernel, machines }] = states;
  const outputs = machines.length * states.length;
  if (kernel.type === "linear" || kernel.type === "function" || X.rows * outputs > MAX_DECISIONS) return models;

  const training = toMatrix(rows);
  // Each training row's place among the vectors.
  const places = new Int32Array(training.rows);
  for (const { supportIndices } of states) for (const row of supportIndices) places[row] = 1;
  const used = nonZeros(places);
  for (let k = 0; k < used.length; k++) places[used[k]] = k;
  const stored = states.reduce((total, state) => total + state.machines.fields.coef.length, 0);
  const indptr = new Int32Array(outputs + 1);
  const indices = new Int32Array(stored);
  const values = new Float64Array(stored);
  const offsets = new Float64Array(outputs);
  for (const [
    k,
    {
      supportIndices,
      machines: { fields },
    },
  ] of states.entries()) {
    const first = k * machines.length;
    const start = indptr[first];
    for (let m = 1; m <= machines.length; m++) indptr[first + m] = start + fields.indptr[m];
    for (let at = 0; at < fields.support.length; at++) indices[start + at] = places[supportIndices[fields.support[at]]];
    values.set(fields.coef, start);
    offsets.set(fields.intercept, first);
  }

  const vectors = training.selectRows(used);
  const weights = new CsrMatrix(outputs, used.length, indptr, indices, values);
  const precision = states.every((state) => state.precision === "f32") ? "f32" : "f64";
  const runtime = models[0].runtime(isWorthWorkers(X.rows, used.length, rowShapeOf(vectors).rowLength));
  try {
    const all = kernelExpansion(kernel, vectors, { weights, offsets }, precision).evaluate(X, runtime);
    return models.map((model, k) =>
      withReadyDecisions(model, { X, rows: X, table: shareOf(all, k, machines.length, outputs) }),
    );
  } catch (error) {
    // One model's overflow must not fail the others.
    if (error instanceof SvmError) return models;
    throw error;
  }
}

/** Model k's `count` decisions of each row's `outputs`. */
function shareOf(all: Float64Array, k: number, count: number, outputs: number): Float64Array {
  const own = new Float64Array((all.length / outputs) * count);
  for (let from = k * count, to = 0; to < own.length; from += outputs)
    for (let m = 0; m < count; m++) own[to++] = all[from + m];
  return own;
}
