import { type KernelMatrix, type KernelSource, openKernelMatrix, type RowReader } from "@svm/kernels/internal";
import type { FloatArray, Precision } from "@svm/linalg";
import type { PreparedKernel } from "./kernel.js";

/** The key under which a search hands its shelf to a fit, among the options. */
export const SHELF: unique symbol = Symbol("shelf");

/** Each open matrix is a WebAssembly memory, of which an engine gives few. */
const MOST_MATRICES = 48;

/** Kernel work that is kept between fits that differ only in C: the prepared rows, and each machine's matrix. */
export class KernelShelf {
  #prepared: PreparedKernel | undefined;
  readonly #matrices = new Map<string, ShelvedMatrix>();
  #bytes = 0;

  prepared(prepare: () => PreparedKernel): PreparedKernel {
    this.#prepared ??= prepare();
    return this.#prepared;
  }

  /** Like `openKernelMatrix`, with `machine` to tell the sets of members apart. None if there is no room. */
  open(
    machine: number,
    source: KernelSource,
    members: Int32Array,
    options: Parameters<typeof openKernelMatrix>[2],
  ): ShelvedMatrix | undefined {
    const key = `${machine} ${options.precision}`;
    const hasRoom = this.#matrices.size < MOST_MATRICES && this.#bytes < options.memoryMb * 2 ** 20;
    if (!this.#matrices.has(key) && hasRoom) {
      this.#matrices.set(key, new ShelvedMatrix(openKernelMatrix(source, members, options)));
      this.#bytes += (options.precision === "f32" ? 4 : 8) * members.length ** 2;
    }
    return this.#matrices.get(key);
  }

  release(): void {
    for (const { matrix } of this.#matrices.values()) matrix.release();
    this.#matrices.clear();
  }
}

/** Keeps its cached columns, and the last solution's product. The next fit's first gradient is a multiple of that. */
class ShelvedMatrix implements KernelMatrix {
  readonly matrix: KernelMatrix;
  readonly size: number;
  readonly precision: Precision;
  readonly workingSetSize: number;
  #last: { readonly coef: Float64Array; readonly products: Float64Array } | undefined;

  constructor(matrix: KernelMatrix) {
    this.matrix = matrix;
    this.size = matrix.size;
    this.precision = matrix.precision;
    this.workingSetSize = matrix.workingSetSize;
  }

  /** `products` is the matrix times `coef`. */
  remember(coef: Float64Array, products: Float64Array): void {
    this.#last = { coef, products };
  }

  block(set: Int32Array, out: Float64Array): void {
    this.matrix.block(set, out);
  }

  rowsOf(set: Int32Array, diagonal: FloatArray): RowReader {
    return this.matrix.rowsOf(set, diagonal);
  }

  addProduct(rows: Int32Array, set: Int32Array, factors: Float64Array, target: Float64Array): void {
    const last = this.#last;
    this.#last = undefined;
    const ratio = last ? factors[0] / last.coef[set[0]] : NaN;
    const isMultiple =
      last?.coef.filter((value) => value !== 0).length === set.length &&
      set.every((row, k) => Math.abs(factors[k] - ratio * last.coef[row]) <= 8 * Number.EPSILON * Math.abs(factors[k]));
    if (isMultiple) for (const row of rows) target[row] += ratio * last.products[row];
    else this.matrix.addProduct(rows, set, factors, target);
  }

  /** The shelf releases it. */
  release(): void {}
}
