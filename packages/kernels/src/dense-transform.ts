import { type Matrix, range } from "@svm/linalg";
import type { RowReader } from "./backends/device.js";
import type { ColumnTransform } from "./column-transform.js";
import { type BuiltInKernel, isStationary } from "./definitions.js";

const SAMPLE_ROWS = 256;
/** A row whose norm is this many times the median is left out of the mean. */
const FAR = 16;

/**
 * A column transform for a back end that holds every row dense. Zeros save it nothing, so where the kernel allows, the
 * origin moves on to the mean. Dot products are then small, and ‖x‖² + ‖y‖² − 2x·y keeps most of float32's digits.
 */
export class DenseTransform {
  readonly #transform: ColumnTransform;
  /** Of the transformed rows. */
  readonly #mean: Float64Array;

  constructor(transform: ColumnTransform, X: Matrix, kernel: BuiltInKernel) {
    this.#transform = transform;
    this.#mean = isStationary(kernel) ? sampledMean(transform, X) : new Float64Array(transform.origin.length);
  }

  get width(): number {
    return this.#mean.length;
  }

  isSame(other: DenseTransform): boolean {
    const [own, others] = [this.#origin(), other.#origin()];
    return own.length === others.length && own.every((value, column) => value === others[column]);
  }

  reader(X: Matrix): RowReader {
    const [transform, mean, { width }] = [this.#transform, this.#mean, this];
    const keepsColumns = X.cols === width && transform.index.columns[width - 1] === width - 1;
    const zeros = new Float64Array(width);
    return {
      count: X.rows,
      width,
      isSparse: "indptr" in X,
      read(first, count, out, stride): void {
        if (!("indptr" in X) && keepsColumns) {
          for (let k = 0; k < count; k++)
            subtract(X.data, (first + k) * width, transform.origin, mean, out, k * stride);
          return;
        }
        const rows = range(count).map((k) => first + k);
        const { indptr, indices, values } = transform.apply(X, rows);
        for (let k = 0; k < count; k++) {
          subtract(zeros, 0, zeros, mean, out, k * stride);
          for (let at = indptr[k]; at < indptr[k + 1]; at++)
            out[k * stride + indices[at]] = values[at] - (indices[at] < width ? mean[indices[at]] : 0);
        }
      },
    };
  }

  #origin(): Float64Array {
    return this.#transform.origin.map((value, column) => value + this.#mean[column]);
  }
}

function sampledMean(transform: ColumnTransform, X: Matrix): Float64Array {
  const count = Math.min(X.rows, SAMPLE_ROWS);
  const sample = range(count).map((k) => Math.floor((k * X.rows) / count));
  const { indptr, indices, values, norms } = transform.apply(X, sample);
  const limit = FAR * norms.slice().sort()[count >> 1];
  const near = range(count).filter((k) => norms[k] <= limit);
  const mean = new Float64Array(transform.origin.length);
  for (const k of near)
    for (let at = indptr[k]; at < indptr[k + 1]; at++) mean[indices[at]] += values[at] / near.length;
  return mean;
}

function subtract(
  data: Float64Array,
  from: number,
  origin: Float64Array,
  mean: Float64Array,
  out: Float32Array,
  to: number,
): void {
  for (let column = 0; column < origin.length; column++)
    out[to + column] = data[from + column] - origin[column] - mean[column];
}
