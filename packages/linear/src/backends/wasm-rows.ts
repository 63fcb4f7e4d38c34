// A design's rows in WebAssembly memory, with room for one solver's arrays above them.

import { type ArraysOf, bytesOf, type Layout, type LoopFunctions, WasmHeap } from "@svm/linalg/internal";
import { PROGRAM } from "../generated/wasm.js";
import type { StoredRows } from "../rows.js";

/** The engine optimises a loop only between calls. */
export const ROWS_PER_CALL = 512;

/** Larger data is not copied, and runs in TypeScript. */
const MAX_COPIED_VALUES = 2 ** 26;
/** What a solver may allocate: arrays of one number for each row, for each column, and some small ones. */
const [ROW_ARRAYS, COLUMN_ARRAYS, SPARE_BYTES] = [9, 2, 2 ** 13];

/** Arrays and numbers that a compiled loop reaches through one block of memory: the numbers, then each array's address. */
export interface LoopState<Arrays> {
  readonly address: number;
  readonly scalars: Float64Array;
  readonly arrays: Arrays;
  release(): void;
}

function layoutOf({ rows, width, values, indptr, indices }: StoredRows) {
  return {
    header: ["i32", 4],
    indptr: ["i32", indptr?.length ?? 0],
    indices: ["i32", indices?.length ?? 0],
    values: ["f64", Math.max(values.length, indptr ? 0 : rows * width)],
    listed: ["i32", rows],
    byRow: ["f64", rows],
    vector: ["f64", width],
  } as const;
}

export class WasmRows {
  readonly functions: LoopFunctions;
  /** Of assembly/rows.ts's `Rows`. */
  readonly address: number;
  readonly #heap: WasmHeap;
  readonly #arrays: ArraysOf<ReturnType<typeof layoutOf>>;

  private constructor(heap: WasmHeap, stored: StoredRows) {
    const { arrays } = heap.allocate(layoutOf(stored));
    arrays.values.set(stored.values);
    arrays.indptr.set(stored.indptr ?? []);
    arrays.indices.set(stored.indices ?? []);
    const starts = stored.indptr ? arrays.indptr.byteOffset : 0;
    arrays.header.set([starts, arrays.indices.byteOffset, arrays.values.byteOffset, stored.width]);
    this.#heap = heap;
    this.#arrays = arrays;
    this.address = arrays.header.byteOffset;
    this.functions = heap.functionsOf(PROGRAM);
  }

  /** `undefined` without WebAssembly, or for very large data. */
  static open(stored: StoredRows): WasmRows | undefined {
    if (stored.values.length > MAX_COPIED_VALUES) return undefined;
    const room = 8 * (ROW_ARRAYS * stored.rows + COLUMN_ARRAYS * stored.width) + SPARE_BYTES;
    const heap = WasmHeap.open(bytesOf(layoutOf(stored)) + room, false);
    return heap && new WasmRows(heap, stored);
  }

  allocate<const L extends Layout>(scalarCount: number, layout: L): LoopState<ArraysOf<L>> {
    const block = this.#heap.allocate({ state: ["f64", scalarCount + Object.keys(layout).length] });
    const { arrays, release } = this.#heap.allocate(layout);
    const { state } = block.arrays;
    const addresses = Object.values<ArrayBufferView>(arrays).map(({ byteOffset }) => byteOffset);
    new Uint32Array(state.buffer, state.byteOffset + 8 * scalarCount, addresses.length).set(addresses);
    return {
      address: state.byteOffset,
      scalars: state.subarray(0, scalarCount),
      arrays,
      release(): void {
        release();
        block.release();
      },
    };
  }

  multiply(listed: Int32Array, v: Float64Array, shift: number, out: Float64Array): void {
    this.#run("multiplyRows", listed, v);
    const { byRow } = this.#arrays;
    for (let k = 0; k < listed.length; k++) out[k] = byRow[k] + shift;
  }

  addRows(listed: Int32Array, factors: Float64Array, v: Float64Array): void {
    this.#arrays.byRow.set(factors.subarray(0, listed.length));
    this.#run("addRows", listed, v);
    v.set(this.#arrays.vector);
  }

  release(): void {
    this.#heap.release();
  }

  #run(name: string, rows: Int32Array, v: Float64Array): void {
    const { listed, vector, byRow } = this.#arrays;
    listed.set(rows);
    vector.set(v);
    for (let start = 0; start < rows.length; start += ROWS_PER_CALL) {
      const end = Math.min(start + ROWS_PER_CALL, rows.length);
      this.functions[name](this.address, listed.byteOffset, vector.byteOffset, byRow.byteOffset, start, end);
    }
  }
}
