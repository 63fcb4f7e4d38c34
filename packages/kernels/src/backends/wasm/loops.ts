// Passes typed arrays to the WebAssembly loops as addresses. assembly/job.ts is the other side.

import type { FloatArray, Precision } from "@svm/linalg";
import type { LoopFunctions, Program, ThreadPool, WasmHeap } from "@svm/linalg/internal";
import type { RowFormat, RowTable } from "./row-table.js";

const [LINE, SHORT_LINE, LANES, TILE_ROWS] = [128, 32, 32, 64];
const MEASURES = ["dot", "squaredDistance", "manhattan", "int16Dot", "product"];
const CURVES = ["power", "tanh", "exp", "expOfRoot", "gaussian", "none"];

/** In 32-bit words: the job's fields that change with each call, then its three lists of rows, then each thread's part. */
const [CALL_AT, STREAMED_AT, PACKED_AT, WEIGHTS_AT, JOB_WORDS] = [12, 24, 32, 40, 64];

/** Work is counted in stored values times packed rows. A pair's curve and sum cost about as much as this many values. */
const PAIR_OVERHEAD = 12;
/** About 0.02 ms: the least work for one chunk. */
const LEAST_CHUNK = 2e5;
/** About 2 ms. The engine optimises a loop only between calls. */
const MOST_CHUNK = 2e7;
/** About 10 ms. Until there has been this much work, a worker would start too late to help. */
const WORTH_WORKERS = 1e8;

export interface ScratchShape {
  readonly format: RowFormat;
  readonly precision: Precision;
  /** The most stored values in a packed row. */
  readonly longestRow: number;
  /** The most streamed rows whose values are held at one time, beyond a tile's. */
  readonly tableRows: number;
  readonly threads: number;
}

/** The rows that are the first `count` in the table's list. */
export interface Side {
  readonly table: RowTable;
  readonly count: number;
}

export type Weights = Pick<RowTable, "indptr" | "indices" | "values">;

/** One thread's part: the addresses, then slots, panel, laneNorms, totals and tile. */
function partSizes({ format: { encoding, isDense }, longestRow, tableRows }: ScratchShape): number[] {
  const lines = Math.min(encoding.cols, isDense ? Infinity : LANES * longestRow) + 1;
  return [
    LINE,
    Math.ceil(encoding.cols / LANES) * LINE,
    LINE * lines,
    LINE,
    8 * LANES,
    LINE * (TILE_ROWS + tableRows + 4),
  ];
}

export function scratchBytes(shape: ScratchShape): number {
  return 4 * JOB_WORDS + shape.threads * partSizes(shape).reduce((total, size) => total + size);
}

export class PairLoops {
  readonly #heap: WasmHeap;
  readonly #functions: LoopFunctions;
  readonly #words: Uint32Array;
  readonly #threads: number;
  readonly #bytesPerValue: number;
  /** The mean number of values in a streamed row. */
  rowLength = 0;
  #workSoFar = 0;

  constructor(heap: WasmHeap, shape: ScratchShape, program: Program) {
    const { encoding, isDense } = shape.format;
    const { scale, offset, degree, measure, curve } = encoding.loopFunction;
    const { buffer, byteOffset: job, length } = heap.allocate({ all: ["u8", scratchBytes(shape)] }).arrays.all;
    const words = new Uint32Array(buffer, job, length / 4);
    new Float64Array(buffer, job, 2).set([scale, offset]);
    const lists = [STREAMED_AT, PACKED_AT, WEIGHTS_AT].map((at) => job + 4 * at);
    words.set([degree, MEASURES.indexOf(measure), CURVES.indexOf(curve), encoding.cols, +isDense, ...lists], 4);
    const sizes = partSizes(shape);
    for (let thread = 0, at = 4 * JOB_WORDS; thread < shape.threads; thread++) {
      const [header, panel] = [at / 4, at + sizes[0] + sizes[1]];
      words.fill(0, header, (panel + sizes[2]) / 4);
      if (measure === "product") new Float32Array(buffer, job + panel, sizes[2] / 4).fill(1);
      for (let part = 0; part < sizes.length; at += sizes[part++]) if (part > 0) words[header + part - 1] = job + at;
    }
    this.#heap = heap;
    this.#functions = heap.functionsOf(program);
    this.#words = words;
    this.#threads = shape.threads;
    this.#bytesPerValue = shape.precision === "f32" ? 4 : 8;
  }

