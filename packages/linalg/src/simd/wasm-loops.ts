// Passes typed arrays to the WebAssembly loops as addresses. assembly/job.ts is the other side.

import { PAIR_PROGRAM } from "../generated/wasm.js";
import type { Crew } from "./crew.js";
import type { FloatArray, PairLoops, Pairs, RowList, ScratchShape, SparseRows } from "./loops.js";
import type { RangeLoop, WasmExports } from "./module.js";
import { plainLoops } from "./plain-loops.js";
import type { Layout, Workspace } from "./workspace.js";

const LINE = 128;
const LANES = 32;
const TILE_ROWS = 64;
const MEASURES = ["dot", "squaredDistance", "manhattan", "wholeDot", "product"];
const CURVES = ["power", "tanh", "exp", "expOfRoot", "gaussian", "none"];

/** The scratch array starts with the job, its three lists of rows following it. Then comes each thread's part. */
const [STREAMED_AT, PACKED_AT, WEIGHTS_AT, JOB_BYTES] = [64, 96, 128, 256];

const [OUT_WORD, BY_ROWS_WORD, COUNT_WORD] = [9, 15, 5];

/** Work is counted in stored values times packed rows. A pair's curve and sum cost about as much as this many values. */
const PAIR_OVERHEAD = 12;
/** About 0.1 ms: less is not worth sharing. */
const SHARED_WORK = 5e5;
/** About 10 ms. The engine optimises a loop only between calls, and a chunk must end well within a crew's patience. */
const CHUNK_WORK = 5e7;

/** One thread's part: the addresses, then slots, panel, laneNorms, tile, totals and cursors. */
function partSizes({ cols, longestRow, outputs }: ScratchShape): number[] {
  const panelLines = Math.min(cols, LANES * longestRow) + 1;
  const sizes = [LINE, 4 * cols, LINE * panelLines, LINE, LINE * TILE_ROWS, 8 * LANES * outputs, 4 * outputs];
  return sizes.map((size) => Math.ceil(size / LINE) * LINE);
}

export function scratchBytes(shape: ScratchShape): number {
  return JOB_BYTES + shape.threads * partSizes(shape).reduce((total, size) => total + size);
}

/** The values that standing panels take. */
export function panelValues(rows: number, cols: number): number {
  return Math.ceil(rows / LANES) * LANES * (cols + 1);
}

function addresses({ indptr, indices, values, norms, list }: SparseRows & Partial<RowList>): number[] {
  const count = list?.length ?? indptr.length - 1;
  return [
    indptr.byteOffset,
    indices.byteOffset,
    values.byteOffset,
    norms?.byteOffset ?? 0,
    list?.byteOffset ?? 0,
    count,
  ];
}

class WasmLoops implements PairLoops {
  readonly hasLanes = true;
  readonly #wasm: WasmExports;
  readonly #crew: Crew | undefined;
  #job: Uint32Array | undefined;

  constructor(wasm: WasmExports, crew: Crew | undefined) {
    this.#wasm = wasm;
    this.#crew = crew;
  }

  preparePairs({ pairFunction, streamed, packed, panels, scratch, shape }: Pairs): void {
    const { buffer, byteOffset: job } = scratch.fill(0);
    const { scale, offset, degree, measure, curve } = pairFunction;
    const words = new Uint32Array(buffer, job, scratch.length / 4);
    new Float64Array(buffer, job, 2).set([scale, offset]);
    const kinds = [degree, MEASURES.indexOf(measure), CURVES.indexOf(curve)];
    const layouts = [panels?.byteOffset ?? 0, LINE * (shape.cols + 1), shape.cols];
    words.set([...kinds, job + STREAMED_AT, job + PACKED_AT, 0, 0, job + WEIGHTS_AT, ...layouts], 4);
    words.set(addresses(streamed), STREAMED_AT / 4);
    words.set(addresses(packed), PACKED_AT / 4);
    const sizes = partSizes(shape);
    for (let seat = 0, at = JOB_BYTES; seat < shape.threads; seat++) {
      const [header, slots, panel] = [at / 4, (at + sizes[0]) / 4, at + sizes[0] + sizes[1]];
      for (let part = 0; part < sizes.length; at += sizes[part++]) if (part > 0) words[header + part - 1] = job + at;
      if (measure === "product") new Float32Array(buffer, job + panel, sizes[2] / 4).fill(1);
      for (let column = 0; panels && column < shape.cols; column++) words[slots + column] = LINE * (column + 1);
    }
    if (!panels) return;
    panels.fill(measure === "product" ? 1 : 0);
    this.#wasm.packAll(job, job + JOB_BYTES, panels.BYTES_PER_ELEMENT);
  }

  pairValues(pairs: Pairs, by: "rows" | "columns", places: Int32Array, out: FloatArray): void {
    this.#writeCall(pairs, out, places.byteOffset)[BY_ROWS_WORD] = +(by === "rows");
    const loop = out instanceof Float32Array ? "pairValues32" : "pairValues64";
    if (by === "rows") this.#run(pairs, loop);
    // Every chunk packs all the panels again, so chunks are few.
    else this.#run(pairs, loop, pairs.streamed.list.length, 2);
  }

  pairSums(pairs: Pairs, weights: SparseRows, out: Float64Array): void {
    this.#writeCall(pairs, out, 0).set(addresses(weights), WEIGHTS_AT / 4);
    this.#run(pairs, weights.values instanceof Float32Array ? "pairSums32" : "pairSums64");
  }

  #writeCall({ streamed, packed, scratch }: Pairs, out: FloatArray, places: number): Uint32Array {
    this.#job ??= new Uint32Array(scratch.buffer, scratch.byteOffset, JOB_BYTES / 4);
    const words = this.#job;
    words[OUT_WORD] = out.byteOffset;
    words[OUT_WORD + 1] = places;
    words[STREAMED_AT / 4 + COUNT_WORD] = streamed.list.length;
    words[PACKED_AT / 4 + COUNT_WORD] = packed.list.length;
    return words;
  }

  /** Runs a loop over `rows` in chunks, of which each thread gets up to `share`. */
  #run(
    { streamed, packed, scratch, shape }: Pairs,
    loop: RangeLoop,
    rows: number = packed.list.length,
    share: number = 32,
  ): void {
    const rowLength = streamed.indices.length / Math.max(streamed.indptr.length - 1, 1) + PAIR_OVERHEAD;
    const work = rowLength * streamed.list.length * Math.max(packed.list.length, LANES);
    const shared = this.#crew !== undefined && work >= SHARED_WORK && rows > LANES;
    const chunks = Math.max(shared ? Math.min((4 * work) / SHARED_WORK, share * shape.threads) : 1, work / CHUNK_WORK);
    const chunk = Math.max(Math.ceil(rows / chunks / LANES), 1) * LANES;
    const job = scratch.byteOffset;
    const first = job + JOB_BYTES;
    const scratchStride = (scratch.length - JOB_BYTES) / shape.threads;
    if (shared && this.#crew?.run(this.#wasm, { loop, job, scratch: first, scratchStride, rows, chunk })) return;
    for (let start = 0; start < rows; start += chunk)
      this.#wasm[loop](job, first, start, Math.min(start + chunk, rows));
  }
}

export function pairLoops({ exportsOf, crew }: Pick<Workspace<Layout>, "exportsOf" | "crew">): PairLoops {
  const wasm = exportsOf(PAIR_PROGRAM);
  return wasm ? new WasmLoops(wasm, crew) : plainLoops;
}
