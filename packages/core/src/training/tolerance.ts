// What `tol` is a share of. LIBSVM takes it as absolute, which stops at once on a problem whose values are all small.

import type { KernelOperations, KernelSource } from "@svm/kernels/internal";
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
  const starts = range(count).map((k) => k * count);
  const fill = (held: KernelOperations, places: Int32Array): void => held.block(places, places, block, starts);
  if (source.kind === "built-in") source.withRows(sample, "f64", fill);
  else fill(source.operations(), sample);
  const distances: number[] = [];
  for (let i = 0; i < count; i++) {
    for (let j = 0; j < i; j++) {
      const distance = Math.abs(block[i * count + i] / 2 + block[j * count + j] / 2 - block[i * count + j]);
      if (distance > 0) distances.push(distance);
    }
  }
  return new Float64Array(distances).sort()[distances.length >> 1] ?? 0;
}

/** `allowed`, tightened where the decision function varies by less than `unit` over the data. */
export function tightened(
  allowed: number,
  unit: number,
  { coef, intercept }: Solution,
  spread: number,
  noise: () => number,
): number {
  const variation = magnitudeSum(coef) * spread;
  if (!(variation > 0 && variation < unit)) return allowed;
  return Math.min(
    allowed,
    Math.max((allowed * variation) / unit, CLEARANCE * (noise() + Number.EPSILON * Math.abs(intercept))),
  );
}
