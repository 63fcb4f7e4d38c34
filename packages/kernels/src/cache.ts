import {
  type FloatArray,
  type Layout,
  type Precision,
  type VectorLoops,
  vectorLoops,
  type Workspace,
} from "@svm/linalg/internal";
import { padded } from "./evaluator.js";
import type { KernelMatrix, RowReader } from "./kernel-matrix.js";

/** Room for whole rows of a kernel matrix, and the means to compute them. */
export interface RowStore {
  readonly values: FloatArray;
  /** One entry per row, in the same workspace. */
  readonly totals: Float64Array;
  readonly exportsOf: Workspace<Layout>["exportsOf"];
  readonly diagonal: Float64Array;
  /** How many rows cost no more to compute than one does. */
  readonly batch: number;
  /** Writes row `rows[k]` at `values[places[k]]`. */
  fill(rows: Int32Array, places: Int32Array): void;
  release(): void;
}

/** Only the variables that move cost a row, so a working set can be this large. */
const WORKING_SET = 2048;
/** Picking out entries is this many times slower than adding whole rows. */
const FEW_TARGETS = 4;

/** A kernel matrix that keeps the rows it has computed. Its results don't depend on how many it can keep. */
export class CachedKernelMatrix implements KernelMatrix {
  readonly workingSetSize: number;
  readonly size: number;
  readonly precision: Precision;
  readonly #stride: number;
  readonly #store: RowStore;
  readonly #loops: VectorLoops;
  readonly #slotOf: Int32Array;
  readonly #rowIn: Int32Array;
  readonly #lastUse: Float64Array;
  #clock = 0;
  #hand = 0;

  constructor(size: number, store: RowStore) {
    const capacity = Math.floor(store.values.length / padded(size));
    this.#stride = padded(size);
    this.size = size;
    this.precision = store.values instanceof Float32Array ? "f32" : "f64";
    this.workingSetSize = Math.min(size, WORKING_SET);
    this.#store = store;
    this.#loops = vectorLoops(store);
    this.#slotOf = new Int32Array(size).fill(-1);
    this.#rowIn = new Int32Array(capacity).fill(-1);
    this.#lastUse = new Float64Array(capacity).fill(-Infinity);
  }

  block(set: Int32Array, out: Float64Array): void {
    this.#forEachRow(set, (k, place) => pick(this.#store.values, place, set, out.subarray(k * set.length)));
  }

  rowsOf(set: Int32Array, diagonal: FloatArray): RowReader {
    const { values } = this.#store;
    pick(this.#store.diagonal, 0, set, diagonal);
    const isAll = set.length === this.size && set.every((row, k) => row === k);
    return (k, out, urgency) => {
      if (this.#slotOf[set[k]] < 0) this.#fetch(this.#likelyWith(k, set, urgency));
      const place = this.#slotOf[set[k]] * this.#stride;
      if (isAll) out.set(values.subarray(place, place + set.length));
      else pick(values, place, set, out);
    };
  }

  addProduct(rows: Int32Array, set: Int32Array, factors: Float64Array, target: Float64Array): void {
    const { values, totals } = this.#store;
    if (FEW_TARGETS * rows.length < this.size) {
      this.#forEachRow(set, (k, place) => addPicked(values, place, rows, factors[k], target));
      return;
    }
    totals.fill(0);
    this.#forEachRow(set, (k, place) => this.#loops.addScaled(totals, values, place, factors[k]));
    addPicked(totals, 0, rows, 1, target);
  }

  release(): void {
    this.#store.release();
  }

  /** Member k of the set, and enough of its most urgent members that are not cached to fill a batch. */
  #likelyWith(k: number, set: Int32Array, urgency: () => Float64Array): Int32Array {
    const room = Math.min(this.#store.batch, this.#rowIn.length);
    if (room === 1) return Int32Array.of(set[k]);
    const ranked = [k];
    const scores = urgency();
    for (let j = 0, bar = -Infinity; j < set.length; j++) {
      if (!(scores[j] > bar) || j === k || this.#slotOf[set[j]] >= 0) continue;
      let at = Math.min(ranked.length, room - 1);
      for (; at > 1 && scores[ranked[at - 1]] < scores[j]; at--) ranked[at] = ranked[at - 1];
      ranked[at] = j;
      if (ranked.length === room) bar = scores[ranked[room - 1]];
    }
    return new Int32Array(ranked.map((j) => set[j]));
  }

  /** Visits the rows in order, in as many batches as the capacity needs. */
  #forEachRow(set: Int32Array, visit: (k: number, place: number) => void): void {
    const capacity = this.#rowIn.length;
    for (let first = 0; first < set.length; first += capacity) {
      const batch = set.subarray(first, first + capacity);
      this.#fetch(batch);
      for (let k = 0; k < batch.length; k++) visit(first + k, this.#slotOf[batch[k]] * this.#stride);
    }
  }

  #fetch(rows: Int32Array): void {
    this.#clock++;
    for (const row of rows) if (this.#slotOf[row] >= 0) this.#lastUse[this.#slotOf[row]] = this.#clock;
    const missing: number[] = [];
    const places: number[] = [];
    // A row that is named twice has its slot by the second time.
    for (const row of rows) {
      if (this.#slotOf[row] >= 0) continue;
      missing.push(row);
      places.push(this.#claimSlot(row) * this.#stride);
    }
    if (missing.length > 0) this.#store.fill(new Int32Array(missing), new Int32Array(places));
  }

  /** A hand goes round the slots and takes the next one that this batch doesn't need. */
  #claimSlot(row: number): number {
    const capacity = this.#rowIn.length;
    while (this.#lastUse[this.#hand] === this.#clock) this.#hand = (this.#hand + 1) % capacity;
    const slot = this.#hand;
    this.#hand = (slot + 1) % capacity;
    if (this.#rowIn[slot] >= 0) this.#slotOf[this.#rowIn[slot]] = -1;
    this.#rowIn[slot] = row;
    this.#slotOf[row] = slot;
    this.#lastUse[slot] = this.#clock;
    return slot;
  }
}

function pick(values: FloatArray, place: number, set: Int32Array, out: FloatArray): void {
  for (let j = 0; j < set.length; j++) out[j] = values[place + set[j]];
}

function addPicked(values: FloatArray, place: number, rows: Int32Array, factor: number, target: Float64Array): void {
  for (let j = 0; j < rows.length; j++) target[rows[j]] += factor * values[place + rows[j]];
}

/** How many rows of `size` values fit in the budget. One at least, and never more than there are. */
export function cacheCapacity(size: number, bytesPerValue: number, memoryMb: number): number {
  return Math.max(1, Math.min(size, Math.floor((Math.min(memoryMb, 2000) * 2 ** 20) / (size * bytesPerValue))));
}
