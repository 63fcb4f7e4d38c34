import { forEachRow, type Matrix, SvmError, sum } from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";

/** `weights` has one entry for each row. */
export function resolveGamma(gamma: number | "scale" | "auto", X: Matrix, weights: Float64Array): number {
  if (gamma === "auto") return 1 / X.cols;
  if (gamma !== "scale") return gamma;
  const variance = entryVariance(X, weights);
  if (variance === undefined) return 1;
  const scaled = 1 / (X.cols * variance);
  if (scaled > 0 && scaled < Infinity) return scaled;
  throw new SvmError(
    "NUMERIC_OVERFLOW",
    `The kernel's width cannot be set from the data, whose variance comes to ${variance}.`,
    [SCALE_FEATURES],
  );
}

/** The weighted variance of all entries, zeros included. `undefined` if they are all equal, which rounding would hide. */
function entryVariance(X: Matrix, weights: Float64Array): number | undefined {
  const count = sum(weights) * X.cols;
  let total = 0;
  let least = Infinity;
  let most = -Infinity;
  forEachRow(X, (row, _columns, values) => {
    if (weights[row] === 0) return;
    total += weights[row] * sum(values);
    for (let k = 0; k < Math.min(values.length + 1, X.cols); k++) {
      const value = k < values.length ? values[k] : 0;
      if (value < least) least = value;
      if (value > most) most = value;
    }
  });
  if (least === most) return undefined;

  const mean = total / count;
  let squares = 0;
  forEachRow(X, (row, _columns, values) => {
    if (weights[row] === 0) return;
    // Zeros are counted apart, so that dense and sparse input give the same bits.
    let zeros = X.cols;
    let rowSquares = 0;
    for (let k = 0; k < values.length; k++) {
      if (values[k] === 0) continue;
      rowSquares += (values[k] - mean) ** 2;
      zeros--;
    }
    squares += weights[row] * (rowSquares + zeros * mean * mean);
  });
  return squares / count;
}
