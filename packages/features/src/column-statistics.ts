import { ColumnIndex, CsrMatrix, type Matrix, range, storedValues, sum } from "@svm/linalg";

/** For each column that is not all zero. Zeros count, stored or not, and rows of weight 0 don't. */
export interface ColumnStatistics {
  readonly columns: Int32Array;
  readonly least: Float64Array;
  readonly most: Float64Array;
  readonly mean: Float64Array;
  /** The population standard deviation. */
  readonly deviation: Float64Array;
}

export function columnStatistics(X: Matrix, weights: Float64Array): ColumnStatistics {
  const index = ColumnIndex.of(X);
  const rows = range(X.rows).filter((row) => weights[row] > 0);
  const forEachNonZero = (visit: (position: number, value: number, weight: number) => void): void => {
    const values = storedValues(X);
    const sparse = X instanceof CsrMatrix ? X : undefined;
    for (const row of rows) {
      const start = sparse ? sparse.indptr[row] : row * X.cols;
      const end = sparse ? sparse.indptr[row + 1] : start + X.cols;
      for (let at = start; at < end; at++)
        if (values[at] !== 0)
          visit(index.positionOf(sparse ? sparse.indices[at] : at - start), values[at], weights[row]);
    }
  };
  const filled = (value: number): Float64Array => new Float64Array(index.columns.length).fill(value);
  const least = filled(Infinity);
  const most = filled(-Infinity);
  const mean = filled(0);
  const count = filled(0);
  const share = filled(0);
  const squares = filled(0);
  const total = sum(weights);
  forEachNonZero((position, value, weight) => {
    least[position] = Math.min(least[position], value);
    most[position] = Math.max(most[position], value);
    mean[position] += (weight / total) * value;
    share[position] += weight / total;
    count[position]++;
  });
  for (let position = 0; position < count.length; position++) {
    if (count[position] < rows.length) {
      least[position] = Math.min(least[position], 0);
      most[position] = Math.max(most[position], 0);
    }
    // 0.3 and 0.1 + 0.2 are one value.
    if (most[position] - least[position] <= 4 * Number.EPSILON * Math.abs(most[position]))
      least[position] = most[position];
  }

  // In units of the half range, so that no square overflows or vanishes.
  const unit = most.map((high, position) => high / 2 - least[position] / 2 || 1);
  forEachNonZero((position, value, weight) => {
    squares[position] += (weight / total) * ((value - mean[position]) / unit[position]) ** 2;
  });
  const deviation = squares.map((stored, position) => {
    const ofZeros =
      count[position] < rows.length ? Math.max(1 - share[position], 0) * (mean[position] / unit[position]) ** 2 : 0;
    return most[position] > least[position] ? unit[position] * Math.sqrt(stored + ofZeros) : 0;
  });
  return { columns: index.columns, least, most, mean, deviation };
}
