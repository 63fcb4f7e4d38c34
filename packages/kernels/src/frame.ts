import { type Matrix, Random, SvmError } from "@svm/linalg";
import { ColumnIndex, dot, forEachRow, range, storedValues } from "@svm/linalg/internal";
import { type BuiltInKernel, isStationary, pairFunctionOf } from "./definitions.js";

/** Rows as the loops take them: in a frame, without zeros, and with their norms. Plain data, which a worker can share. */
export interface FramedRows {
  readonly cols: number;
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
  readonly norms: Float64Array;
}

export type MemoryKind = ArrayBufferConstructor | SharedArrayBufferConstructor;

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
  readonly #keptColumns: number;

  constructor(kernel: BuiltInKernel, X: Matrix, centre: boolean = isStationary(kernel)) {
    const used = ColumnIndex.of(X);
    // Where most columns are in use they keep their numbers, and rows may need no copy.
    this.index = 2 * used.columns.length >= X.cols ? new ColumnIndex(range(X.cols)) : used;
    this.#keptColumns = this.index === used ? 0 : X.cols;
    this.origin = centre ? medians(X, this.index) : new Float64Array(this.index.columns.length);
    this.#shifted = range(this.origin.length).filter((position) => this.origin[position] !== 0);
    this.#manhattan = pairFunctionOf(kernel).measure === "manhattan";
  }

  /**
   * Columns that the frame has never seen meet only zeros, so they matter through their norm alone. They are folded
   * into one last column.
   */
  place(X: Matrix, Memory: MemoryKind = ArrayBuffer): FramedRows {
    const { origin } = this;
    const shifted = this.#shifted;
    const given = storedValues(X);
    const isSparse = "indptr" in X;
    if (
      isSparse &&
      Memory === ArrayBuffer &&
      shifted.length === 0 &&
      X.cols <= this.#keptColumns &&
      !given.includes(0)
    ) {
      const { indptr, indices, values } = X;
      return this.#withNorms({ cols: origin.length + 1, indptr, indices, values, norms: new Float64Array(X.rows) });
    }
    const capacity = Math.min(
      (isSparse ? given.length : countNonZeros(given)) + X.rows * shifted.length,
      X.rows * (origin.length + 1),
    );
    const indptr = new Int32Array(new Memory(4 * (X.rows + 1)));
    const indices = new Int32Array(new Memory(4 * capacity));
    const values = new Float64Array(new Memory(8 * capacity));
    const norms = new Float64Array(new Memory(8 * X.rows));
    const rows = { cols: origin.length + 1, indptr, indices, values, norms };
    const columns = isSparse ? X.indices : range(X.cols);
    for (let row = 0; row < X.rows; row++) {
      if (isSparse) this.#placeRow(rows, row, given, X.indptr[row], X.indptr[row + 1], columns, 0);
      else this.#placeRow(rows, row, given, row * X.cols, (row + 1) * X.cols, columns, row * X.cols);
    }
    return this.#withNorms({
      ...rows,
      indices: indices.subarray(0, indptr[X.rows]),
      values: values.subarray(0, indptr[X.rows]),
    });
  }

  #withNorms(rows: FramedRows): FramedRows {
    const { indptr, values, norms } = rows;
    for (let row = 0; row < norms.length; row++) {
      norms[row] = normOf(values, indptr[row], indptr[row + 1], this.#manhattan);
      if (norms[row] < 1e300) continue;
      throw new SvmError(
        "NUMERIC_OVERFLOW",
        `Row ${row} has values too large to square in float64. Scale the features.`,
      );
    }
    return rows;
  }

  /** The row's values are `given[k]` for k from `start` up to `end`, in the columns `columns[k − offset]`. */
  #placeRow(
    { indptr, indices, values }: FramedRows,
    row: number,
    given: Float64Array,
    start: number,
    end: number,
    columns: Int32Array,
    offset: number,
  ): void {
    const { index, origin } = this;
    const shifted = this.#shifted;
    const manhattan = this.#manhattan;
    let at = indptr[row];
    let pending = 0;
    let nextShifted = shifted.length > 0 ? shifted[0] : origin.length;
    let unseen = 0;
    for (let k = start; k < end; k++) {
      const position = index.positionOf(columns[k - offset]);
      let value = given[k];
      if (position < 0) {
        unseen += manhattan ? Math.abs(value) : value * value;
        continue;
      }
      // A zero that the row leaves out is no zero in a shifted column.
      for (; nextShifted <= position; nextShifted = ++pending < shifted.length ? shifted[pending] : origin.length) {
        if (nextShifted === position) value -= origin[position];
        else {
          indices[at] = nextShifted;
          values[at++] = -origin[nextShifted];
        }
      }
      if (value === 0) continue;
      indices[at] = position;
      values[at++] = value;
    }
    for (; pending < shifted.length; pending++) {
      indices[at] = shifted[pending];
      values[at++] = -origin[shifted[pending]];
    }
    if (unseen > 0) {
      indices[at] = origin.length;
      values[at++] = manhattan ? unseen : Math.sqrt(unseen);
    }
    indptr[row + 1] = at;
  }
}

function normOf(values: Float64Array, start: number, end: number, manhattan: boolean): number {
  let norm = 0;
  for (let k = start; k < end; k++) norm += manhattan ? Math.abs(values[k]) : values[k] * values[k];
  return norm;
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
  const counts = new Uint8Array(index.columns.length);
  forEachRow(
    X,
    (_row, columns, values) => {
      for (let k = 0; k < values.length; k++) if (values[k] !== 0) counts[index.positionOf(columns[k])]++;
    },
    sample,
  );
  const seen = new Map<number, number[]>();
  const norms: number[] = [];
  let stored = 0;
  const collect = (_row: number, columns: Int32Array, values: Float64Array): void => {
    norms.push(dot(values, values));
    stored += countNonZeros(values);
    for (let k = 0; k < values.length; k++) {
      const isMostlyFilled = values[k] !== 0 && 2 * counts[index.positionOf(columns[k])] > sample.length;
      if (isMostlyFilled && !seen.get(columns[k])?.push(values[k])) seen.set(columns[k], [values[k]]);
    }
  };
  forEachRow(X, collect, sample);

  const origin = new Float64Array(index.columns.length);
  let spared = 0;
  for (const [column, values] of seen) {
    const zeros = sample.length - values.length;
    const median = values.sort((a, b) => a - b)[values.length >> 1];
    const equal = values.filter((value) => value === median).length;
    if (zeros > equal) continue;
    origin[index.positionOf(column)] = median;
    spared += equal - zeros;
  }
  // A move that is small beside the rows, and hardly shortens them, is not worth a copy.
  const isIdle = dot(origin, origin) < norms.sort((a, b) => a - b)[norms.length >> 1] / 2 && spared < stored / 20;
  return isIdle ? origin.fill(0) : origin;
}
