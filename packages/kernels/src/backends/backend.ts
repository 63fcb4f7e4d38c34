// What a back end does for a kernel: whole blocks and products, over rows that it holds in a layout of its own.
// The bits of a result depend neither on the number of threads, nor on which other rows are in the same call.

import type { CsrMatrix, FloatArray, Matrix, Precision } from "@svm/linalg";
import type { ThreadPool, WasmHeap } from "@svm/linalg/internal";
import type { ColumnTransform } from "../column-transform.js";
import type { PairFunction } from "../definitions.js";

/** What does the arithmetic: machine code, WebAssembly, or TypeScript alone. */
export type BackendName = "native" | "wasm" | "plain";

export interface PackRequest {
  readonly pairFunction: PairFunction;
  readonly transform: ColumnTransform;
  readonly X: Matrix;
  /** The rows of `X` to hold. */
  readonly rows: Int32Array;
  readonly precision: Precision;
  /**
   * The shortcuts allowed. "quickest" is any that the rows permit, and "floats" all but a special encoding of the values.
   * With "exact", a distance between near rows keeps its digits, and the matrix of one set is symmetric to the last bit.
   */
  readonly method: "quickest" | "floats" | "exact";
  readonly pool: ThreadPool | undefined;
}

export interface Packed {
  /** The back end that holds the rows. WebAssembly hands them to "plain" when it is refused memory. */
  readonly backend: BackendName;
  readonly encoding: "floats" | "int16" | "factors";
  readonly isDense: boolean;
  /** Of the transformed rows: ‖x‖₁ for the Manhattan distance, else ‖x‖². */
  readonly norms: Float64Array;
}

/** Training rows. Lists name them by their place in the request, may repeat them, and are at most twice as long. */
export interface PackedRows extends Packed {
  /** Where the rows lie in WebAssembly memory. A block that is written there needs no copy. */
  readonly heap?: WasmHeap;
  /** out[starts[i] + j] = K(rows[i], columns[j]). `out` has the rows' precision. */
  block(rows: Int32Array, columns: Int32Array, out: FloatArray, starts: Int32Array): void;
  /** out[i] = Σⱼ weights[j] · K(rows[i], columns[j]), with no kernel value stored. */
  product(rows: Int32Array, columns: Int32Array, weights: Float64Array, out: Float64Array): void;
  release(): void;
}

/** Functions fₒ(x) = offsets[o] + Σᵢ weights[o, i] · K(vectorᵢ, x). In each row of `weights`, the columns rise. */
export interface Coefficients {
  readonly weights: CsrMatrix;
  readonly offsets: Float64Array;
}

/** A model's vectors and coefficients. They stay packed between calls, and are freed with this object. */
export interface PackedVectors extends Packed {
  /**
   * out[k × outputs + o] = fₒ(row `rows[k]` of X). Returns the rows' norms. A row that the encoding cannot hold gets an
   * infinite norm, and outputs that mean nothing.
   */
  evaluate(X: Matrix, rows: Int32Array, out: Float64Array, pool: ThreadPool | undefined): Float64Array;
}

export interface RowShape {
  readonly width: number;
  /** The mean number of values in a row that are not zero. */
  readonly rowLength: number;
}

/** Functions fₒ(x) = intercepts[o] + Σⱼ weights[j × outputs + o] · xⱼ, where a column from `width` on counts for nothing. */
export interface Hyperplanes {
  readonly width: number;
  /** After the last column's weights come zeros: those of one more column, and 32 for the loops to read past the end. */
  readonly weights: Float64Array;
  readonly intercepts: Float64Array;
}

/** The part of a back end that prediction needs. An app that only predicts bundles no more. */
export interface VectorBackend {
  readonly name: BackendName;
  packVectors(request: PackRequest, coefficients: Coefficients): PackedVectors;
  /** out[r × outputs + o] = fₒ(row r). `X` need not have been checked: this tells whether its indices are in order, and every output finite. */
  decideLinear?(X: Matrix, planes: Hyperplanes, out: Float64Array, pool: ThreadPool | undefined): boolean;
}

/** For each column, over its values other than 0 in the rows that have weight. */
export interface ColumnTotals {
  /** Σ weight × value, and Σ weight. */
  readonly sums: Float64Array;
  readonly present: Float64Array;
  readonly least: Float64Array;
  readonly most: Float64Array;
}

export interface KernelBackend extends VectorBackend {
  /** Takes the rows of `X` into `totals`, in their order. */
  addColumnTotals?(X: Matrix, weights: Float64Array, totals: ColumnTotals): void;
  /** About how many nanoseconds one kernel value takes on one thread. Plans are made from it. */
  valueCost(shape: RowShape, precision: Precision): number;
  /** `spareBytes` is room that the caller would like in `heap`. */
  packRows(request: PackRequest, spareBytes: number): PackedRows;
}

/** Where a computation runs. With no pool it has the calling thread alone. */
export interface Runtime<Kernels extends VectorBackend = VectorBackend> {
  readonly kernels: Kernels;
  readonly pool: ThreadPool | undefined;
}

/** Gives the runtime for a computation, which says whether it is long enough to start worker threads for. */
export type RuntimeSource<Kernels extends VectorBackend = VectorBackend> = (
  isWorthWorkers: boolean,
) => Runtime<Kernels>;
