import { SvmError } from "@svm/linalg";
import { FUZZ } from "../backends/plain-steps.js";
import { SEGMENTS, SET_SIZE, type State } from "../backends/state.js";
import type { SolverMatrix, Steps } from "../matrix.js";

/** A round with fewer free slots than this could end before its first step. */
const LEAST_SLOTS = 16;

/** The distance between rows of this length. An odd number of cache lines spreads a column over the processor's cache. */
export function strideOf(length: number): number {
  return 16 * (Math.ceil(length / 16) | 1);
}

/** P on the working set. It is computed whole, or else it is a cache of the rows that steps have asked for. */
export class Block {
  /** The row of P that each member stands for. */
  rows: Int32Array = new Int32Array(0);
  /** The least curvature that a step believes. */
  floor = 1;
  readonly #P: SolverMatrix;
  readonly #state: State;
  readonly #matrixLength: number;
  readonly #rowBatch: number | undefined;
  /** Where the unused rows of the cache start. */
  #freeSlots: number[] = [];
  #slots = 0;
  /** In a set of all the variables of a doubled matrix, the distance between the two members that share a row. */
  #twinDistance = 0;

  constructor(P: SolverMatrix, state: State, matrixLength: number, rowBatch: number | undefined) {
    this.#P = P;
    this.#state = state;
    this.#matrixLength = matrixLength;
    this.#rowBatch = rowBatch;
  }

  /** The rows that have been computed for this set. */
  get heldRows(): number {
    return this.#slots - this.#freeSlots.length;
  }

  /** Takes up the state's set. The same set again keeps its rows. */
  *load(): Steps<void> {
    const { header, set, rowAt, matrix, x } = this.#state;
    const P = this.#P;
    const rows = rowsOfMembers(set, header[SET_SIZE], P.size);
    if (isSame(rows, this.rows)) {
      if (this.#freeSlots.length < LEAST_SLOTS && this.#slots < rows.length) this.#evict();
      return;
    }
    this.rows = rows;
    const stride = strideOf(rows.length);
    this.#slots = Math.min(Math.floor(this.#matrixLength / stride), rows.length);
    const isCached = this.#rowBatch !== undefined && rows.length > 4 * this.#rowBatch;
    if (isCached) {
      const isDoubled = rows.length === x.length && x.length > P.size;
      this.#twinDistance = isDoubled && isSame(rows.subarray(0, P.size), rows.subarray(P.size)) ? P.size : 0;
      this.#clear();
    } else {
      this.#freeSlots = [];
      for (let k = 0; k < rows.length; k++) rowAt[k] = k * stride;
      yield P.block(rows, rows, matrix, rowAt);
    }
    this.#readDiagonal(isCached ? P.diagonal : undefined);
  }

  /** Takes up a set whose whole block a device has written. */
  adopt(rows: Int32Array, stride: number): void {
    [this.rows, this.#slots, this.#freeSlots] = [rows, rows.length, []];
    for (let k = 0; k < rows.length; k++) this.#state.rowAt[k] = k * stride;
    this.#readDiagonal(undefined);
  }

  /** Computes member k's row, and with it those likely to be wanted next. Returns false if the cache is full. */
  *fetch(k: number): Steps<boolean> {
    const { rowAt, matrix } = this.#state;
    const [free, twin] = [this.#freeSlots, this.#twinDistance];
    if (free.length === 0) return false;
    const members = mostUrgent(this.#state, k, Math.min(this.#rowBatch ?? 1, Math.ceil(free.length / 2)));
    const [rows, starts]: number[][] = [[], []];
    for (const member of members) {
      if (rowAt[member] >= 0) continue;
      rowAt[member] = free.pop() as number;
      if (twin > 0) rowAt[(member + twin) % (2 * twin)] = rowAt[member];
      rows.push(this.rows[member]);
      starts.push(rowAt[member]);
    }
    const columns = twin > 0 ? this.rows.subarray(0, twin) : this.rows;
    yield this.#P.block(new Int32Array(rows), columns, matrix, new Int32Array(starts));
    if (twin > 0) for (const start of starts) matrix.copyWithin(start + twin, start, start + twin);
    return true;
  }

  #readDiagonal(given: Float64Array | undefined): void {
    const { diagonal, matrix, rowAt } = this.#state;
    const { rows } = this;
    let largest = 0;
    for (let k = 0; k < rows.length; k++) {
      diagonal[k] = given ? given[rows[k]] : matrix[rowAt[k] + k];
      largest = Math.max(largest, Math.abs(diagonal[k]));
    }
    this.floor = FUZZ * largest || 1;
    if (Number.isFinite(largest)) return;
    throw new SvmError("NUMERIC_OVERFLOW", "The matrix overflows float64. Scale the data.");
  }

  #clear(): void {
    const stride = strideOf(this.rows.length);
    this.#state.rowAt.fill(-1);
    this.#freeSlots = [];
    for (let slot = this.#slots - 1; slot >= 0; slot--) this.#freeSlots.push(slot * stride);
  }

  /** A variable at a bound seldom moves again, so its row goes first. If those are few, every row goes. */
  #evict(): void {
    const { rowAt, riseBars, fallBars } = this.#state;
    const twin = this.#twinDistance;
    for (let k = 0; k < (twin || this.rows.length); k++) {
      if (rowAt[k] < 0 || riseBars[k] + fallBars[k] === 0 || riseBars[k + twin] + fallBars[k + twin] === 0) continue;
      this.#freeSlots.push(rowAt[k]);
      rowAt[k] = rowAt[k + twin] = -1;
    }
    if (this.#freeSlots.length < Math.max(this.#slots / 8, LEAST_SLOTS)) this.#clear();
  }
}

function rowsOfMembers(set: Int32Array, count: number, size: number): Int32Array {
  const rows = set.slice(0, count);
  for (let k = 0; k < count; k++) if (rows[k] >= size) rows[k] -= size;
  return rows;
}

function isSame(a: Int32Array, b: Int32Array): boolean {
  if (a.length !== b.length) return false;
  for (let k = 0; k < a.length; k++) if (a[k] !== b[k]) return false;
  return true;
}

/** Member `first`, then the members without a row that are furthest on the wrong side of their segment's middle. */
function mostUrgent(
  { header, segmentStarts, slopes, riseBars, fallBars, rowAt }: State,
  first: number,
  count: number,
): number[] {
  const [members, scores] = [[first], [Infinity]];
  let bar = count > 1 ? -Infinity : Infinity;
  for (let segment = 0; segment < header[SEGMENTS]; segment++) {
    const [start, end] = [segmentStarts[segment], segmentStarts[segment + 1]];
    let least = Infinity;
    let most = -Infinity;
    for (let k = start; k < end; k++) {
      if (slopes[k] + riseBars[k] < least) least = slopes[k];
      if (slopes[k] - fallBars[k] > most) most = slopes[k];
    }
    const middle = least / 2 + most / 2;
    for (let k = start; k < end; k++) {
      const rising = middle - slopes[k] - riseBars[k];
      const falling = slopes[k] - fallBars[k] - middle;
      if (!(rising > bar || falling > bar) || rowAt[k] >= 0 || k === first) continue;
      const score = Math.max(rising, falling);
      let at = Math.min(members.length, count - 1);
      for (; scores[at - 1] < score; at--) {
        members[at] = members[at - 1];
        scores[at] = scores[at - 1];
      }
      members[at] = k;
      scores[at] = score;
      if (members.length === count) bar = scores[count - 1];
    }
  }
  return members;
}
