import type { DeviceKernel, DeviceRows, PairFunction } from "@svm/kernels/internal";
import type { CsrMatrix } from "@svm/linalg";
import type { HoldsGradient, ResidentGradient, ResidentVariables } from "@svm/qp/internal";
import { Commands } from "./commands.js";
import type { Connection } from "./connection.js";
import { Gradient } from "./gradient.js";
import type { Rows } from "./rows.js";
import { GATHER, WEIGH } from "./shaders/columns.js";
import { CHOOSE, LIST_MEMBERS, SET_FLAGS } from "./shaders/select.js";
import type { KernelKind } from "./shaders/values.js";
import { entriesOf, MOST_WORKGROUPS, readSums, type Side, shadersFor, Tiles } from "./tiles.js";

/** A block or a table of outputs is held in pieces of this share of a buffer. */
const PIECE_SHARE = 1 / 4;

/** Compiles every shader that a kernel of this kind may need. Its numbers are parameters, and need no new one. */
export function compileFor(connection: Connection, kind: KernelKind, signal: AbortSignal | undefined): Promise<void> {
  const { block, product } = shadersFor(connection.limits, kind);
  return connection.compile([block, product, GATHER, WEIGH, CHOOSE, LIST_MEMBERS, SET_FLAGS], signal);
}

export class GpuKernel implements DeviceKernel, HoldsGradient {
  readonly largestSet: number;
  readonly #commands: Commands;
  readonly #rows: Rows;
  readonly #tiles: Tiles;
  readonly #pieceBytes: number;

  static async open(
    connection: Connection,
    rows: Rows,
    pairFunction: PairFunction,
    signal: AbortSignal | undefined,
  ): Promise<GpuKernel> {
    await compileFor(connection, pairFunction, signal);
    return new GpuKernel(connection, rows, pairFunction, signal);
  }

  private constructor(connection: Connection, rows: Rows, pairFunction: PairFunction, signal: AbortSignal | undefined) {
    this.#commands = new Commands(connection, signal);
    this.#rows = rows;
    this.#tiles = new Tiles(this.#commands, rows, pairFunction);
    this.#pieceBytes = PIECE_SHARE * connection.limits.bufferBytes;
    this.largestSet = this.#tiles.mostColumns;
  }

  async block(rows: Int32Array, columns: Int32Array, out: Float32Array, starts: Int32Array): Promise<void> {
    const [commands, tiles] = [this.#commands, this.#tiles];
    const all = tiles.side(this.#rows, rows);
    const entries = commands.upload("entries", entriesOf(columns));
    for (let firstColumn = 0; firstColumn < columns.length; firstColumn += tiles.mostColumns) {
      const width = Math.min(tiles.mostColumns, columns.length - firstColumn);
      tiles.gather(entries, firstColumn, width);
      for (const side of piecesOf(all, this.#pieceBytes / (4 * width))) {
        const size = 4 * side.list.length * width;
        const buffer = commands.buffer("block", size);
        await tiles.block(side, { buffer, rowStep: width, columnStep: 1 });
        await commands.read([[buffer, size]], (bytes) => {
          for (let k = 0; k < side.list.length; k++)
            out.set(new Float32Array(bytes, 4 * k * width, width), starts[side.listStart + k] + firstColumn);
        });
      }
    }
  }

  product(rows: Int32Array, columns: Int32Array, weights: Float64Array, out: Float64Array): Promise<void> {
    return this.#product(this.#rows, rows, columns, weights, out);
  }

  async evaluate(
    input: DeviceRows,
    rows: Int32Array,
    columns: Int32Array,
    weights: CsrMatrix,
    out: Float64Array,
  ): Promise<void> {
    const held = input as DeviceRows & Rows;
    if (weights.rows > 1) return this.#manyProducts(held, rows, columns, weights, out);
    const used = weights.indices.map((place) => columns[place]);
    return this.#product(held, rows, used, weights.values, out);
  }

  openGradient(variables: ResidentVariables): ResidentGradient {
    return new Gradient(this.#commands, this.#tiles, this.#rows, variables);
  }

  release(): void {
    this.#commands.release();
  }

  async #product(
    input: Rows,
    rows: Int32Array,
    columns: Int32Array,
    weights: Float64Array,
    out: Float64Array,
  ): Promise<void> {
    const commands = this.#commands;
    const totals = commands.buffer("totals", 8 * rows.length);
    commands.clear(totals, 8 * rows.length);
    await this.#tiles.addProduct(this.#tiles.side(input, rows), columns, weights, totals);
    await readSums(commands, totals, rows.length, out);
  }

  /** Each kernel value is computed once, in a block, and then weighed for every output that uses it. */
  async #manyProducts(
    input: Rows,
    rows: Int32Array,
    columns: Int32Array,
    weights: CsrMatrix,
    out: Float64Array,
  ): Promise<void> {
    const [commands, tiles, outputs] = [this.#commands, this.#tiles, weights.rows];
    const all = tiles.side(input, rows);
    const entries = commands.upload("entries", entriesOf(columns));
    const parts = splitColumns(weights, tiles.mostColumns).map((part, k) => ({
      count: part.count,
      buffers: [commands.upload(`starts ${k}`, part.starts), commands.upload(`weights ${k}`, part.entries)],
    }));
    for (const side of piecesOf(all, this.#pieceBytes / Math.max(4 * tiles.mostColumns, 8 * outputs))) {
      const rowCount = side.list.length;
      const totals = commands.buffer("totals", 8 * rowCount * outputs);
      const block = commands.buffer("block", 4 * rowCount * tiles.mostColumns);
      commands.clear(totals, 8 * rowCount * outputs);
      for (const [k, { count, buffers }] of parts.entries()) {
        tiles.gather(entries, k * tiles.mostColumns, count);
        await tiles.block(side, { buffer: block, rowStep: 1, columnStep: rowCount });
        for (let first = 0; first < outputs; first += MOST_WORKGROUPS)
          commands.dispatch({
            code: WEIGH,
            params: [rowCount, outputs, first, 0],
            buffers: [block, ...buffers, totals],
            workgroups: [Math.ceil(rowCount / 64), Math.min(MOST_WORKGROUPS, outputs - first)],
            work: rowCount * (buffers[1].size + 8 * outputs),
          });
      }
      await readSums(commands, totals, rowCount * outputs, out.subarray(side.listStart * outputs));
    }
  }
}

function* piecesOf(side: Side, mostRows: number): Generator<Side> {
  const size = Math.max(Math.floor(mostRows), 1);
  for (let listStart = 0; listStart < side.list.length; listStart += size)
    yield { ...side, listStart, list: side.list.subarray(listStart, listStart + size) };
}

/** The weights of each run of `width` columns, in CSR form, with the columns counted from the run's first. */
function splitColumns(
  { rows, cols, indptr, indices, values }: CsrMatrix,
  width: number,
): { count: number; starts: Uint32Array; entries: Uint32Array }[] {
  const next = indptr.slice(0, rows);
  const [places, weights] = [new Int32Array(indices.length), new Float64Array(indices.length)];
  return Array.from({ length: Math.ceil(cols / width) }, (_, run) => {
    const starts = new Uint32Array(rows + 1);
    let size = 0;
    for (let row = 0; row < rows; starts[++row] = size) {
      for (; next[row] < indptr[row + 1] && indices[next[row]] < (run + 1) * width; next[row]++) {
        places[size] = indices[next[row]] - run * width;
        weights[size++] = values[next[row]];
      }
    }
    return {
      count: Math.min(width, cols - run * width),
      starts,
      entries: entriesOf(places.subarray(0, size), weights),
    };
  });
}
