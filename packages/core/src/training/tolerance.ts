// What `tol` is a share of. LIBSVM takes it as absolute, which stops at once on a problem whose values are all small.

import { type KernelSource, openKernelMatrix } from "@svm/kernels/internal";
import { range } from "@svm/linalg";
import { magnitudeSum, type Solution } from "../formulations/dual.js";

const SAMPLE_ROWS = 16;
/** Tightening stops this many times above rounding. */
const CLEARANCE = 1000;

/**
 * How much kernel values differ between rows: half the squared distance in feature space between two typical rows.
 * It is a median, which a few far rows leave alone, and is taken in float64, since float32 can round it to 0.
 */
export function kernelSpread(source: KernelSource, members: Int32Array): number {
  const count = Math.min(members.length, SAMPLE_ROWS);
  const sample = range(count).map((k) => members[Math.floor((k * members.length) / count)]);
  const block = new Float64Array(count * count);
  const K = openKernelMatrix(source, sample, { precision: "f64", memoryMb: 1, sharers: 1 });
  K.block(range(count), block);
  K.release();
  const distances = block.map((value, at) => {
    const [i, j] = [Math.floor(at / count), at % count];
    return i === j ? 0 : Math.abs(block[i * count + i] / 2 + block[j * count + j] / 2 - value);
  });
  const sorted = distances.filter((distance) => distance > 0).sort();
  return sorted[sorted.length >> 1] ?? 0;
}

/** `allowed`, tightened where the decision function varies by less than `unit` over the data. */
export function tightened(
  allowed: number,
  unit: number,
  { coef, intercept }: Solution,
  spread: number,
  noise: number,
): number {
  const variation = magnitudeSum(coef) * spread;
  if (!(variation > 0 && variation < unit)) return allowed;
  return Math.min(
    allowed,
    Math.max((allowed * variation) / unit, CLEARANCE * (noise + Number.EPSILON * Math.abs(intercept))),
  );
}
