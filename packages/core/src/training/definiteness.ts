// An indefinite kernel is no inner product, so there is no primal problem and no unique answer.

import type { Kernel } from "@svm/kernels";
import { builtInParts, type EntrySource } from "@svm/kernels/internal";
import { largestMagnitude, Random, range } from "@svm/linalg";
import { Cholesky } from "@svm/linalg/internal";

/** The most rows of a table or function kernel that are factorised to test it. */
const SAMPLE_ROWS = 200;
/** As a share of the largest value. It lets through a matrix that was computed in float32. */
const TOLERANCE = 1e-5;

export function isIndefinite(kernel: Kernel): boolean {
  return builtInParts(kernel).some(
    (part) => part.type === "sigmoid" || (part.type === "poly" && part.coef0 < 0 && part.degree > 1),
  );
}

/** A table or a function is tested on a sample, so one that passes may still be indefinite. */
export function isSampleIndefinite(source: EntrySource, rows: number): boolean {
  const sample = new Random(0).shuffle(range(rows)).subarray(0, SAMPLE_ROWS);
  const K = Array.from(sample, (i, k) => Float64Array.from(sample.subarray(0, k + 1), (j) => source.at(i, j)));
  const shift = TOLERANCE * Math.max(...K.map(largestMagnitude));
  if (shift === 0) return false;
  // Cholesky's method succeeds exactly when K + shift·I is positive definite.
  const factor = new Cholesky();
  return K.some((row, i) => {
    factor.append(row.subarray(0, i), row[i] + shift);
    return !(factor.lastPivot > 0);
  });
}
