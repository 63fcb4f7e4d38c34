// The training rows as the linear solvers see them: columns numbered compactly, and centred without filling in a zero.
// With a free intercept, centring changes only b, and it removes the direction in which rows are most alike.

import { ColumnIndex, CsrMatrix, dot, type Matrix, type Random, range, SvmError, storedValues, sum } from "@svm/linalg";
import type { LinearBackend, RowLoops } from "./backends/backend.js";
import { plainLinear } from "./backends/plain.js";
import { type Columns, transposed } from "./columns.js";
import { addRow, dotRow, type StoredRows, startOf } from "./rows.js";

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
  typicalNorm = Number.NaN;
  /** The rows without the mean taken off, and the back end's loops over them. */
  stored: StoredRows;
  loops: RowLoops;
  #columns: Columns | undefined;
  #order: Int32Array | undefined;
  #scratch: Float64Array | undefined;

  /** `centre`: true for the rows' own mean, or a given point. Rows of weight 0 are left out of the mean. */
  constructor(X: Matrix, centre: boolean | Float64Array, weights?: Float64Array, backend: LinearBackend = plainLinear) {
    const sparse = X instanceof CsrMatrix ? X : undefined;
    let indices = sparse?.indices;
    if (centre instanceof Float64Array) this.columns = range(centre.length);
    else if (sparse && X.cols > MAX_PLAIN_WIDTH + sparse.values.length) {
      const index = ColumnIndex.of(X);
      this.columns = index.columns;
      // A stored zero may be in no column of the index. It adds nothing wherever it goes.
      indices = sparse.indices.map((column) => Math.max(index.positionOf(column), 0));
    } else this.columns = range(X.cols);
    this.rows = X.rows;
    this.width = Math.max(this.columns.length, 1);
    this.stored = { rows: X.rows, width: this.width, values: storedValues(X), indptr: sparse?.indptr, indices };
    this.loops = backend(this.stored);
    this.offset = new Float64Array(this.width);
    this.mean = new Float64Array(this.width);
    this.meanDots = new Float64Array(X.rows);
    this.norms = new Float64Array(X.rows);
    this.all = range(X.rows);
    const counted = weights?.includes(0) ? this.all.filter((row) => weights[row] > 0) : this.all;
    if (centre instanceof Float64Array) this.mean.set(centre);
    else if (centre) this.#average(counted);
    if (centre && this.#shiftFarColumns(counted)) {
      this.loops.release();
      this.loops = backend(this.stored);
      if (centre === true) this.#average(counted);
    }
    const limit = this.#measure(counted);
    if (centre !== true || limit === Infinity) return;
    // A few outliers would drag the mean away from all the others.
    this.#average(counted.filter((row) => this.norms[row] <= limit));
    this.#measure(counted);
  }

  /** The mean number of stored values in a row. */
  get rowLength(): number {
    return this.stored.values.length / this.rows;
  }

  /** Runs `work`, and then lets the back end reuse its memory. The design's last use. */
  use<Result>(work: () => Result): Result {
    try {
      return work();
    } finally {
      this.loops.release();
    }
  }

  /** `rows` in a random order. It lasts until the next call. */
  shuffled(rows: Int32Array, random: Random): Int32Array {
    this.#order ??= new Int32Array(this.rows);
    const order = this.#order.subarray(0, rows.length);
    this.loops.shuffle(rows, random.integer(2 ** 31), order);
    return order;
  }

  /** A number for each row, for any step to write and then read. */
  get scratch(): Float64Array {
    this.#scratch ??= new Float64Array(this.rows);
    return this.#scratch;
  }

  /** Made once, for all the classes of a fit. */
  byColumn(isCentred: boolean): Columns {
    this.#columns ??= transposed(this.stored, isCentred ? this.mean : undefined);
    return this.#columns;
  }

  /** For each column, Σ factors[k] · (x − mean)² over the rows `listed[k]`. */
  centredSquares(listed: Int32Array, factors: Float64Array): Float64Array {
    const { stored, mean } = this;
    const { indices, values } = stored;
    const total = sum(factors);
    const squares = mean.map((centre) => total * centre * centre);
    for (let k = 0; k < listed.length; k++) {
      const first = startOf(stored, listed[k]);
      for (let at = first, end = startOf(stored, listed[k] + 1); at < end; at++) {
        const j = indices ? indices[at] : at - first;
        squares[j] += factors[k] * values[at] * (values[at] - 2 * mean[j]);
      }
    }
    return squares.map((value) => Math.max(value, 0));
  }

  /** The intercept for the rows as they were given, from the one for the centred rows. */
  uncentre(weights: Float64Array, intercept: number): number {
    return intercept - dot(weights, this.mean) - dot(weights, this.offset);
  }

  #average(rows: Int32Array): void {
    this.loops.addRows(rows, this.scratch.fill(1 / rows.length), this.mean.fill(0));
  }

  /** Fills in the norms. Returns the one beyond which a row is an outlier, or infinity if no row that counts is one. */
  #measure(counted: Int32Array): number {
    const { norms } = this;
    this.meanNorm = dot(this.mean, this.mean);
    const { total, largest } = this.loops.measure(this.mean, this.meanDots, norms);
    const huge = total < 1e300 ? -1 : norms.findIndex((norm) => !(norm < 1e300));
    if (huge >= 0) {
      const message = `Row ${huge} has values too large to square in float64. Scale the features.`;
      throw new SvmError("NUMERIC_OVERFLOW", message);
    }
    const sample = new Float64Array(Math.min(counted.length, 101));
    const sorted = sample.map((_, k) => norms[counted[Math.floor((k * counted.length) / sample.length)]]).sort();
    const limit = OUTLIER_NORM_RATIO * sorted[Math.floor(0.9 * (sample.length - 1))] || Infinity;
    const isPlain = largest <= limit && counted === this.all;
    const { capped, outliers } = isPlain ? { capped: total, outliers: 0 } : cappedTotal(norms, counted, limit);
    this.typicalNorm = counted.length > 0 ? capped / counted.length : 0;
    return outliers > 0 ? limit : Infinity;
  }

  /** Moves the mean of each far column into `offset`, and tells whether there was one. */
  #shiftFarColumns(rows: Int32Array): boolean {
    const { stored, width, mean, offset } = this;
    const { indices, values } = stored;
    const isNear = (value: number, j: number): boolean =>
      FAR_MEAN_RATIO * Math.abs(value - mean[j]) < Math.abs(mean[j]);
    const columnAt = (at: number): number => (indices ? indices[at] : at % width);
    // A far column is near its mean in every row, so a few rows rule out nearly all the others.
    const near = new Int32Array(width);
    for (let k = 0; k < rows.length; k++) {
      let left = 0;
      for (let at = startOf(stored, rows[k]), end = startOf(stored, rows[k] + 1); at < end; at++)
        if (isNear(values[at], columnAt(at)) && ++near[columnAt(at)] > k) left++;
      if (left === 0) return false;
    }
    if (rows.length === 0) return false;
    for (let j = 0; j < width; j++) {
      if (near[j] < rows.length) continue;
      offset[j] = mean[j];
      mean[j] = 0;
    }
    this.stored = { ...stored, values: values.map((value, at) => (value === 0 ? 0 : value - offset[columnAt(at)])) };
    return true;
  }
}

function cappedTotal(norms: Float64Array, rows: Int32Array, limit: number): { capped: number; outliers: number } {
  let capped = 0;
  let outliers = 0;
  for (let k = 0; k < rows.length; k++) {
    const norm = norms[rows[k]];
    capped += Math.min(norm, limit);
    if (norm > limit) outliers++;
  }
  return { capped, outliers };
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
    return (
      dotRow(design.stored, row, this.sum) - this.alongMean + this.total * (design.meanNorm - design.meanDots[row])
    );
  }

  add(design: Design, row: number, factor: number): void {
    addRow(design.stored, row, factor, this.sum);
    this.total += factor;
    this.alongMean += factor * design.meanDots[row];
  }

  copy(): CentredVector {
    return Object.assign(new CentredVector(0), this, { sum: this.sum.slice() });
  }

  /** With `keepsZeros`, a column that none of the summed rows has stays 0. */
  toArray(mean: Float64Array, keepsZeros: boolean = false): Float64Array {
    const { sum, total } = this;
    const weights = new Float64Array(sum.length);
    for (let j = 0; j < sum.length; j++) if (!keepsZeros || sum[j] !== 0) weights[j] = sum[j] - total * mean[j];
    return weights;
  }
}
