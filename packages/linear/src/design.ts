// The training rows as the linear solvers see them: columns numbered compactly, and centred without filling in a zero.
// With a free intercept, centring changes only b, and it removes the direction in which rows are most alike.

import {
  ColumnIndex,
  CsrMatrix,
  dot,
  largestMagnitude,
  type Matrix,
  range,
  SvmError,
  storedValues,
  sum,
} from "@svm/linalg";
import { type Columns, transposed } from "./columns.js";
import { type StoredRows, WasmRows } from "./wasm-rows.js";

/** If a matrix has more columns than this and than stored values, the columns in use are renumbered. */
const MAX_PLAIN_WIDTH = 1 << 16;
/** A column whose mean is this many times its range is shifted in a copy, since centring it on the fly would cancel. */
const FAR_MEAN_RATIO = 100;
/** A row is an outlier if its squared norm is this many times the 90th percentile. */
const OUTLIER_NORM_RATIO = 400;

export class Design {
  readonly rows: number;
  readonly width: number;
  /** 0, 1, 2 … for each row. */
  readonly all: Int32Array;
  /** The rows in WebAssembly memory, during `withLoops`. */
  loops: WasmRows | undefined;
  #columns: Columns | undefined;
  /** The original column at each position. */
  readonly columns: Int32Array;
  /** What was taken off each column in a copy, and what is taken off on the fly. */
  readonly offset: Float64Array;
  readonly mean: Float64Array;
  /** mean·mean, and for each row x·mean and ‖x − mean‖². */
  meanNorm = Number.NaN;
  readonly meanDots: Float64Array;
  readonly norms: Float64Array;
  /** The mean of `norms` over the rows that count, with outliers capped. */
  readonly typicalNorm: number = 0;
  readonly #starts: Int32Array | undefined;
  readonly #indices: Int32Array | undefined;
  #values: Float64Array;

