import type { DenseMatrix } from "@svm/linalg";
import { Cholesky, largestMagnitude } from "@svm/linalg/internal";

/** P passes if it is positive definite once each diagonal entry has grown by these shares of itself and of max |P|. */
const OWN_SHARE = 1e-9;
const LARGEST_SHARE = 1e-14;

/** Tries Cholesky's factorisation, in O(size³). Gives undefined if the deadline comes first. */
export function isConvex({ rows: size, data }: DenseMatrix, deadline: number): boolean | undefined {
  const largest = largestMagnitude(data);
  if (largest === 0) return true;
  const factor = new Cholesky();
  for (let i = 0; i < size; i++) {
    if (performance.now() >= deadline) return undefined;
    const column = data.subarray(i * size, i * size + i).map((entry) => entry / largest);
    const diagonal = (data[i * size + i] / largest) * (1 + OWN_SHARE) + LARGEST_SHARE;
    factor.append(column, diagonal);
    if (!(factor.lastPivot > 0)) return false;
  }
  return true;
}
