// Passes typed arrays to the WebAssembly loops as addresses. assembly/job.ts is the other side.

import type { Crew } from "./crew.js";
import type { FloatArray, GainSearch, Loops, Pairs, RowList, ScratchShape, SparseRows } from "./loops.js";
import type { RangeLoop, WasmExports } from "./module.js";

const LINE = 128;
const LANES = 32;
const TILE_ROWS = 64;
const MEASURES = ["dot", "squaredDistance", "manhattan"];
const CURVES = ["power", "tanh", "exp", "expOfRoot"];

/** The scratch array starts with the job, its three lists of rows following it. Then comes each thread's part. */
const [STREAMED_AT, PACKED_AT, WEIGHTS_AT, JOB_BYTES] = [64, 96, 128, 256];

/** Work is counted in stored values times packed rows. A pair's curve and sum cost about as much as this many values. */
const PAIR_OVERHEAD = 12;
/** About 0.1 ms: less is not worth sharing. */
const SHARED_WORK = 2e6;
/** About 20 ms. The engine optimises a loop only between calls, and a chunk must end well within a crew's patience. */
const CHUNK_WORK = 4e8;

/** One thread's part: the addresses, then slots, panel, laneNorms, tile (with a spare line), totals and cursors. */
function partSizes({ cols, longestRow, outputs }: ScratchShape): number[] {
  const panelLines = Math.min(cols, LANES * longestRow) + 1;
  const sizes = [LINE, 4 * cols, LINE * panelLines, LINE, LINE * (TILE_ROWS + 1), 8 * LANES * outputs, 4 * outputs];
  return sizes.map((size) => Math.ceil(size / LINE) * LINE);
}

export function scratchBytes(shape: ScratchShape): number {
  return JOB_BYTES + shape.threads * partSizes(shape).reduce((total, size) => total + size);
}

function addresses({ indptr, indices, values, norms, list }: RowList): number[] {
  return [indptr.byteOffset, indices.byteOffset, values.byteOffset, norms.byteOffset, list.byteOffset, list.length];
}

export class WasmLoops implements Loops {
  readonly #wasm: WasmExports;
  readonly #crew: Crew | undefined;

  constructor(wasm: WasmExports, crew: Crew | undefined) {
    this.#wasm = wasm;
    this.#crew = crew;
  }

  pairColumns(pairs: Pairs, places: Int32Array, out: FloatArray): void {
    this.#writeJob(pairs, out.byteOffset, places.byteOffset, []);
    // Every chunk packs all the panels again, so chunks are few.
    const rows = pairs.streamed.list.length;
    const chunk = Math.max(Math.ceil(rows / (2 * pairs.shape.threads)), 2 * TILE_ROWS);
    this.#run(pairs, out instanceof Float32Array ? "pairColumns32" : "pairColumns64", rows, chunk);
  }

  pairSums(pairs: Pairs, { indptr, indices, values }: SparseRows, out: Float64Array): void {
    this.#writeJob(pairs, out.byteOffset, 0, [
      indptr.byteOffset,
      indices.byteOffset,
      values.byteOffset,
      0,
      0,
      indptr.length - 1,
    ]);
    const rows = pairs.packed.list.length;
    const chunk = Math.ceil(rows / (32 * pairs.shape.threads));
    this.#run(pairs, values instanceof Float32Array ? "pairSums32" : "pairSums64", rows, chunk);
  }

  #writeJob(
    { pairFunction, streamed, packed, scratch, shape }: Pairs,
    out: number,
    places: number,
    weights: number[],
  ): void {
    const { buffer, byteOffset: job } = scratch;
    const { scale, offset, degree, measure, curve } = pairFunction;
    const words = new Uint32Array(buffer, job, scratch.length / 4);
    new Float64Array(buffer, job, 2).set([scale, offset]);
    const kinds = [degree, MEASURES.indexOf(measure), CURVES.indexOf(curve)];
    words.set([...kinds, job + STREAMED_AT, job + PACKED_AT, out, places, job + WEIGHTS_AT], 4);
    words.set(addresses(streamed), STREAMED_AT / 4);
    words.set(addresses(packed), PACKED_AT / 4);
    words.set(weights, WEIGHTS_AT / 4);
    const sizes = partSizes(shape);
    for (let seat = 0, at = JOB_BYTES; seat < shape.threads; seat++) {
      const header = at / 4;
      for (let part = 0; part < sizes.length; at += sizes[part++]) if (part > 0) words[header + part - 1] = job + at;
    }
  }

  #run({ streamed, packed, scratch, shape }: Pairs, loop: RangeLoop, rows: number, longestChunk: number): void {
    const rowLength = streamed.indices.length / Math.max(streamed.norms.length, 1) + PAIR_OVERHEAD;
    const work = rowLength * streamed.list.length * Math.max(packed.list.length, LANES);
    const shared = this.#crew !== undefined && work >= SHARED_WORK && rows > LANES;
    const wanted = Math.min(shared ? longestChunk : rows, (rows * CHUNK_WORK) / Math.max(work, 1));
    const chunk = Math.max(Math.ceil(wanted / LANES), 1) * LANES;
    const job = scratch.byteOffset;
    const first = job + JOB_BYTES;
    const scratchStride = (scratch.length - JOB_BYTES) / shape.threads;
    if (shared && this.#crew?.run(this.#wasm, { loop, job, scratch: first, scratchStride, rows, chunk })) return;
    for (let start = 0; start < rows; start += chunk)
      this.#wasm[loop](job, first, start, Math.min(start + chunk, rows));
  }

  addScaled(target: Float64Array, source: FloatArray, from: number, factor: number): void {
    const loop = source instanceof Float32Array ? this.#wasm.addScaled32 : this.#wasm.addScaled64;
    loop(target.byteOffset, source.byteOffset + from * source.BYTES_PER_ELEMENT, factor, target.length);
  }

  addDifference(
    target: Float64Array,
    source: Float64Array,
    plus: number,
    minus: number,
    factor: number,
    length: number,
  ): void {
    const base = source.byteOffset;
    this.#wasm.addDifference(target.byteOffset, base + 8 * plus, base + 8 * minus, factor, length);
  }

  argMinSum(a: Float64Array, b: Float64Array, start: number, end: number): number {
    return this.#wasm.argMinSum(a.byteOffset, b.byteOffset, start, end);
  }

  argMaxGain(
    { slopes, bars, diagonal, matrix, floor }: GainSearch,
    pivot: number,
    row: number,
    start: number,
    end: number,
  ): number {
    const rowAt = matrix.byteOffset + 8 * row;
    return this.#wasm.argMaxGain(
      slopes.byteOffset,
      bars.byteOffset,
      diagonal.byteOffset,
      rowAt,
      pivot,
      floor,
      start,
      end,
    );
  }
}
