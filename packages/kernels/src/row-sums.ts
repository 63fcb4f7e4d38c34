// An expansion's outputs for a few rows, which would leave most lanes of a panel empty. So the two sides swap: the vectors
// stand in panels, which are kept between calls, and the rows pass by.

import type { CsrMatrix } from "@svm/linalg";
import { type FloatArray, type Precision, range } from "@svm/linalg/internal";
import type { EncodedRows } from "./encoding.js";
import { KernelEvaluator, padded, type RowSubset } from "./evaluator.js";

export const FEW_ROWS: number = 12;
/** Each holds a WebAssembly memory, of which an engine gives few. */
const MOST_OPEN = 8;

const open: WeakRef<RowSums>[] = [];

export class RowSums {
  readonly #vectors: EncodedRows;
  readonly #precision: Precision;
  readonly #weights: CsrMatrix;
  readonly #rounded: FloatArray;
  #evaluator: KernelEvaluator | undefined;

  constructor(vectors: EncodedRows, precision: Precision, weights: CsrMatrix) {
    this.#vectors = vectors;
    this.#precision = precision;
    this.#weights = weights;
    this.#rounded = precision === "f32" ? Float32Array.from(weights.values) : weights.values;
  }

  /** Writes the members' outputs. Returns false, having done nothing, where the loops are plain and have no lanes. */
  evaluateInto(out: Float64Array, x: RowSubset): boolean {
    const evaluator = this.#open();
    if (!evaluator.hasLanes) return false;
    evaluator.replaceX(x);
    for (const [k, row] of x.members.entries()) {
      evaluator.rows(Int32Array.of(k), Int32Array.of(0));
      this.#sum(evaluator.values, out, row * this.#weights.rows);
    }
    return true;
  }

  /** It rounds as the panel loop does, in runs of 64 vectors, so that a row's outputs have the same bits either way. */
  #sum(kernel: FloatArray, out: Float64Array, to: number): void {
    const { rows, indptr, indices } = this.#weights;
    const weights = this.#rounded;
    const isSingle = this.#precision === "f32";
    for (let output = 0; output < rows; output++) {
      let total = 0;
      for (let at = indptr[output], end = indptr[output + 1]; at < end; ) {
        let run = 0;
        for (const last = indices[at] | 63; at < end && indices[at] <= last; at++) {
          const term = weights[at] * kernel[indices[at]];
          run = isSingle ? Math.fround(run + Math.fround(term)) : run + term;
        }
        total += run;
      }
      out[to + output] = total;
    }
  }

  #open(): KernelEvaluator {
    if (this.#evaluator) return this.#evaluator;
    const oldest = open.push(new WeakRef(this)) > MOST_OPEN ? open.shift()?.deref() : undefined;
    if (oldest) {
      oldest.#evaluator?.release();
      oldest.#evaluator = undefined;
    }
    const [rows, count] = [this.#vectors, this.#weights.cols];
    this.#evaluator = new KernelEvaluator({
      x: { rows, members: new Int32Array(0) },
      y: { rows, members: range(count) },
      xRoom: { rows: FEW_ROWS, values: FEW_ROWS * rows.cols },
      isStanding: true,
      precision: this.#precision,
      valueCount: padded(count),
    });
    return this.#evaluator;
  }
}
