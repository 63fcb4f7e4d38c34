import {
  allocate,
  firstNonFinite,
  largestMagnitude,
  type Matrix,
  type Precision,
  range,
  remedy,
  SvmError,
} from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";
import type { Coefficients, PackedVectors, PackRequest, Runtime, VectorBackend } from "./backends/backend.js";
import { wasmVectors } from "./backends/wasm/backend.js";
import { ColumnTransform, checkNorms } from "./column-transform.js";
import { type BuiltInKernel, pairFunctionOf } from "./definitions.js";

/** Functions fₒ(x) = offsets[o] + Σᵢ weights[o, i] · K(vectorᵢ, x). They share their vectors, so each kernel value is computed once. */
export interface Expansion {
  /** Entry r × outputs + o is fₒ of row r. A row's values don't depend on the other rows. */
  evaluate(X: Matrix, runtime?: Runtime): Float64Array;
}

const DEFAULT_RUNTIME: Runtime = { kernels: wasmVectors, pool: undefined };

/** The error bound that allowed float32 was for rows like the vectors. Rows with a norm this many times theirs get float64. */
export const OUTLYING_NORM: number = 64;
/** Kernel values that a table holds at one time. */
const BATCH_VALUES = 2 ** 21;

export function builtInExpansion(
  kernel: BuiltInKernel,
  vectors: Matrix,
  coefficients: Coefficients,
  precision: Precision,
  method: "quickest" | "exact" = "quickest",
): Expansion {
  const outputs = coefficients.offsets.length;
  const base = { pairFunction: pairFunctionOf(kernel), transform: new ColumnTransform(kernel, vectors), X: vectors };
  let held: { kernels: VectorBackend; forms: Map<string, PackedVectors>; normLimit?: number } | undefined;

  /** The vectors in one form, which is packed when a row first needs it. */
  function packed({ kernels, pool }: Runtime, form: Pick<PackRequest, "precision" | "method">): PackedVectors {
    if (held?.kernels !== kernels) held = { kernels, forms: new Map() };
    const key = form.precision + form.method;
    const found =
      held.forms.get(key) ?? kernels.packVectors({ ...base, ...form, rows: range(vectors.rows), pool }, coefficients);
    held.forms.set(key, found);
    held.normLimit ??= Math.min(OUTLYING_NORM * largestMagnitude(found.norms), Number.MAX_VALUE);
    return found;
  }

  /** Writes the rows' outputs, and passes those that this form is not exact enough for on to the next. */
  function evaluate(
    X: Matrix,
    rows: Int32Array,
    out: Float64Array,
    runtime: Runtime,
    form: Parameters<typeof packed>[1],
  ): void {
    const own = packed(runtime, form);
    const norms = own.evaluate(X, rows, out, runtime.pool);
    if (form.precision === "f64") {
      checkNorms(norms, rows);
      return;
    }
    const limit = held?.normLimit ?? 0;
    const left: number[] = [];
    for (let k = 0; k < norms.length; k++) if (!(norms[k] <= limit)) left.push(k);
    if (left.length === 0) return;
    const redone = new Float64Array(left.length * outputs);
    const next =
      own.encoding === "floats" ? ({ precision: "f64", method } as const) : ({ precision, method: "floats" } as const);
    evaluate(X, new Int32Array(left.map((k) => rows[k])), redone, runtime, next);
    for (const [at, k] of left.entries()) out.set(redone.subarray(at * outputs, (at + 1) * outputs), k * outputs);
  }

  // The output of a bounded kernel is finite, and many classes have too many outputs to read them for nothing.
  const { values } = coefficients.weights;
  const mayOverflow = base.pairFunction.measure === "dot" || !(largestMagnitude(values) < 1e30);
  return {
    evaluate(X, runtime = DEFAULT_RUNTIME) {
      const out = allocate(X.rows * outputs, `A table of ${X.rows}×${outputs} decisions`);
      if (out.length > 0) evaluate(X, range(X.rows), out, runtime, { precision, method });
      return mayOverflow ? checkFinite(out, outputs) : out;
    },
  };
}

/** For any other kernel. `valuesOf` gives, row after row, the kernel between each row and every vector. */
export function tabulatedExpansion(
  valuesOf: (X: Matrix, runtime?: Runtime) => Float64Array,
  { weights, offsets }: Coefficients,
): Expansion {
  const { rows: outputs, cols: vectors, indptr, indices, values } = weights;
  return {
    evaluate(X, runtime) {
      const out = allocate(X.rows * outputs, `A table of ${X.rows}×${outputs} decisions`);
      const batchSize = Math.ceil(BATCH_VALUES / (vectors + 1));
      const all = range(X.rows);
      for (let first = 0; first < X.rows; first += batchSize) {
        const batch = X.selectRows(all.subarray(first, first + batchSize));
        const table = valuesOf(batch, runtime);
        for (let k = 0; k < batch.rows; k++) {
          for (let o = 0; o < outputs; o++) {
            let sum = 0;
            for (let at = indptr[o]; at < indptr[o + 1]; at++) sum += values[at] * table[k * vectors + indices[at]];
            out[(first + k) * outputs + o] = sum + offsets[o];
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
