// Splits blocks and products into dispatches that fit WebGPU's limits, and end before a watchdog resets the device.

import type { PairFunction } from "@svm/kernels/internal";
import { range } from "@svm/linalg";
import { type Commands, floatBits } from "./commands.js";
import type { Limits } from "./connection.js";
import { type Rows, runsOf } from "./rows.js";
import { GATHER } from "./shaders/columns.js";
import { directShaders } from "./shaders/direct.js";
import { tiledShaders } from "./shaders/tiles.js";
import { type KernelKind, TILE, type ValueShaders } from "./shaders/values.js";

/** A curve and a stored value cost about as much as this many multiply-adds. */
const VALUE_WORK = 16;
const MOST_COLUMNS = 1024;
export const MOST_WORKGROUPS: number = 65_535;

/** Some of the rows on the device. `list` is on the host and, from `listStart` on, in `listBuffer`. */
export interface Side {
  readonly rows: Rows;
  readonly list: Int32Array;
  readonly listBuffer: GPUBuffer;
  readonly listStart: number;
}

/** The value of row i and column j goes to i × rowStep + j × columnStep. */
export interface BlockLayout {
  readonly buffer: GPUBuffer;
  readonly rowStep: number;
  readonly columnStep: number;
}

export function shadersFor({ hasWorkgroupMemory }: Limits, kind: KernelKind): ValueShaders {
  return hasWorkgroupMemory ? tiledShaders(kind) : directShaders(kind);
}

/** The entries of GATHER and WEIGH. */
export function entriesOf(indices: Int32Array, weights?: Float64Array): Uint32Array {
  const entries = new Uint32Array(2 * indices.length);
  const floats = new Float32Array(entries.buffer);
  for (let k = 0; k < indices.length; k++) {
    entries[2 * k] = indices[k];
    floats[2 * k + 1] = weights ? weights[k] : 0;
  }
  return entries;
}

/** The columns of a block or product are first gathered into one buffer, so a dispatch needs only one more for its rows. */
export class Tiles {
  /** The most columns that are gathered at one time. */
  readonly mostColumns: number;
  readonly #commands: Commands;
  readonly #rows: Rows;
  readonly #shaders: ValueShaders;
  readonly #curve: readonly number[];
  #columns: { readonly buffer: GPUBuffer; readonly count: number } | undefined;
  #inOrder: GPUBuffer | undefined;

  constructor(commands: Commands, rows: Rows, pairFunction: PairFunction) {
    const { bufferBytes, work } = commands.connection.limits;
    // One tile of rows against these columns is the least that a dispatch can be.
    const affordable = Math.max(Math.floor(work / (TILE * valueWork(rows))), TILE);
    this.mostColumns = Math.min(MOST_COLUMNS, rows.rowsPerBuffer, affordable, Math.floor(Math.sqrt(bufferBytes / 8)));
    this.#commands = commands;
    this.#rows = rows;
    this.#curve = [floatBits(pairFunction.scale), floatBits(pairFunction.offset), pairFunction.degree];
    this.#shaders = shadersFor(commands.connection.limits, pairFunction);
  }

  side(rows: Rows, list: Int32Array): Side {
    return { rows, list, listBuffer: this.#commands.upload("list", list), listStart: 0 };
  }

  /** Takes `count` of the entries as the columns from here on. */
  gather(entries: GPUBuffer, first: number, count: number): void {
    const { stride, buffers, rowsPerBuffer } = this.#rows;
    const buffer = this.#commands.buffer("columns", 16 * stride * this.mostColumns);
    this.#columns = { buffer, count };
    for (const [index, source] of buffers.entries()) {
      const params = [stride, first, index * rowsPerBuffer, rowsPerBuffer];
      this.#commands.dispatch({ code: GATHER, params, buffers: [source, entries, buffer], workgroups: [count] });
    }
  }

  /** The gathered columns, as rows. */
  columnsAsRows(): Side {
    const { buffer, count } = this.#gathered;
    this.#inOrder ??= this.#commands.upload("in order", range(this.mostColumns));
    const rows = { ...this.#rows, buffers: [buffer], rowsPerBuffer: count };
    return { rows, list: range(count), listBuffer: this.#inOrder, listStart: 0 };
  }

  block(side: Side, out: BlockLayout): Promise<void> {
    return this.#dispatch("block", side, out);
  }

  /** Adds Σ weights[j] · K(row, columns[j]) to each row's vec2f in `totals`. */
  async addProduct(side: Side, columns: Int32Array, weights: Float64Array, totals: GPUBuffer): Promise<void> {
    const entries = this.#commands.upload("entries", entriesOf(columns, weights));
    for (let first = 0; first < columns.length; first += this.mostColumns) {
      this.gather(entries, first, Math.min(this.mostColumns, columns.length - first));
      await this.#dispatch("product", side, { buffer: totals, rowStep: 1, columnStep: 0 });
    }
  }

  get #gathered(): { readonly buffer: GPUBuffer; readonly count: number } {
    if (!this.#columns) throw new Error("No columns have been gathered.");
    return this.#columns;
  }

  async #dispatch(kind: keyof ValueShaders, side: Side, out: BlockLayout): Promise<void> {
    const [commands, columns] = [this.#commands, this.#gathered];
    const columnTiles = Math.ceil(columns.count / TILE);
    const rowWork = TILE * columnTiles * valueWork(this.#rows);
    const tiles = Math.floor(commands.connection.limits.work / (TILE * rowWork));
    const longest = TILE * Math.min(Math.max(tiles, 1), MOST_WORKGROUPS);
    for (const { start, count, buffer, firstRow } of runsOf(side.rows, side.list, longest)) {
      commands.dispatch({
        code: this.#shaders[kind],
        params: [
          ...[this.#rows.stride, side.listStart + start, count, firstRow, columns.count],
          ...[start * out.rowStep, out.rowStep, out.columnStep, ...this.#curve, 0],
        ],
        buffers: [buffer, side.listBuffer, columns.buffer, out.buffer],
        workgroups: [Math.ceil(count / TILE), kind === "block" ? columnTiles : 1],
        work: count * rowWork,
      });
      commands.connection.statistics.kernelValues += count * columns.count;
      await commands.keepPace();
    }
  }
}

function valueWork({ stride }: Rows): number {
  return 4 * stride + VALUE_WORK;
}

/** Reads compensated sums, which are a vec2f each. */
export function readSums(commands: Commands, sums: GPUBuffer, count: number, out: Float64Array): Promise<void> {
  return commands.read([[sums, 8 * count]], (bytes) => {
    const parts = new Float32Array(bytes);
    for (let k = 0; k < count; k++) out[k] = parts[2 * k] + parts[2 * k + 1];
  });
}
