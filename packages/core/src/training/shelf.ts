import { type KernelMatrix, type KernelSource, openKernelMatrix } from "@svm/kernels/internal";
import type { PreparedKernel } from "./kernel.js";

/** The key under which a search hands its shelf to a fit, among the options. */
export const SHELF: unique symbol = Symbol("shelf");

/** Each open matrix is a WebAssembly memory, of which an engine gives few. */
const MOST_MATRICES = 48;

/** Kernel work that is kept between fits that differ only in C: the prepared rows, and each machine's cached columns. */
export class KernelShelf {
  #prepared: PreparedKernel | undefined;
  readonly #matrices = new Map<string, KernelMatrix>();
  #bytes = 0;

  prepared(prepare: () => PreparedKernel): PreparedKernel {
    this.#prepared ??= prepare();
    return this.#prepared;
  }

  /** Like `openKernelMatrix`. `machine` tells the sets of members apart. */
  open(
    machine: number,
    source: KernelSource,
    members: Int32Array,
    options: Parameters<typeof openKernelMatrix>[2],
  ): KernelMatrix {
    const key = `${machine} ${options.precision}`;
    const matrix = this.#matrices.get(key) ?? openKernelMatrix(source, members, options);
    if (!this.#matrices.has(key)) {
      // A matrix holds on to the pool's workers until it is released.
      if (options.pool || this.#matrices.size >= MOST_MATRICES || this.#bytes >= options.memoryMb * 2 ** 20)
        return matrix;
      this.#matrices.set(key, matrix);
      this.#bytes += (options.precision === "f32" ? 4 : 8) * members.length ** 2;
    }
    const { size, workingSetSize } = matrix;
    return {
      size,
      workingSetSize,
      block: matrix.block.bind(matrix),
      addProduct: matrix.addProduct.bind(matrix),
      release() {},
    };
  }

  release(): void {
    for (const matrix of this.#matrices.values()) matrix.release();
    this.#matrices.clear();
  }
}
