import { ColumnIndex, largestMagnitude, type Matrix, Random, range, SvmError, storedValues } from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";
import { type BuiltInKernel, isStationary, pairFunctionOf } from "./definitions.js";

/** Transformed rows in CSR form, without zeros, and with their norms. */
export interface TransformedRows {
  readonly cols: number;
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;
  readonly norms: Float64Array;
}

/** Up to this many columns, unused ones cost less than the search for them. */
const FEW_COLUMNS = 1024;
const SAMPLE_ROWS = 31;

/**
 * The coordinates in which a kernel is computed. Only the columns in use are numbered, and the origin may move into the
 * data, so that a column of timestamps loses no digits. Dense and sparse forms of one matrix come out the same.
 */
export class ColumnTransform {
  readonly index: ColumnIndex;
  /** By position in `index`. */
  readonly origin: Float64Array;
  /** The positions at which the origin is not 0. */
  readonly shifted: Int32Array;
  readonly #isManhattan: boolean;
  /** Columns below this keep their numbers. */
  readonly #keptColumns: number;

  constructor(kernel: BuiltInKernel, X: Matrix, centre: boolean = isStationary(kernel)) {
    const used = X.cols > FEW_COLUMNS ? ColumnIndex.of(X) : undefined;
    this.index = used && 2 * used.columns.length < X.cols ? used : new ColumnIndex(range(X.cols));
    this.#keptColumns = this.index === used ? 0 : X.cols;
    const { origin, shifted } = chooseOrigin(X, this.index, centre ? Math.min(X.rows, SAMPLE_ROWS) : 0);
    this.origin = origin;
    this.shifted = shifted;
    this.#isManhattan = pairFunctionOf(kernel).measure === "manhattan";
  }

  /** No fewer than the values that `apply` gives these rows, in all and in the longest. */
  sizeBound(X: Matrix, rows: Int32Array): { total: number; longest: number } {
    const width = this.origin.length + 1;
    if (!("indptr" in X) && width <= FEW_COLUMNS) return { total: rows.length * width, longest: width };
    let [total, longest] = [0, 0];
    for (let k = 0; k < rows.length; k++) {
      const given = "indptr" in X ? X.indptr[rows[k] + 1] - X.indptr[rows[k]] : countNonZeros(X.data, rows[k], X.cols);
      const length = Math.min(given + this.shifted.length, width);
      total += length;
      if (length > longest) longest = length;
    }
    return { total, longest };
  }

  /**
   * Columns that the transform has never seen meet only zeros, so they matter through their norm alone. They are folded
   * into one last column.
   */
  apply(X: Matrix, rows: Int32Array = range(X.rows)): TransformedRows {
    const result = this.#unchanged(X, rows) ?? this.#copied(X, rows);
    const { indptr, values, norms } = result;
    for (let k = 0; k < norms.length; k++) norms[k] = normOf(values, indptr[k], indptr[k + 1], this.#isManhattan);
    checkNorms(norms, rows);
    return result;
  }

  /** A run of sparse rows that the transform leaves alone needs no copy. */
  #unchanged(X: Matrix, rows: Int32Array): TransformedRows | undefined {
    if (!("indptr" in X) || this.shifted.length > 0 || X.cols > this.#keptColumns || rows.length === 0)
      return undefined;
    const start = X.indptr[rows[0]];
    const indptr = new Int32Array(rows.length + 1);
    for (let k = 0; k < rows.length; k++) {
      if (rows[k] !== rows[0] + k) return undefined;
      indptr[k + 1] = X.indptr[rows[k] + 1] - start;
    }
    const end = start + indptr[rows.length];
    const [indices, values] = [X.indices.subarray(start, end), X.values.subarray(start, end)];
    if (values.includes(0)) return undefined;
    return { cols: this.origin.length + 1, indptr, indices, values, norms: new Float64Array(rows.length) };
  }

  #copied(X: Matrix, rows: Int32Array): TransformedRows {
    const { total } = this.sizeBound(X, rows);
    const indptr = new Int32Array(rows.length + 1);
    const [indices, values] = [new Int32Array(total), new Float64Array(total)];
    const given = storedValues(X);
    const columns = "indptr" in X ? X.indices : range(X.cols);
    for (let k = 0; k < rows.length; k++) {
      const start = "indptr" in X ? X.indptr[rows[k]] : rows[k] * X.cols;
      const end = "indptr" in X ? X.indptr[rows[k] + 1] : start + X.cols;
      indptr[k + 1] = this.#copyRow(indices, values, indptr[k], given, start, end, columns, "indptr" in X ? 0 : start);
    }
    const stored = indptr[rows.length];
    return {
      cols: this.origin.length + 1,
      indptr,
      indices: indices.subarray(0, stored),
      values: values.subarray(0, stored),
      norms: new Float64Array(rows.length),
    };
  }

