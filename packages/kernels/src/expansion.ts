import { type CsrMatrix, type Matrix, SvmError } from "@svm/linalg";
import {
  allocate,
  firstNonFinite,
  largestMagnitude,
  type Precision,
  range,
  type ThreadPool,
} from "@svm/linalg/internal";
import type { BuiltInKernel } from "./definitions.js";
import { KernelEvaluator } from "./evaluator.js";
import { Frame, type FramedRows } from "./frame.js";

/** Functions fₒ(x) = Σᵢ weights[o, i] · K(vectorᵢ, x) that share their vectors, so each kernel value is computed once. */
export interface Expansion {
  /** Entry r × outputs + o is fₒ of row r. A row's values don't depend on the other rows. */
  evaluate(X: Matrix, pool?: ThreadPool): Float64Array;
}

/** The error bound that allowed float32 was for rows like the vectors. Rows with a norm this many times theirs get float64. */
const OUTLYING_NORM = 64;
/** Outputs and stored values per pass, which bounds the workspace. */
const BATCH_ENTRIES = 2 ** 23;

export function builtInExpansion(
  kernel: BuiltInKernel,
  vectors: Matrix,
  weights: CsrMatrix,
  precision: Precision,
): Expansion {
  const frame = new Frame(kernel, vectors);
  const x = { rows: frame.place(vectors), members: range(vectors.rows) };
  const normLimit = precision === "f32" ? OUTLYING_NORM * largestMagnitude(x.rows.norms) : -1;
  const outputs = weights.rows;

  function evaluateInto(
    out: Float64Array,
    rows: FramedRows,
    chosen: Int32Array,
    precision: Precision,
    pool?: ThreadPool,
  ): void {
    const batchSize = Math.ceil(BATCH_ENTRIES / (outputs + rows.values.length / rows.norms.length));
    for (let first = 0; first < chosen.length; first += batchSize) {
      const members = chosen.subarray(first, first + batchSize);
      const room = { valueCount: 0, outputs, weightCount: weights.values.length };
      const evaluator = new KernelEvaluator({ kernel, x, y: { rows, members }, precision, pool, ...room });
      try {
        evaluator.sums(x.members, weights, range(members.length));
        const { totals } = evaluator;
        for (let k = 0; k < members.length; k++) {
          for (let o = 0; o < outputs; o++) out[members[k] * outputs + o] = totals[k * outputs + o];
        }
      } finally {
        evaluator.release();
      }
    }
  }

  return {
    evaluate(X, pool) {
      const rows = frame.place(X);
      const out = allocate(X.rows * outputs, `A table of ${X.rows}×${outputs} decisions`);
      const all = range(X.rows);
      evaluateInto(
        out,
        rows,
        all.filter((row) => rows.norms[row] <= normLimit),
        "f32",
        pool,
      );
      evaluateInto(
        out,
        rows,
        all.filter((row) => rows.norms[row] > normLimit),
        "f64",
        pool,
      );
      return checkFinite(out, outputs);
    },
  };
}

/** For any other kernel. `valuesOf` gives, row after row, the kernel between each row and every vector. */
export function tabulatedExpansion(valuesOf: (X: Matrix) => Float64Array, weights: CsrMatrix): Expansion {
  const { rows: outputs, cols: vectors, indptr, indices, values } = weights;
  return {
    evaluate(X) {
      const out = allocate(X.rows * outputs, `A table of ${X.rows}×${outputs} decisions`);
      const batchSize = Math.ceil(BATCH_ENTRIES / 4 / (vectors + 1));
      const all = range(X.rows);
      for (let first = 0; first < X.rows; first += batchSize) {
        const batch = X.selectRows(all.subarray(first, first + batchSize));
        const table = valuesOf(batch);
        for (let k = 0; k < batch.rows; k++) {
          for (let o = 0; o < outputs; o++) {
            let sum = 0;
            for (let at = indptr[o]; at < indptr[o + 1]; at++) sum += values[at] * table[k * vectors + indices[at]];
            out[(first + k) * outputs + o] = sum;
          }
        }
      }
      return checkFinite(out, outputs);
    },
  };
}

/** Returns `values`, which has `perRow` entries for each row of input, or names the first row that overflowed. */
export function checkFinite(values: Float64Array, perRow: number): Float64Array {
  const at = firstNonFinite(values);
  if (at < 0) return values;
  const row = Math.floor(at / perRow);
  throw new SvmError(
    "NUMERIC_OVERFLOW",
    `The kernel overflows at row ${row}. Scale the features, or lower gamma or degree.`,
  );
}
