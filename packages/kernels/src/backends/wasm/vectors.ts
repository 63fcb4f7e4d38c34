import { type Matrix, range } from "@svm/linalg";
import { bytesOf, type Program, type ThreadPool, WasmHeap } from "@svm/linalg/internal";
import type { Coefficients, Packed, PackedVectors, PackRequest } from "../backend.js";
import { plainVectors } from "../plain.js";
import { PairLoops, scratchBytes, type Weights } from "./loops.js";
import {
  allocateTable,
  BATCH_VALUES,
  fillTable,
  formatsFor,
  type RowFormat,
  type RowTable,
  sizesOf,
  tableBytes,
  writeRows,
} from "./row-table.js";

type Request = PackRequest & { readonly program: Program };

/** A model's vectors in WebAssembly memory, with room for a batch of rows that have up to `longestRow` values. */
interface Loaded {
  readonly heap: WasmHeap;
  readonly format: RowFormat;
  readonly norms: Float64Array;
  readonly loops: PairLoops;
  readonly vectors: RowTable;
  readonly batch: RowTable;
  readonly weights: Weights & { readonly offsets: Float64Array; readonly totals: Float64Array };
  readonly longestRow: number;
  readonly threads: number;
}

/** A model's memory, until it is given up. */
interface Slot {
  loaded: Loaded | undefined;
}

/** An engine gives few WebAssembly memories, so only this many models keep theirs. The others pack again when used. */
const MOST_LOADED = 8;
/** In the order of their last use. */
let slots: WeakRef<Slot>[] = [];

function unload(slot: Slot | undefined): void {
  slot?.loaded?.heap.release();
  if (slot) slot.loaded = undefined;
}

function markUsed(slot: Slot): void {
  if (slots.at(-1)?.deref() === slot) return;
  slots = [...slots.filter((other) => other.deref()?.loaded && other.deref() !== slot), new WeakRef(slot)];
  if (slots.length > MOST_LOADED) unload(slots.shift()?.deref());
}

function load(request: Request, { weights, offsets }: Coefficients, longestInput: number): Loaded | undefined {
  const { transform, X, rows, precision, pool } = request;
  const { total, longest } = transform.sizeBound(X, rows);
  const longestRow = Math.min(2 * Math.max(longest, longestInput), transform.origin.length + 1);
  const outputs = weights.rows;
  const threads = pool?.threads ?? 1;
  const batchRows =
    32 * Math.ceil(Math.max(BATCH_VALUES / (longestRow + outputs) / 32, outputs < 2 ** 16 ? 4 * threads : 1));
  const layout = {
    indptr: ["i32", outputs + 1],
    indices: ["i32", weights.values.length],
    values: [precision, weights.values.length],
    offsets: ["f64", outputs],
    totals: ["f64", batchRows * outputs],
  } as const;
  const tableRows = outputs > 1 || weights.values.length < rows.length ? rows.length : 0;
  for (const format of formatsFor(request)) {
    const own = { precision, rows: rows.length, listLength: rows.length, ...sizesOf(format, rows.length, total) };
    const other = {
      precision,
      rows: batchRows,
      listLength: batchRows,
      ...sizesOf(format, batchRows, batchRows * longestRow),
    };
    const scratch = { format, precision, longestRow, tableRows, threads };
    const heap = WasmHeap.open(
      tableBytes(own) + tableBytes(other) + scratchBytes(scratch) + bytesOf(layout),
      threads > 1,
      true,
    );
    if (!heap) return undefined;
    const vectors = allocateTable(heap, own);
    const norms = fillTable(vectors, format, request, total);
    if (!norms) {
      heap.release();
      continue;
    }
    const batch = allocateTable(heap, other);
    vectors.list.set(range(rows.length));
    batch.list.set(range(batchRows));
    const { arrays } = heap.allocate(layout);
    for (const name of ["indptr", "indices", "values"] as const) arrays[name].set(weights[name]);
    arrays.offsets.set(offsets);
    const loops = new PairLoops(heap, scratch, request.program);
    loops.rowLength = rows.length && vectors.indptr[rows.length] / rows.length;
    return { heap, format, norms, loops, vectors, batch, weights: arrays, longestRow, threads };
  }
  return undefined;
}

class WasmVectors implements PackedVectors {
  readonly backend = "wasm";
  readonly encoding: Packed["encoding"];
  readonly isDense: boolean;
  readonly norms: Float64Array;
  readonly #request: Request;
  readonly #coefficients: Coefficients;
  readonly #slot: Slot;

  constructor(request: Request, coefficients: Coefficients, loaded: Loaded) {
    this.encoding = loaded.format.encoding.name;
    this.isDense = loaded.format.isDense;
    this.norms = loaded.norms;
    this.#request = request;
    this.#coefficients = coefficients;
    this.#slot = { loaded };
    markUsed(this.#slot);
  }

  evaluate(X: Matrix, rows: Int32Array, out: Float64Array, pool: ThreadPool | undefined): Float64Array {
    const { transform } = this.#request;
    const loaded = this.#loadedFor(transform.sizeBound(X, rows).longest, pool);
    if (!loaded) return plainVectors.packVectors(this.#request, this.#coefficients).evaluate(X, rows, out, pool);
    const { heap, format, loops, vectors, batch, weights } = loaded;
    const outputs = weights.offsets.length;
    const norms = new Float64Array(rows.length);
    try {
      for (let first = 0; first < rows.length; first += batch.list.length) {
        const input = transform.apply(X, rows.subarray(first, first + batch.list.length));
        const encoded = format.encoding.encode(input);
        const count = input.norms.length;
        writeRows(batch, format, 0, encoded);
        const streamed = { table: vectors, count: vectors.list.length };
        loops.sums(streamed, { table: batch, count }, weights, weights.offsets, weights.totals, pool);
        out.set(weights.totals.subarray(0, count * outputs), first * outputs);
        norms.set(input.norms, first);
        for (const k of encoded.misfits) norms[first + k] = Infinity;
      }
    } finally {
      heap.releaseWorkers();
    }
    return norms;
  }

  #loadedFor(longestRow: number, pool: ThreadPool | undefined): Loaded | undefined {
    markUsed(this.#slot);
    const { loaded } = this.#slot;
    if (loaded && loaded.longestRow >= longestRow && loaded.threads >= (pool?.threads ?? 1)) return loaded;
    unload(this.#slot);
    this.#slot.loaded = load({ ...this.#request, pool }, this.#coefficients, longestRow);
    return this.#slot.loaded;
  }
}

/** None if the engine refuses the memory. */
export function packVectors(request: Request, coefficients: Coefficients): PackedVectors | undefined {
  const loaded = load(request, coefficients, 0);
  return loaded && new WasmVectors(request, coefficients, loaded);
}
