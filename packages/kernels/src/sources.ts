// Where a training set's kernel values come from: a built-in kernel, a combination of those, a table or a function.

import { type FloatArray, type Matrix, type Precision, range } from "@svm/linalg";
import type { KernelBackend, PackedRows, Runtime } from "./backends/backend.js";
import { ColumnTransform, checkNorms, type TransformedRows } from "./column-transform.js";
import { builtInParts, combineValues, type Kernel } from "./combined.js";
import { applyCurve, type BuiltInKernel, isStationary, pairFunctionOf } from "./definitions.js";

/** The kernel matrix of all the training rows, never held whole. */
export type KernelOperations = Pick<PackedRows, "block" | "product" | "heap">;

export type KernelSource = BuiltInSource | CombinedSource | EntrySource;

export interface SourceOptions {
  readonly runtime: Runtime<KernelBackend>;
  /** The precision in which the rows will most likely be used. */
  readonly precision: Precision;
  readonly method: "quickest" | "exact";
  /** See `KernelBackend.packRows`. */
  readonly spareBytes: number;
}

export class BuiltInSource {
  readonly kind = "built-in";
  readonly kernel: BuiltInKernel;
  readonly X: Matrix;
  readonly transform: ColumnTransform;
  /** The rows in the precision of the options. */
  readonly packed: PackedRows;
  readonly largestNorm: number;
  readonly #options: SourceOptions;
  #other: PackedRows | undefined;
  #rows: TransformedRows | undefined;

  constructor(kernel: BuiltInKernel, X: Matrix, options: SourceOptions, centre: boolean = isStationary(kernel)) {
    this.kernel = kernel;
    this.X = X;
    this.transform = new ColumnTransform(kernel, X, centre);
    this.#options = options;
    const all = range(X.rows);
    this.packed = this.#pack(all, options.precision, options.spareBytes);
    try {
      this.largestNorm = checkNorms(this.packed.norms, all);
    } catch (error) {
      this.release();
      throw error;
    }
  }

  /** The transformed rows in float64, for the few algorithms that read them directly. */
  get rows(): TransformedRows {
    this.#rows ??= this.transform.apply(this.X);
    return this.#rows;
  }

  /** Lends `use` the given rows in one precision. `places` are the numbers by which it must name them. */
  withRows<Result>(
    rows: Int32Array,
    precision: Precision,
    use: (held: KernelOperations, places: Int32Array) => Result,
  ): Result {
    const whole = precision === this.#options.precision ? this.packed : this.#other;
    if (whole) return use(whole, rows);
    const part = this.#pack(rows, precision, 0);
    try {
      return use(part, range(rows.length));
    } finally {
      part.release();
    }
  }

  operations(precision: Precision): KernelOperations {
    const options = this.#options;
    if (precision === options.precision) return this.packed;
    this.#other ??= this.#pack(range(this.X.rows), precision, options.spareBytes);
    return this.#other;
  }

  /** K(x, x) for each of the rows. */
  diagonal(rows: Int32Array): Float64Array {
    const result = new Float64Array(rows.length);
    if (isStationary(this.kernel)) return result.fill(1);
    const [pairFunction, { norms }] = [pairFunctionOf(this.kernel), this.packed];
    for (let k = 0; k < rows.length; k++) result[k] = applyCurve(pairFunction, norms[rows[k]]);
    return result;
  }

  release(): void {
    this.packed.release();
    this.#other?.release();
  }

  #pack(rows: Int32Array, precision: Precision, spareBytes: number): PackedRows {
    const { kernel, X, transform } = this;
    const { runtime, method } = this.#options;
    const request = { pairFunction: pairFunctionOf(kernel), transform, X, rows, precision, method, pool: runtime.pool };
    return runtime.kernels.packRows(request, spareBytes);
  }
}

/** Kernel values that are held at one time on their way into a block or a product. */
const BATCH_VALUES = 2 ** 20;

/** Blocks and products in float64, from a function that gives whole rows one after another. */
function byRows(valuesOf: (rows: Int32Array, columns: Int32Array) => Float64Array): KernelOperations {
  const forEachRow = (rows: Int32Array, columns: Int32Array, visit: (k: number, row: Float64Array) => void): void => {
    const height = Math.ceil(BATCH_VALUES / (columns.length + 1));
    for (let first = 0; first < rows.length; first += height) {
      const batch = rows.subarray(first, first + height);
      const values = valuesOf(batch, columns);
      for (let k = 0; k < batch.length; k++)
        visit(first + k, values.subarray(k * columns.length, (k + 1) * columns.length));
    }
  };
  return {
    block: (rows: Int32Array, columns: Int32Array, out: FloatArray, starts: Int32Array): void =>
      forEachRow(rows, columns, (k, row) => out.set(row, starts[k])),
    product: (rows, columns, weights, out): void =>
      forEachRow(rows, columns, (k, row) => {
        let sum = 0;
        for (let j = 0; j < row.length; j++) sum += weights[j] * row[j];
        out[k] = sum;
      }),
  };
}

export class CombinedSource {
  readonly kind = "combined";
  readonly kernel: Kernel;
  readonly parts: BuiltInSource[] = [];

  constructor(kernel: Kernel, X: Matrix, runtime: Runtime<KernelBackend>) {
    this.kernel = kernel;
    // Workers serve one WebAssembly memory at a time, so the first part has them.
    const alone = runtime.pool?.openLoop ? { ...runtime, pool: undefined } : runtime;
    const options = { precision: "f64", method: "exact", spareBytes: 0 } as const;
    try {
      for (const [k, part] of builtInParts(kernel).entries())
        this.parts.push(new BuiltInSource(part, X, { ...options, runtime: k > 0 ? alone : runtime }));
    } catch (error) {
      this.release();
      throw error;
    }
  }

  operations(): KernelOperations {
    return byRows((rows, columns) => {
      const starts = range(rows.length).map((k) => k * columns.length);
      return this.#combine((part) => {
        const values = new Float64Array(rows.length * columns.length);
        part.packed.block(rows, columns, values, starts);
        return values;
      });
    });
  }

  diagonal(rows: Int32Array): Float64Array {
    return this.#combine((part) => part.diagonal(rows));
  }

  release(): void {
    for (const part of this.parts) part.release();
  }

  #combine(valuesOf: (part: BuiltInSource) => Float64Array): Float64Array {
    let next = 0;
    return combineValues(this.kernel, () => valuesOf(this.parts[next++]));
  }
}

/** A table or a function, read one entry at a time. */
export class EntrySource {
  readonly kind = "entries";
  readonly at: (i: number, j: number) => number;

  constructor(at: (i: number, j: number) => number) {
    this.at = at;
  }

  operations(): KernelOperations {
    return byRows((rows, columns) => {
      const values = new Float64Array(rows.length * columns.length);
      let to = 0;
      for (const row of rows) for (const column of columns) values[to++] = this.at(row, column);
      return values;
    });
  }

  diagonal(rows: Int32Array): Float64Array {
    return Float64Array.from(rows, (row) => this.at(row, row));
  }

  release(): void {}
}
