// What `tol` is a share of. LIBSVM takes it as absolute, which stops at once on a problem whose values are all small.

import { range } from "@svm/linalg/internal";
import type { QuadraticTerm } from "@svm/qp";
import { magnitudeSum, type Solution } from "../formulations/dual.js";

const SAMPLE_ROWS = 16;
/** Tightening stops this many times above rounding. */
const CLEARANCE = 1000;

/** How much kernel values differ between rows: half the mean squared distance in feature space, over a sample. */
export function kernelSpread(K: QuadraticTerm): number {
  const count = Math.min(K.size, SAMPLE_ROWS);
  const block = new Float64Array(count * count);
  K.block(
    range(count).map((k) => Math.floor((k * K.size) / count)),
    block,
  );
  let total = 0;
  for (let i = 0; i < count; i++) for (let j = 0; j < count; j++) total += block[i * count + i] - block[i * count + j];
  return Math.abs(total) / count ** 2;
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