  /**
   * The row's values are `given[k]` for k from `start` up to `end`, in the columns `columns[k − offset]`. They are
   * written from position `at`, and the position after them is returned.
   */
  #copyRow(
    indices: Int32Array,
    values: Float64Array,
    at: number,
    given: Float64Array,
    start: number,
    end: number,
    columns: Int32Array,
    offset: number,
  ): number {
    const { index, origin, shifted } = this;
    const kept = this.#keptColumns;
    const isManhattan = this.#isManhattan;
    let pending = 0;
    let nextShifted = shifted.length > 0 ? shifted[0] : origin.length;
    let unseen = 0;
    for (let k = start; k < end; k++) {
      const column = columns[k - offset];
      const position = column < kept ? column : index.positionOf(column);
      let value = given[k];
      if (position < 0) {
        unseen += isManhattan ? Math.abs(value) : value * value;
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
      values[at++] = isManhattan ? unseen : Math.sqrt(unseen);
    }
    return at;
  }
}

/** Returns the largest. `rows` are the numbers by which the user knows them. */
export function checkNorms(norms: Float64Array, rows: Int32Array): number {
  const largest = largestMagnitude(norms);
  if (largest < 1e300) return largest;
  const row = rows[norms.findIndex((norm) => !(norm < 1e300))];
  throw new SvmError("NUMERIC_OVERFLOW", `Row ${row} has values too large to square in float64.`, [SCALE_FEATURES]);
}

function normOf(values: Float64Array, start: number, end: number, isManhattan: boolean): number {
  let norm = 0;
  for (let k = start; k < end; k++) norm += isManhattan ? Math.abs(values[k]) : values[k] * values[k];
  return norm;
}

function countNonZeros(data: Float64Array, row: number, cols: number): number {
  let count = 0;
  for (let at = row * cols, end = at + cols; at < end; at++) if (data[at] !== 0) count++;
  return count;
}

/**
 * Each column's median over a sample of rows, or 0 where subtracting it would add stored values. A median, unlike a
 * mean, leaves sparse columns alone and keeps whole numbers whole.
 */
function chooseOrigin(X: Matrix, index: ColumnIndex, sampleSize: number): Pick<ColumnTransform, "origin" | "shifted"> {
  const origin = new Float64Array(index.columns.length);
  const { byPosition, norms, stored } = sampleColumns(X, index, sampleSize);
  const shifted: number[] = [];
  let [spared, originNorm] = [0, 0];
  byPosition.forEach((values, position) => {
    const zeros = sampleSize - values.length;
    if (zeros >= values.length) return;
    const sorted = new Float64Array(values).sort();
    const median = sorted[values.length >> 1];
    const equal = sorted.lastIndexOf(median) - sorted.indexOf(median) + 1;
    if (zeros > equal) return;
    origin[position] = median;
    shifted.push(position);
    spared += equal - zeros;
    originNorm += median * median;
  });
  // A move that is small beside the rows, and hardly shortens them, is not worth a copy.
  const isNegligible = originNorm < norms.sort()[sampleSize >> 1] / 2 && spared < stored / 20;
  return isNegligible
    ? { origin: origin.fill(0), shifted: range(0) }
    : { origin, shifted: new Int32Array(shifted).sort() };
}

/** The values other than 0 that a sample of rows has in each column, and the rows' squared norms. */
function sampleColumns(
  X: Matrix,
  index: ColumnIndex,
  sampleSize: number,
): { byPosition: Map<number, number[]>; norms: Float64Array; stored: number } {
  const random = new Random(0);
  const given = storedValues(X);
  const columns = "indptr" in X ? X.indices : undefined;
  const byPosition = new Map<number, number[]>();
  const norms = new Float64Array(sampleSize);
  let stored = 0;
  for (let k = 0; k < sampleSize; k++) {
    const row = sampleSize === X.rows ? k : random.integer(X.rows);
    const start = "indptr" in X ? X.indptr[row] : row * X.cols;
    const end = "indptr" in X ? X.indptr[row + 1] : start + X.cols;
    for (let at = start; at < end; at++) {
      const value = given[at];
      if (value === 0) continue;
      const position = index.positionOf(columns ? columns[at] : at - start);
      if (!byPosition.get(position)?.push(value)) byPosition.set(position, [value]);
      norms[k] += value * value;
      stored++;
    }
  }
  return { byPosition, norms, stored };
}
