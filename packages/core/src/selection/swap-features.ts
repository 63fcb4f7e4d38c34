// Rows that take some of their features from other rows.

import { CsrMatrix, DenseMatrix, type Matrix, range } from "@svm/linalg";

/** The features from `start` up to `end`. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

interface Swapped {
  /** At least the rows that differ from what they were. In a sparse column, most do not. */
  readonly changed: Int32Array;
  /** Those rows as they now are, until the next swap. */
  readonly rows: Matrix;
}

/** Row i takes the features in `span` from row `donors[i]`. */
export type Swap = (span: Span) => (donors: Int32Array) => Swapped;

export function featureSwapper(X: Matrix): Swap {
  return X instanceof DenseMatrix ? denseSwapper(X) : (span) => (donors) => swapSparse(X, span, donors);
}

function areEqual(list: ArrayLike<number>, first: number, second: number, length: number): boolean {
  for (let k = 0; k < length; k++) if (list[first + k] !== list[second + k]) return false;
  return true;
}

/** One copy serves every swap, since making a wide matrix costs about as much as predicting on it. */
function denseSwapper(X: DenseMatrix): Swap {
  const all = range(X.rows);
  const copy = X.selectRows(all);
  const fill = ({ start, end }: Span, donors: Int32Array): void => {
    for (const row of all)
      for (let k = start; k < end; k++) copy.data[row * X.cols + k] = X.data[donors[row] * X.cols + k];
  };
  let last: Span = { start: 0, end: 0 };
  return (span) => (donors) => {
    fill(last, all);
    fill(span, donors);
    last = span;
    const startOf = (row: number): number => row * X.cols + span.start;
    const changed = all.filter((row) => !areEqual(X.data, startOf(row), startOf(donors[row]), span.end - span.start));
    return 2 * changed.length > X.rows ? { changed: all, rows: copy } : { changed, rows: copy.selectRows(changed) };
  };
}

/** For each row, the place of its first stored value in `column` or after it. */
function placesOf({ rows, indptr, indices }: CsrMatrix, column: number): Int32Array {
  return range(rows).map((row) => {
    let low = indptr[row];
    let high = indptr[row + 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (indices[middle] < column) low = middle + 1;
      else high = middle;
    }
    return low;
  });
}

function swapSparse(X: CsrMatrix, { start, end }: Span, donors: Int32Array): Swapped {
  const starts = placesOf(X, start);
  const ends = placesOf(X, end);
  const countOf = (row: number): number => ends[row] - starts[row];
  const areAlike = (a: number, b: number): boolean =>
    countOf(a) === countOf(b) &&
    areEqual(X.indices, starts[a], starts[b], countOf(a)) &&
    areEqual(X.values, starts[a], starts[b], countOf(a));
  const changed = range(X.rows).filter((row) => !areAlike(row, donors[row]));

  const indptr = new Int32Array(changed.length + 1);
  for (const [k, row] of changed.entries())
    indptr[k + 1] = indptr[k] + X.indptr[row + 1] - X.indptr[row] - countOf(row) + countOf(donors[row]);
  const indices = new Int32Array(indptr[changed.length]);
  const values = new Float64Array(indices.length);
  let stored = 0;
  const append = (from: number, to: number): void => {
    for (let at = from; at < to; at++, stored++) {
      indices[stored] = X.indices[at];
      values[stored] = X.values[at];
    }
  };
  for (const row of changed) {
    append(X.indptr[row], starts[row]);
    append(starts[donors[row]], ends[donors[row]]);
    append(ends[row], X.indptr[row + 1]);
  }
  return { changed, rows: new CsrMatrix(changed.length, X.cols, indptr, indices, values) };
}
