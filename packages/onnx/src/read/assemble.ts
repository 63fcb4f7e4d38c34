// What a reader finds in a file, put into @svm/model's model format. `loadModel` then checks every field of it.

import { dot, forEachRow, type Matrix, range, sum } from "@svm/linalg";
import type { Machine } from "@svm/model";
import { FORMAT, VERSION } from "@svm/model/internal";
import type { Outline } from "../file/saved.js";

/** A machine as the model format holds it. */
export interface SavedMachine extends Pick<Machine, "intercept" | "sigmoid"> {
  readonly support: readonly number[];
  readonly dualCoef: readonly number[];
}

export interface Parts {
  readonly outline: Outline;
  /** The support vectors or, for machines that have no `support`, a row of weights for each. */
  readonly vectors: Matrix;
  readonly machines: readonly (Pick<SavedMachine, "intercept" | "sigmoid"> & Partial<SavedMachine>)[];
}

export function assemble({ outline: { isLinear, vectorCount, ...outline }, vectors, machines }: Parts): object {
  const { columns, libsvm } = outline;
  const form = isLinear ? weightsOf(vectors) : undefined;
  const count = form ? 0 : vectors.rows;
  return {
    ...outline,
    format: FORMAT,
    version: VERSION,
    onnx: libsvm ? undefined : (outline.onnx ?? { byVotes: false }),
    trainingRows: count,
    linear: form ? { columns: form.columns } : null,
    precision: "f64",
    rowWeights: null,
    supportIndices: range(count),
    supportVectors: form ? { rows: 0, cols: columns, indptr: [0], indices: [], values: [] } : vectors.toJSON(),
    machines: machines.map((machine, k) => {
      if (form)
        return {
          ...machine,
          support: [],
          dualCoef: [],
          total: 0,
          weights: form.weights[k],
          normSquared: squaredLength(form.weights[k]),
        };
      // w·x is the linear kernel between x and one vector, w, with the coefficient 1.
      const { support = [k], dualCoef = [1] } = machine;
      return { ...machine, support, dualCoef, total: sum(dualCoef), normSquared: null };
    }),
  };
}

/** A machine's nonzero coefficients. A model's only machine lists `all` the vectors, even those whose coefficient is 0. */
export function termsOf(
  vectors: ArrayLike<number>,
  coefficients: ArrayLike<number>,
  all?: number,
): Pick<SavedMachine, "support" | "dualCoef"> {
  const terms = new Map(Array.from(range(all ?? 0), (vector) => [vector, 0]));
  for (let k = 0; k < coefficients.length; k++) if (coefficients[k] !== 0) terms.set(vectors[k], coefficients[k]);
  return { support: [...terms.keys()], dualCoef: [...terms.values()] };
}

function squaredLength(weights: Float64Array): number | null {
  const squares = dot(weights, weights);
  return Number.isFinite(squares) ? squares : null;
}

/** The columns that some row stores, and each row's values in them. */
function weightsOf(rows: Matrix): { columns: Int32Array; weights: Float64Array[] } {
  const columns = "indices" in rows ? Int32Array.from(new Set(rows.indices)).sort() : range(rows.cols);
  const places = new Map(Array.from(columns, (column, place) => [column, place]));
  const weights = Array.from({ length: rows.rows }, () => new Float64Array(columns.length));
  forEachRow(rows, (row, indices, values) => {
    for (let k = 0; k < values.length; k++) weights[row][places.get(indices[k]) as number] = values[k];
  });
  return { columns, weights };
}
