import type { FloatArray, Loops } from "@svm/linalg/internal";
import type { KernelMatrix } from "./kernel-matrix.js";

/** Room for whole columns of a kernel matrix, and the means to compute them. */
export interface ColumnStore {
  readonly values: FloatArray;
  /** One entry per row, in the same workspace. */
  readonly totals: Float64Array;
  readonly loops: Loops;
  /** Writes column `columns[k]` at `values[places[k]]`. */
  fill(columns: Int32Array, places: Int32Array): void;
  release(): void;
}

/** A problem of up to this many rows is a single working set. */
export const ONE_SET: number = 512;

/** A kernel matrix that keeps the columns it has computed. Its results don't depend on how many it can keep. */
export class CachedKernelMatrix implements KernelMatrix {
  readonly workingSetSize: number;
  readonly size: number;
  readonly #store: ColumnStore;
  readonly #slotOf: Int32Array;
  readonly #columnIn: Int32Array;
  readonly #lastUse: Float64Array;
  #clock = 0;
  #hand = 0;

  constructor(size: number, store: ColumnStore) {
    const capacity = Math.floor(store.values.length / size);
    this.size = size;
    // Each variable in a working set costs a whole column, whether it moves or not.
    this.workingSetSize = size <= ONE_SET ? size : 256;
    this.#store = store;
    this.#slotOf = new Int32Array(size).fill(-1);
    this.#columnIn = new Int32Array(capacity).fill(-1);
    this.#lastUse = new Float64Array(capacity).fill(-Infinity);
  }

  block(set: Int32Array, out: Float64Array): void {
    const { values } = this.#store;
    this.#forEachColumn(set, (k, place) => {
      for (let j = 0, to = k * set.length; j < set.length; j++) out[to++] = values[place + set[j]];
    });
  }

  addProduct(rows: Int32Array, set: Int32Array, factors: Float64Array, target: Float64Array): void {
    const { values, totals, loops } = this.#store;
    totals.fill(0);
    this.#forEachColumn(set, (k, place) => loops.addScaled(totals, values, place, factors[k]));
    for (let k = 0; k < rows.length; k++) target[rows[k]] += totals[rows[k]];
  }

  release(): void {
    this.#store.release();
  }

  /** Visits the columns in order, in as many batches as the capacity needs. */
  #forEachColumn(set: Int32Array, visit: (k: number, place: number) => void): void {
    const capacity = this.#columnIn.length;
    for (let first = 0; first < set.length; first += capacity) {
      const batch = set.subarray(first, first + capacity);
      this.#fetch(batch);
      for (let k = 0; k < batch.length; k++) visit(first + k, this.#slotOf[batch[k]] * this.size);
    }
  }

  #fetch(columns: Int32Array): void {
    this.#clock++;
    const missing: number[] = [];
    for (const column of columns) {
      if (this.#slotOf[column] >= 0) this.#lastUse[this.#slotOf[column]] = this.#clock;
      else missing.push(column);
    }
    if (missing.length === 0) return;
    const wanted = new Int32Array(missing);
    this.#store.fill(
      wanted,
      wanted.map((column) => this.#claimSlot(column) * this.size),
    );
  }

  /** A hand goes round the slots and takes the next one that this batch doesn't need. */
  #claimSlot(column: number): number {
    const capacity = this.#columnIn.length;
    while (this.#lastUse[this.#hand] === this.#clock) this.#hand = (this.#hand + 1) % capacity;
    const slot = this.#hand;
    this.#hand = (slot + 1) % capacity;
    if (this.#columnIn[slot] >= 0) this.#slotOf[this.#columnIn[slot]] = -1;
    this.#columnIn[slot] = column;
    this.#slotOf[column] = slot;
    this.#lastUse[slot] = this.#clock;
    return slot;
  }
}

/** How many columns of `size` rows fit in the budget. One at least, and never more than there are. */
export function cacheCapacity(size: number, bytesPerValue: number, memoryMb: number): number {
  return Math.max(1, Math.min(size, Math.floor((Math.min(memoryMb, 2000) * 2 ** 20) / (size * bytesPerValue))));
}
