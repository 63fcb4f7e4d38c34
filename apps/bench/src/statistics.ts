export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** The result of `work`, and the seconds that it took. */
export function timed<Result>(work: () => Result): [Result, number] {
  const started = performance.now();
  return [work(), (performance.now() - started) / 1000];
}

/** The share of rows that is right, or for a regression the mean squared error. */
export function qualityOf(estimator: string, predicted: readonly unknown[], y: ArrayLike<number>): number {
  const terms = predicted.map((value, row) =>
    estimator === "SVR" ? (Number(value) - y[row]) ** 2 : Number(value === y[row]),
  );
  return terms.reduce((sum, term) => sum + term) / terms.length;
}
