import type { FloatArray, Precision } from "@svm/linalg";
import type { QuadraticTerm } from "../box-problem.js";

type RowReader = (k: number, out: FloatArray, urgency: () => Float64Array) => void;

/** A term that can give its block a row at a time, of which SMO asks only for those that it needs. */
export interface LazyTerm extends QuadraticTerm {
  /** What its values fit in with no loss. */
  readonly precision: Precision;
  /**
   * Writes the set's diagonal, and returns a writer of row k that holds until `rowsOf` or `block` is next called.
   * `urgency` scores each member by how soon its row will be wanted, for a term that computes several at once.
   */
  rowsOf(set: Int32Array, diagonal: FloatArray): RowReader;
}

/** 8 MB in float64. */
const MOST_VALUES = 2 ** 20;

/** P on a working set. Where P can give single rows, each is fetched when a step first needs it. */
export class Block {
  readonly values: FloatArray;
  readonly diagonal: FloatArray;
  readonly #P: QuadraticTerm & Partial<LazyTerm>;
  readonly #urgency: () => Float64Array;
  readonly #placeOf: Int32Array;
  #read: RowReader | undefined;
  #set: Int32Array = new Int32Array(0);
  #size = 0;
  #used = 0;

  /** The type and length that `values` needs. */
  static room({ rowsOf, precision }: QuadraticTerm & Partial<LazyTerm>, capacity: number): [Precision, number] {
    if (!rowsOf || !precision) return ["f64", capacity * capacity];
    return [precision, Math.min(capacity * capacity, Math.max(MOST_VALUES, 2 * capacity))];
  }

  constructor(P: QuadraticTerm, values: FloatArray, diagonal: FloatArray, urgency: () => Float64Array) {
    this.#P = P;
    this.#urgency = urgency;
    this.values = values;
    this.diagonal = diagonal;
    this.#placeOf = new Int32Array(diagonal.length);
  }

  /** The same set again keeps its rows. */
  load(set: Int32Array): void {
    const size = set.length;
    if (size === this.#size && set.every((i, k) => i === this.#set[k])) return;
    this.#set = set;
    this.#size = size;
    this.#used = 0;
    this.#placeOf.fill(-1);
    this.#read = this.#P.rowsOf?.(set, this.diagonal);
    if (this.#read) return;
    this.#P.block(set, this.values as Float64Array);
    for (let k = 0; k < size; k++) {
      this.#placeOf[k] = k * size;
      this.diagonal[k] = this.values[k * size + k];
    }
  }

  /** Makes sure that the next `count` rows can be held together, and tells whether they can. */
  reserve(count: number): boolean {
    const size = this.#size;
    if (size * size <= this.values.length || this.#used + count * size <= this.values.length) return true;
    this.#placeOf.fill(-1);
    this.#used = 0;
    return count * size <= this.values.length;
  }

  has(k: number): boolean {
    return this.#placeOf[k] >= 0;
  }

  /** Where row k starts in `values`. */
  row(k: number): number {
    if (this.#placeOf[k] < 0) {
      this.#placeOf[k] = this.#used;
      this.#used += this.#size;
      this.#read?.(k, this.values.subarray(this.#placeOf[k], this.#used), this.#urgency);
    }
    return this.#placeOf[k];
  }
}
