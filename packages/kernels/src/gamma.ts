import { type Matrix, SvmError, storedValues, sum } from "@svm/linalg";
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
  const values = storedValues(X);
  const { rows, cols } = X;
  const indptr = "indptr" in X ? X.indptr : undefined;
  const count = sum(weights) * cols;
  let total = 0;
  let first: number | undefined;
  let differs = false;
  for (let row = 0; row < rows; row++) {
    if (weights[row] === 0) continue;
    const start = indptr ? indptr[row] : row * cols;
    const end = indptr ? indptr[row + 1] : start + cols;
    let rowTotal = 0;
    for (let at = start; at < end; at++) rowTotal += values[at];
    total += weights[row] * rowTotal;
    first ??= end - start < cols ? 0 : values[start];
    differs ||= end - start < cols && first !== 0;
    for (let at = start; at < end && !differs; at++) differs = values[at] !== first;
  }
  if (!differs) return undefined;

  const mean = total / count;
  let squares = 0;
  for (let row = 0; row < rows; row++) {
    if (weights[row] === 0) continue;
    // Zeros are counted apart, so that dense and sparse input give the same bits.
    let zeros = cols;
    let rowSquares = 0;
    const end = indptr ? indptr[row + 1] : (row + 1) * cols;
    for (let at = indptr ? indptr[row] : row * cols; at < end; at++) {
      const isStored = +(values[at] !== 0);
      const deviation = values[at] - mean;
      rowSquares += isStored * deviation * deviation;
      zeros -= isStored;
    }
    squares += weights[row] * (rowSquares + zeros * mean * mean);
  }
  return squares / count;
}