  /** `centre`: true for the rows' own mean, or a given point. Rows of weight 0 are left out of the mean. */
  constructor(X: Matrix, centre: boolean | Float64Array, weights?: Float64Array) {
    this.rows = X.rows;
    this.#values = storedValues(X);
    this.columns = range(X instanceof CsrMatrix && X.cols > MAX_PLAIN_WIDTH + X.values.length ? 0 : X.cols);
    if (X instanceof CsrMatrix) [this.#starts, this.#indices] = [X.indptr, X.indices];
    if (centre instanceof Float64Array) this.columns = range(centre.length);
    else if (X instanceof CsrMatrix && this.columns.length < X.cols) {
      const index = ColumnIndex.of(X);
      this.columns = index.columns;
      // A stored zero may be in no column of the index. It adds nothing wherever it goes.
      this.#indices = X.indices.map((column) => Math.max(index.positionOf(column), 0));
    }
    this.width = Math.max(this.columns.length, 1);
    this.offset = new Float64Array(this.width);
    this.mean = new Float64Array(this.width);
    this.meanDots = new Float64Array(X.rows);
    this.norms = new Float64Array(X.rows);
    const all = range(X.rows);
    this.all = all;
    const counted = weights?.includes(0) ? all.filter((row) => weights[row] > 0) : all;
    if (centre instanceof Float64Array) {
      this.mean.set(centre);
      this.#shiftFarColumns(counted);
    } else if (centre) {
      this.#average(counted);
      if (this.#shiftFarColumns(counted)) this.#average(counted);
    }
    let limit = this.#measure(counted);
    // A few outliers would drag the mean away from all the others.
    const tame =
      centre === true && largestMagnitude(this.norms) > limit
        ? counted.filter((row) => this.norms[row] <= limit)
        : counted;
    if (tame.length < counted.length) {
      this.#average(tame);
      limit = this.#measure(counted);
    }
    for (let k = 0; k < counted.length; k++)
      this.typicalNorm += Math.min(this.norms[counted[k]], limit) / counted.length;
  }

  /** Runs `work` with the rows copied for WebAssembly, unless `isPlain` or that is not there. Nested calls share the copy. */
  withLoops<Result>(isPlain: boolean | undefined, work: () => Result): Result {
    if (isPlain || this.loops) return work();
    const loops = WasmRows.open(this.#stored());
    this.loops = loops;
    try {
      return work();
    } finally {
      loops?.release();
      this.loops = undefined;
    }
  }

  /** Made once, for all the classes of a fit. */
  byColumn(isCentred: boolean): Columns {
    this.#columns ??= transposed(this.#stored(), isCentred ? this.mean : undefined);
    return this.#columns;
  }

  /** out[k] = x·v + shift for the row `listed[k]`, without the mean. */
  multiply(v: Float64Array, out: Float64Array, shift: number, listed: Int32Array = this.all): void {
    if (this.loops) this.loops.multiply(listed, v, out);
    else for (let k = 0; k < listed.length; k++) out[k] = this.dot(listed[k], v);
    for (let k = 0; k < listed.length; k++) out[k] += shift;
  }

  /** v += factors[k] · x for the row `listed[k]`, without the mean. */
  addRows(factors: Float64Array, v: Float64Array, listed: Int32Array = this.all): void {
    if (this.loops) this.loops.addRows(listed, factors, v);
    else for (let k = 0; k < listed.length; k++) if (factors[k] !== 0) this.addTo(listed[k], factors[k], v);
  }

  /** For each column, Σ factors[k] · (x − mean)² over the rows `listed[k]`. */
  centredSquares(listed: Int32Array, factors: Float64Array): Float64Array {
    const { width, mean } = this;
    const [starts, indices, values] = [this.#starts, this.#indices, this.#values];
    const total = sum(factors);
    const squares = mean.map((centre) => total * centre * centre);
    for (let k = 0; k < listed.length; k++) {
      const first = starts ? starts[listed[k]] : listed[k] * width;
      for (let at = first, end = starts ? starts[listed[k] + 1] : first + width; at < end; at++) {
        const j = indices ? indices[at] : at - first;
        squares[j] += factors[k] * values[at] * (values[at] - 2 * mean[j]);
      }
    }
    return squares.map((value) => Math.max(value, 0));
  }

  /** x·v, without the mean. */
  dot(row: number, v: Float64Array): number {
    const values = this.#values;
    const starts = this.#starts;
    const indices = this.#indices;
    // Two sums, so that each addition need not wait for the one before.
    let even = 0;
    let odd = 0;
    if (starts === undefined || indices === undefined) {
      const { width } = this;
      const start = row * width;
      for (let j = 1; j < width; j += 2) {
        even += values[start + j - 1] * v[j - 1];
        odd += values[start + j] * v[j];
      }
      return even + odd + (width & 1 ? values[start + width - 1] * v[width - 1] : 0);
    }
    const last = starts[row + 1] - 1;
    let at = starts[row];
    for (; at < last; at += 2) {
      even += values[at] * v[indices[at]];
      odd += values[at + 1] * v[indices[at + 1]];
    }
    return even + odd + (at === last ? values[at] * v[indices[at]] : 0);
  }

  /** v += factor · x, without the mean. */
  addTo(row: number, factor: number, v: Float64Array): void {
    const values = this.#values;
    const starts = this.#starts;
    const indices = this.#indices;
    if (starts === undefined || indices === undefined) {
      for (let j = 0, width = this.width, at = row * width; j < width; j++) v[j] += factor * values[at + j];
    } else for (let at = starts[row], end = starts[row + 1]; at < end; at++) v[indices[at]] += factor * values[at];
  }

  /** The intercept for the rows as they were given, from the one for the centred rows. */
  uncentre(weights: Float64Array, intercept: number): number {
    return intercept - dot(weights, this.mean) - dot(weights, this.offset);
  }

  #stored(): StoredRows {
    return { rows: this.rows, width: this.width, values: this.#values, indptr: this.#starts, indices: this.#indices };
  }

  #squares(row: number): number {
    const values = this.#values;
    const end = this.#starts ? this.#starts[row + 1] : (row + 1) * this.width;
    let sum = 0;
    for (let at = this.#starts ? this.#starts[row] : row * this.width; at < end; at++) sum += values[at] * values[at];
    return sum;
  }

  #average(rows: Int32Array): void {
    this.mean.fill(0);
    for (let k = 0; k < rows.length; k++) this.addTo(rows[k], 1 / rows.length, this.mean);
  }

  /** Fills in the norms, and returns the one beyond which a row is an outlier. */
  #measure(counted: Int32Array): number {
    this.meanNorm = dot(this.mean, this.mean);
    for (let row = 0; row < this.rows; row++) {
      this.meanDots[row] = this.meanNorm > 0 ? this.dot(row, this.mean) : 0;
      this.norms[row] = Math.max(this.#squares(row) - 2 * this.meanDots[row] + this.meanNorm, 0);
      if (this.norms[row] < 1e300) continue;
      throw new SvmError(
        "NUMERIC_OVERFLOW",
        `Row ${row} has values too large to square in float64. Scale the features.`,
      );
    }
    const sample = new Float64Array(Math.min(counted.length, 101));
    const sorted = sample.map((_, k) => this.norms[counted[Math.floor((k * counted.length) / sample.length)]]).sort();
    return OUTLIER_NORM_RATIO * sorted[Math.floor(0.9 * (sample.length - 1))] || Infinity;
  }

  /** Moves the mean of each far column into `offset`, and tells whether there was one. */
  #shiftFarColumns(rows: Int32Array): boolean {
    const { width, mean, offset } = this;
    const isNear = (value: number, j: number): boolean =>
      FAR_MEAN_RATIO * Math.abs(value - mean[j]) < Math.abs(mean[j]);
    const values = new Float64Array(width);
    if (rows.length > 0) this.addTo(rows[0], 1, values);
    // A far column is near its mean in every row, so the first row rules out nearly all the others.
    if (!values.some(isNear)) return false;
    const [starts, indices, stored] = [this.#starts, this.#indices, this.#values];
    const columnAt = (at: number): number => (indices ? indices[at] : at % width);
    const near = new Int32Array(width);
    for (const row of rows) {
      const end = starts ? starts[row + 1] : (row + 1) * width;
      for (let at = starts ? starts[row] : row * width; at < end; at++)
        if (isNear(stored[at], columnAt(at))) near[columnAt(at)]++;
    }
    if (!near.includes(rows.length)) return false;
    for (let j = 0; j < width; j++) if (near[j] === rows.length) [offset[j], mean[j]] = [mean[j], 0];
    this.#values = stored.map((value, at) => (value === 0 ? 0 : value - offset[columnAt(at)]));
    return true;
  }
}

/** w = Σ δᵢ(xᵢ − mean), held as `sum` − `total` · mean so that a step touches only its row's stored values. */
export class CentredVector {
  sum: Float64Array;
  total = 0;
  /** mean·sum */
  alongMean = 0;

  constructor(width: number) {
    this.sum = new Float64Array(width);
  }

  /** w·(x − mean) */
  at(design: Design, row: number): number {
    return design.dot(row, this.sum) - this.alongMean + this.total * (design.meanNorm - design.meanDots[row]);
  }

  add(design: Design, row: number, factor: number): void {
    design.addTo(row, factor, this.sum);
    this.total += factor;
    this.alongMean += factor * design.meanDots[row];
  }

  toArray(mean: Float64Array): Float64Array {
    const { sum, total } = this;
    const weights = new Float64Array(sum.length);
    for (let j = 0; j < sum.length; j++) weights[j] = sum[j] - total * mean[j];
    return weights;
  }
}
