import { allocate, checkList } from "./arrays.js";
import { badEntry, checkRowNumber, checkShape, toValues } from "./shape.js";

/** A matrix stored row by row: entry (i, j) is `data[i * cols + j]`. A `Float64Array` is used as it is, not copied. */
export class DenseMatrix {
  readonly rows: number;
  readonly cols: number;
  readonly data: Float64Array;

  constructor(rows: number, cols: number, data: ArrayLike<number>) {
    checkShape("DenseMatrix", rows, cols);
    checkList(`The data of a ${rows}×${cols} DenseMatrix`, data, rows * cols);
    this.rows = rows;
    this.cols = cols;
    this.data = toValues(data, (at) => badEntry("DenseMatrix", Math.floor(at / cols), at % cols, data[at]));
  }

  /** A copy of one row. */
  row(index: number): Float64Array {
    checkRowNumber(index, this.rows);
    return this.data.slice(index * this.cols, (index + 1) * this.cols);
  }

  /** A new matrix of the given rows, in the given order. */
  selectRows(rows: ArrayLike<number>): DenseMatrix {
    const selected = zeros(rows.length, this.cols);
    for (let k = 0; k < rows.length; k++) {
      checkRowNumber(rows[k], this.rows);
      selected.data.set(this.data.subarray(rows[k] * this.cols, (rows[k] + 1) * this.cols), k * this.cols);
    }
    return selected;
  }

  /** Plain data for `JSON.stringify`. */
  toJSON(): { rows: number; cols: number; data: number[] } {
    return { rows: this.rows, cols: this.cols, data: Array.from(this.data) };
  }

  toRows(): number[][] {
    return Array.from({ length: this.rows }, (_, index) => Array.from(this.row(index)));
  }
}

/** A dense matrix of zeros. One that is too large to allocate is refused with TOO_LARGE. */
export function zeros(rows: number, cols: number): DenseMatrix {
  return new DenseMatrix(rows, cols, allocate(rows * cols, `A dense ${rows}×${cols} matrix`));
}