  /** out[starts[i] + j] = K(row i, column j) */
  block(rows: Side, columns: Side, out: FloatArray, starts: Int32Array, pool: ThreadPool | undefined): void {
    // Packing a row costs as much as streaming it past a few panels, so a few rows are the packed side.
    const isTransposed = rows.count <= LINE / this.#bytesPerValue && rows.count < columns.count;
    const [streamed, packed] = isTransposed ? [columns, rows] : [rows, columns];
    const { panels, work } = this.#writeCall(streamed, packed, out, starts);
    const rowsPerTask = TILE_ROWS * Math.ceil((LEAST_CHUNK * streamed.count * panels) / work / TILE_ROWS);
    this.#words[CALL_AT + 3] = +isTransposed;
    this.#words[CALL_AT + 4] = rowsPerTask;
    this.#run("block", panels * Math.ceil(streamed.count / rowsPerTask), work, pool);
  }

  /** out[p × outputs + o] = offsets[o] + Σₛ weights[o, s] · K(streamed s, packed p) */
  sums(
    streamed: Side,
    packed: Side,
    { indptr, indices, values }: Weights,
    offsets: Float64Array | undefined,
    out: Float64Array,
    pool: ThreadPool | undefined,
  ): void {
    const { panels, work } = this.#writeCall(streamed, packed, out, offsets);
    const outputs = indptr.length - 1;
    this.#words.set([indptr.byteOffset, indices.byteOffset, values.byteOffset, 0, 0, outputs], WEIGHTS_AT);
    this.#run("sums", panels, work + (indptr[outputs] + PAIR_OVERHEAD * outputs) * packed.count, pool);
  }

  #writeCall(
    streamed: Side,
    packed: Side,
    out: FloatArray,
    places?: ArrayBufferView,
  ): { panels: number; work: number } {
    const line = packed.count * this.#bytesPerValue <= 2 * SHORT_LINE ? SHORT_LINE : LINE;
    const panels = Math.ceil((packed.count * this.#bytesPerValue) / line);
    this.#words.set([line, out.byteOffset, places?.byteOffset ?? 0], CALL_AT);
    this.#writeSide(streamed, STREAMED_AT);
    this.#writeSide(packed, PACKED_AT);
    return { panels, work: ((this.rowLength + PAIR_OVERHEAD) * streamed.count * panels * line) / 4 };
  }

  #writeSide({ table: { indptr, indices, values, norms, list }, count }: Side, at: number): void {
    this.#words.set(
      [indptr.byteOffset, indices.byteOffset, values.byteOffset, norms.byteOffset, list.byteOffset, count],
      at,
    );
  }

  #run(name: "block" | "sums", count: number, work: number, pool: ThreadPool | undefined): void {
    if (count === 0) return;
    this.#workSoFar += work;
    const helpers = this.#workSoFar >= WORTH_WORKERS && work >= 2 * LEAST_CHUNK ? pool : undefined;
    const chunks = Math.max(helpers ? Math.min(work / LEAST_CHUNK, 8 * this.#threads) : 1, work / MOST_CHUNK);
    const { byteOffset: job, byteLength } = this.#words;
    const scratchStride = (byteLength - 4 * JOB_WORDS) / this.#threads;
    const range = { job, scratch: job + 4 * JOB_WORDS, scratchStride, count, chunk: Math.ceil(count / chunks) };
    this.#heap.runRange(this.#functions[`${name}${8 * this.#bytesPerValue}`], range, helpers);
  }
}
