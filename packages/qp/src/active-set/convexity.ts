import { type DenseMatrix, largestMagnitude } from "@svm/linalg";
import { Cholesky } from "@svm/linalg/internal";

/** P passes if it is positive definite once each diagonal entry has grown by these shares of itself and of max |P|. */
const OWN_SHARE = 1e-9;
const LARGEST_SHARE = 1e-14;

/**
 * Rounding can push a zero eigenvalue below 0. This is how far each entry may be off, as a share of itself if all are
 * float32 values, and outright if all have few enough decimals.
 */
function roundingOf(data: Float64Array, largest: number): { share: number; amount: number } {
  const share = data.every((entry) => entry === Math.fround(entry)) ? 2 ** -24 : 0;
  for (let decimals = 0; largest * 10 ** decimals < 1e14 && decimals <= 22; decimals++) {
    const scale = 10 ** decimals;
    if (!data.every((entry) => entry === Math.round(entry * scale) / scale)) continue;
    // Numbers that were typed are exact, and have fewer digits than these.
    const isRounded = decimals > 0 && largest * scale >= (decimals < 9 ? 1e9 : 1e6);
    return { share, amount: isRounded ? 0.5 / scale : 0 };
  }
  return { share, amount: 0 };
}

/** Tries Cholesky's factorisation, in O(size³). Gives undefined if the deadline comes first. */
export function isConvex({ rows: size, data }: DenseMatrix, deadline: number): boolean | undefined {
  const largest = largestMagnitude(data);
  if (largest === 0) return true;
  const { share, amount } = roundingOf(data, largest);
  // Independent errors move an eigenvalue by about √size times one of them, and no errors by more than `size` times.
  const growth = Math.min(size, 4 * Math.sqrt(size));
  const factor = new Cholesky();
  for (let i = 0; i < size; i++) {
    if (performance.now() >= deadline) return undefined;
    const column = data.subarray(i * size, i * size + i).map((entry) => entry / largest);
    const own = data[i * size + i] / largest;
    // No rounding makes a diagonal entry negative.
    const rounding = own < 0 ? 0 : growth * (share * own + amount / largest);
    factor.append(column, own * (1 + OWN_SHARE) + LARGEST_SHARE + rounding);
    if (!(factor.lastPivot > 0)) return false;
  }
  return true;
}
