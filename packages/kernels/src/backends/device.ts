// What a back end with memory of its own does for a kernel. It computes in float32, and answers later.
// `Solver` is what else it offers for the same matrix, which this package need not know.

import type { CsrMatrix } from "@svm/linalg";
import type { PairFunction } from "../definitions.js";

/** Transformed rows, which are made dense as they are read. */
export interface RowReader {
  readonly count: number;
  readonly width: number;
  readonly isSparse: boolean;
  /**
   * Writes rows from `first` on into `out`, which is all zeros, `stride` apart. After a row's `width` values comes the
   * norm of the columns that the transform has never seen.
   */
  read(first: number, count: number, out: Float32Array, stride: number): void;
}

/** Every promise rejects if the device fails or is closed, or the signal is aborted. Nothing is written after that. */
export interface Device<Solver = unknown> {
  upload(rows: RowReader, signal: AbortSignal | undefined): Promise<DeviceRows<Solver>>;
}

export interface DeviceRows<Solver = unknown> {
  /** ‖x‖² of each row, which is infinite past float32's range. */
  readonly norms: Float32Array;
  openKernel(pairFunction: PairFunction, signal: AbortSignal | undefined): Promise<DeviceKernel & Solver>;
  release(): void;
}

/** `block` and `product` are those of `PackedRows`. One call must end before the next begins. */
export interface DeviceKernel {
  /** The most variables in a working set. Only very wide rows make it small. */
  readonly largestSet: number;
  block(rows: Int32Array, columns: Int32Array, out: Float32Array, starts: Int32Array): Promise<void>;
  product(rows: Int32Array, columns: Int32Array, weights: Float64Array, out: Float64Array): Promise<void>;
  /** out[k × outputs + o] = Σⱼ weights[o, j] · K(row `rows[k]` of `input`, columns[j]) */
  evaluate(
    input: DeviceRows,
    rows: Int32Array,
    columns: Int32Array,
    weights: CsrMatrix,
    out: Float64Array,
  ): Promise<void>;
  release(): void;
}
