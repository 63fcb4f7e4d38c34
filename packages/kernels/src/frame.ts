import { type Matrix, Random, SvmError } from "@svm/linalg";
import { ColumnIndex, checkMemory, forEachRow, range, storedValues } from "@svm/linalg/internal";
import { type BuiltInKernel, isStationary, pairFunctionOf } from "./definitions.js";

/** Rows as the loops take them: in a frame, without zeros, and with their norms. Plain data, which a worker can share. */
export interface FramedRows {
  readonly cols: number;
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
  readonly norms: Float64Array;
}

const SAMPLE_ROWS = 31;

/**
 * The coordinates in which a kernel is computed. Only the columns in use are numbered, and the origin may move into the
 * data, so that a column of timestamps loses no digits. Dense and sparse forms of one matrix come out the same.
 */
export class Frame {
  readonly index: ColumnIndex;
  /** By position in `index`. */
  readonly origin: Float64Array;
  readonly #shifted: Int32Array;
  readonly #manhattan: boolean;

  constructor(kernel: BuiltInKernel, X: Matrix, centre: boolean = isStationary(kernel)) {
    this.index = ColumnIndex.of(X);
    this.origin = centre ? medians(X, this.index) : new Float64Array(this.index.columns.length);
    this.#shifted = range(this.origin.length).filter((position) => this.origin[position] !== 0);
    this.#manhattan = pairFunctionOf(kernel).measure === "manhattan";
  }

  /**
   * Columns that the frame has never seen meet only zeros, so they matter through their norm alone. They are folded
   * into one last column.
   */
  place(X: Matrix, Memory: ArrayBufferConstructor | SharedArrayBufferConstructor = ArrayBuffer): FramedRows {
    const { index, origin } = this;
    const shifted = this.#shifted;
    const manhattan = this.#manhattan;
    const room = countNonZeros(storedValues(X)) + X.rows * shifted.length;
    const capacity = Math.min(room, X.rows * (origin.length + 1));
    checkMemory(12 * capacity, `A working copy of ${capacity} values`, "Use fewer rows or columns.");
    const indptr = new Int32Array(new Memory(4 * (X.rows + 1)));
    const indices = new Int32Array(new Memory(4 * capacity));
    const values = new Float64Array(new Memory(8 * capacity));
    const norms = new Float64Array(new Memory(8 * X.rows));

    forEachRow(X, (row, columns, given) => {
      let at = indptr[row];
      let pending = 0;
      let unseen = 0;
      for (let k = 0; k <= given.length; k++) {
        const position = k < given.length ? index.positionOf(columns[k]) : origin.length;
        if (position < 0) {
          unseen += manhattan ? Math.abs(given[k]) : given[k] * given[k];
          continue;
        }
        // A zero that the row leaves out is no zero in a shifted column.
        for (; pending < shifted.length && shifted[pending] <= position; pending++) {
          if (shifted[pending] === position) continue;
          indices[at] = shifted[pending];
          values[at++] = -origin[shifted[pending]];
        }
        const value = k < given.length ? given[k] - origin[position] : manhattan ? unseen : Math.sqrt(unseen);
        if (value === 0) continue;
        indices[at] = position;
        values[at++] = value;
      }
      indptr[row + 1] = at;
      let norm = 0;
      for (let k = indptr[row]; k < at; k++) norm += manhattan ? Math.abs(values[k]) : values[k] * values[k];
      if (!(norm < 1e300)) {
        throw new SvmError(
          "NUMERIC_OVERFLOW",
          `Row ${row} has values too large to square in float64. Scale the features.`,
        );
      }
      norms[row] = norm;
    });
    const stored = indptr[X.rows];
    return {
      cols: origin.length + 1,
      indptr,
      indices: indices.subarray(0, stored),
      values: values.subarray(0, stored),
      norms,
    };
  }
}

function countNonZeros(values: Float64Array): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) if (values[at] !== 0) count++;
  return count;
}

/**
 * Each column's median over a sample of rows, or 0 where subtracting it would add stored values. A median, unlike a
 * mean, leaves sparse columns alone and keeps whole numbers whole.
 */
function medians(X: Matrix, index: ColumnIndex): Float64Array {
  const random = new Random(0);
  const sample = X.rows <= SAMPLE_ROWS ? range(X.rows) : range(SAMPLE_ROWS).map(() => random.integer(X.rows));
  const seen = new Map<number, number[]>();
  const collect = (_row: number, columns: Int32Array, values: Float64Array): void => {
    for (let k = 0; k < values.length; k++) {
      if (values[k] !== 0 && !seen.get(columns[k])?.push(values[k])) seen.set(columns[k], [values[k]]);
    }
  };
  forEachRow(X, collect, sample);

  const origin = new Float64Array(index.columns.length);
  for (const [column, values] of seen) {
    const zeros = sample.length - values.length;
    if (zeros >= values.length) continue;
    const median = values.sort((a, b) => a - b)[values.length >> 1];
    if (zeros <= values.filter((value) => value === median).length) origin[index.positionOf(column)] = median;
  }
  return origin;
}
