import { type CsrMatrix, type Matrix, SvmError } from "@svm/linalg";
import {
  allocate,
  firstNonFinite,
  largestMagnitude,
  type Precision,
  range,
  remedy,
  SCALE_FEATURES,
  type ThreadPool,
} from "@svm/linalg/internal";
import type { BuiltInKernel } from "./definitions.js";
import { asFloats, type EncodedRows, encodeLike, encodeRows, floatFunction, isDenseEnough } from "./encoding.js";
import { KernelEvaluator } from "./evaluator.js";
import { Frame, type FramedRows } from "./frame.js";
import { FEW_ROWS, RowSums } from "./row-sums.js";

/** Functions fₒ(x) = Σᵢ weights[o, i] · K(vectorᵢ, x) that share their vectors, so each kernel value is computed once. */
export interface Expansion {
  /** Entry r × outputs + o is fₒ of row r. A row's values don't depend on the other rows. */
  evaluate(X: Matrix, pool?: ThreadPool): Float64Array;
}

/** The error bound that allowed float32 was for rows like the vectors. Rows with a norm this many times theirs get float64. */
const OUTLYING_NORM = 64;
/** Outputs and stored values per pass, which bounds the workspace. */
const BATCH_ENTRIES = 2 ** 23;

/** Evaluates those of the `chosen` rows that it can hold, and returns the others. */
type Tier = (out: Float64Array, rows: FramedRows, chosen: Int32Array, pool: ThreadPool | undefined) => Int32Array;

function tierOf(vectors: EncodedRows, weights: CsrMatrix, precision: Precision, normLimit: number): Tier {
  const x = { rows: vectors, members: range(weights.cols) };
  const outputs = weights.rows;
  // Only the vectors are known to have the one value in each column that factors need of a streamed row.
  const canSwap = vectors.scheme.kind !== "factors" && weights.cols > 0 && isDenseEnough(vectors);
  const rowSums = canSwap ? new RowSums(vectors, precision, weights) : undefined;
  return (out, given, chosen, pool) => {
    const rows = encodeLike(vectors, given);
    const fits = (row: number): boolean => given.norms[row] <= normLimit && !rows.misfits?.[row];
    const own = chosen.filter(fits);
    const isDone = own.length === 0 || (own.length <= FEW_ROWS && rowSums?.evaluateInto(out, { rows, members: own }));
    const batchSize = Math.ceil(BATCH_ENTRIES / (outputs + rows.values.length / rows.norms.length));
    for (let first = 0; !isDone && first < own.length; first += batchSize) {
      const members = own.subarray(first, first + batchSize);
      const evaluator = new KernelEvaluator({
        x,
        y: { rows, members },
        precision,
        pool,
        outputs,
        weightCount: weights.values.length,
      });
      try {
        evaluator.sums(x.members, weights);
        const { totals } = evaluator;
        if (own.length === given.norms.length) out.set(totals, first * outputs);
        else
          for (const [k, row] of members.entries())
            out.set(totals.subarray(k * outputs, (k + 1) * outputs), row * outputs);
      } finally {
        evaluator.release();
      }
    }
    return own.length === chosen.length ? own.subarray(0, 0) : chosen.filter((row) => !fits(row));
  };
}

export function builtInExpansion(
  kernel: BuiltInKernel,
  vectors: Matrix,
  weights: CsrMatrix,
  precision: Precision,
): Expansion {
  const frame = new Frame(kernel, vectors);
  const placed = frame.place(vectors);
  const floats = asFloats(placed, floatFunction(kernel, placed));
  const quickest = encodeRows(kernel, placed, precision);
  const singles = precision === "f64" ? [] : quickest.scheme.kind === "floats" ? [floats] : [quickest, floats];
  const normLimit = OUTLYING_NORM * largestMagnitude(placed.norms);
  const tiers = [
    ...singles.map((rows) => tierOf(rows, weights, "f32", normLimit)),
    tierOf(floats, weights, "f64", Infinity),
  ];
  return {
    evaluate(X, pool) {
      const rows = frame.place(X);
      const out = allocate(X.rows * weights.rows, `A table of ${X.rows}×${weights.rows} decisions`);
      tiers.reduce((left, tier) => (left.length > 0 ? tier(out, rows, left, pool) : left), range(X.rows));
      return checkFinite(out, weights.rows);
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
  throw new SvmError("NUMERIC_OVERFLOW", `The kernel overflows at row ${row}.`, [
    SCALE_FEATURES,
    remedy("Lower the kernel's coefficient", "gamma"),
  ]);
}
