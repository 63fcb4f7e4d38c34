import {
  allocate,
  ColumnIndex,
  CsrMatrix,
  type DenseMatrix,
  firstNonFinite,
  type Matrix,
  range,
  SvmError,
  storedValues,
  type Warning,
  zeros,
} from "@svm/linalg";
import { type Rows, toFittedWidth } from "./input.js";
import { Step } from "./step.js";

/** Column `columns[k]` becomes (x − centres[k]) / spreads[k]. Every other column becomes 0. */
export interface ScalingState {
  readonly width: number;
  readonly columns: Int32Array;
  readonly centres: Float64Array;
  readonly spreads: Float64Array;
}

/** A fitted scaler. */
export class Scaling extends Step {
  readonly warnings: readonly Warning[];
  readonly inputWidth: number;
  readonly outputWidth: number;
  readonly #state: ScalingState;
  readonly #index: ColumnIndex;
  /** The positions of the columns in which a zero does not stay zero. */
  readonly #shifted: Int32Array;

  constructor(state: ScalingState, warnings: readonly Warning[]) {
    super();
    this.inputWidth = this.outputWidth = state.width;
    this.warnings = Object.freeze(warnings);
    this.#state = state;
    this.#index = new ColumnIndex(state.columns);
    this.#shifted = range(state.columns.length).filter((k) => state.centres[k] !== 0);
    Object.freeze(this);
  }

  /** A new matrix of the fitted width, sparse if `X` is. */
  transform(X: Rows): Matrix {
    const matrix = toFittedWidth(X, this.#state.width);
    const scaled = matrix instanceof CsrMatrix ? this.#scaleSparse(matrix) : this.#scaleDense(matrix);
    if (firstNonFinite(storedValues(scaled)) < 0) return scaled;
    throw new SvmError(
      "NUMERIC_OVERFLOW",
      "A value lies so far outside the fitted range that scaling it overflows. Check the rows.",
    );
  }

  toJSON(): Record<string, unknown> {
    const { width, columns, centres, spreads } = this.#state;
    return {
      type: "scaling",
      width,
      columns: Array.from(columns),
      centres: Array.from(centres),
      spreads: Array.from(spreads),
    };
  }

  #scaleDense({ rows, cols, data }: DenseMatrix): DenseMatrix {
    const { columns, centres, spreads } = this.#state;
    const scaled = zeros(rows, cols);
    for (let start = 0; start < data.length; start += cols) {
      for (let k = 0; k < columns.length; k++)
        scaled.data[start + columns[k]] = (data[start + columns[k]] - centres[k]) / spreads[k];
    }
    return scaled;
  }

  #scaleSparse(X: CsrMatrix): CsrMatrix {
    const { width, columns, centres, spreads } = this.#state;
    const shifted = this.#shifted;
    const capacity = Math.min(X.values.length + X.rows * shifted.length, X.rows * columns.length);
    const values = allocate(capacity, `Scaling ${X.rows} rows`);
    const indices = new Int32Array(capacity);
    const indptr = new Int32Array(X.rows + 1);
    let stored = 0;
    const put = (position: number, value: number): void => {
      indices[stored] = columns[position];
      values[stored++] = (value - centres[position]) / spreads[position];
    };
    for (let row = 0; row < X.rows; row++) {
      let next = 0;
      for (let at = X.indptr[row]; at < X.indptr[row + 1]; at++) {
        const position = this.#index.positionOf(X.indices[at]);
        if (position < 0) continue;
        for (; next < shifted.length && shifted[next] <= position; next++)
          if (shifted[next] < position) put(shifted[next], 0);
        put(position, X.values[at]);
      }
      for (; next < shifted.length; next++) put(shifted[next], 0);
      indptr[row + 1] = stored;
    }
    return new CsrMatrix(X.rows, width, indptr, indices.subarray(0, stored), values.subarray(0, stored));
  }
}
