import { allocate, checkList, range } from "./arrays.js";
import { type DenseMatrix, zeros } from "./dense.js";
import { describe, SvmError } from "./errors.js";
import { badEntry, checkRowNumber, checkShape, toValues } from "./shape.js";

/**
 * A sparse matrix in compressed rows: row i stores `values[k]` in column `indices[k]`, for k from `indptr[i]` up to
 * `indptr[i + 1]`. Columns count from 0. Rows given out of column order are sorted, in a copy.
 */
export class CsrMatrix {
  readonly rows: number;
  readonly cols: number;
  readonly indptr: Int32Array;
  readonly indices: Int32Array;
  readonly values: Float64Array;

  constructor(
    rows: number,
    cols: number,
    indptr: ArrayLike<number>,
    indices: ArrayLike<number>,
    values: ArrayLike<number>,
  ) {
    checkShape("CsrMatrix", rows, cols);
    checkList(`The indptr of a CsrMatrix of ${rows} rows`, indptr, rows + 1);
    checkList("CsrMatrix: indices", indices);
    checkList("CsrMatrix: values", values, indices.length);
    this.rows = rows;
    this.cols = cols;
    this.indptr = toIntegers("indptr", indptr);
    this.indices = toIntegers("indices", indices);
    checkRowStarts(this.indptr, indices.length);
    this.values = toValues(values, (at) => badEntry("CsrMatrix", rowOfEntry(this.indptr, at), indices[at], values[at]));
    if (!hasRisingColumns(this)) {
      const order = columnOrder(this);
      this.indices = order.map((at) => indices[at]);
      this.values = Float64Array.from(order, (at) => values[at]);
    }
  }

  /** One row with its zeros filled in. */
  row(index: number): Float64Array {
    checkRowNumber(index, this.rows);
    const row = allocate(this.cols, `A dense row of ${this.cols} columns`);
    for (let at = this.indptr[index]; at < this.indptr[index + 1]; at++) row[this.indices[at]] = this.values[at];
    return row;
  }

  /** A new matrix of the given rows, in the given order. */
  selectRows(rows: ArrayLike<number>): CsrMatrix {
    const indptr = new Int32Array(rows.length + 1);
    for (let k = 0; k < rows.length; k++) {
      checkRowNumber(rows[k], this.rows);
      indptr[k + 1] = indptr[k] + this.indptr[rows[k] + 1] - this.indptr[rows[k]];
    }
    const indices = new Int32Array(indptr[rows.length]);
    const values = new Float64Array(indices.length);
    for (let k = 0; k < rows.length; k++) {
      const [start, end] = [this.indptr[rows[k]], this.indptr[rows[k] + 1]];
      indices.set(this.indices.subarray(start, end), indptr[k]);
      values.set(this.values.subarray(start, end), indptr[k]);
    }
    return new CsrMatrix(rows.length, this.cols, indptr, indices, values);
  }

  toDense(): DenseMatrix {
    const dense = zeros(this.rows, this.cols);
    for (let row = 0; row < this.rows; row++) {
      for (let at = this.indptr[row]; at < this.indptr[row + 1]; at++) {
        dense.data[row * this.cols + this.indices[at]] = this.values[at];
      }
    }
    return dense;
  }

  /** Plain data for `JSON.stringify`. */
  toJSON(): { rows: number; cols: number; indptr: number[]; indices: number[]; values: number[] } {
    const [indptr, indices, values] = [this.indptr, this.indices, this.values].map((array) => Array.from(array));
    return { rows: this.rows, cols: this.cols, indptr, indices, values };
  }

  toRows(): number[][] {
    return this.toDense().toRows();
  }
}

export function rowOfEntry(indptr: Int32Array, at: number): number {
  return indptr.findLastIndex((start) => start <= at);
}

function refuse(message: string): SvmError {
  return new SvmError("INVALID_DATA", `CsrMatrix: ${message}`);
}

function toIntegers(name: string, given: ArrayLike<unknown>): Int32Array {
  if (given instanceof Int32Array) return given;
  const integers = new Int32Array(given.length);
  for (let at = 0; at < integers.length; at++) {
    const value = given[at];
    if (typeof value !== "number" || (value | 0) !== value) {
      throw refuse(`${name}[${at}] must be a whole number below 2³¹, got ${describe(value)}.`);
    }
    integers[at] = value;
  }
  return integers;
}

function checkRowStarts(indptr: Int32Array, stored: number): void {
  const last = indptr[indptr.length - 1];
  if (indptr[0] !== 0 || last !== stored) {
    throw refuse(`indptr must run from 0 to the ${stored} stored values, but runs from ${indptr[0]} to ${last}.`);
  }
  for (let row = 1; row < indptr.length; row++) {
    if (indptr[row] < indptr[row - 1]) throw refuse(`indptr must never decrease, but does at index ${row}.`);
  }
}

/** Also refuses a column outside the matrix. */
function hasRisingColumns({ rows, cols, indptr, indices }: CsrMatrix): boolean {
  let rising = true;
  for (let row = 0; row < rows; row++) {
    let previous = -1;
    for (let at = indptr[row], end = indptr[row + 1]; at < end; at++) {
      const column = indices[at];
      if (column < 0 || column >= cols) throw refuse(`row ${row} has column ${column}, outside 0 to ${cols - 1}.`);
      if (column <= previous) rising = false;
      previous = column;
    }
  }
  return rising;
}

function columnOrder({ rows, indptr, indices }: CsrMatrix): Int32Array {
  const order = range(indices.length);
  for (let row = 0; row < rows; row++) {
    const entries = order.subarray(indptr[row], indptr[row + 1]).sort((a, b) => indices[a] - indices[b]);
    for (let k = 1; k < entries.length; k++) {
      const column = indices[entries[k]];
      if (column === indices[entries[k - 1]])
        throw refuse(`row ${row} has column ${column} twice. Keep one, or add them.`);
    }
  }
  return order;
}
