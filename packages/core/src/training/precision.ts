// float32 kernel values are twice as fast, and silently wrong on badly scaled data. So they are tried only where an
// estimate of their rounding allows, and the answer is kept only if a sample of it agrees with float64.

import { exactSums, roundingErrors } from "@svm/kernels/internal";
import { SvmError } from "@svm/linalg";
import { gather, largestMagnitude, type Precision, range } from "@svm/linalg/internal";
import type { TrainingJob } from "./job.js";

/** Few coefficients reach their bound, so float32 is tried while the worst case is within this many tolerances. */
const HOPEFUL = 20;
const SAMPLE_ROWS = 16;

/** A float32 fit is solved to this share of the tolerance, which leaves the rest for rounding. */
export const FLOAT32_SHARE: number = 0.7;

/** About how far rounding moves Σ coefᵢ K(xᵢ, x). The errors are taken as independent, so they add in squares. */
export function estimatedError(
  job: TrainingJob,
  members: Int32Array,
  coef: Float64Array,
  precision: Precision,
): number {
  const errors = roundingErrors(job.kernel, gather(job.rows.norms, members), precision);
  let squares = 0;
  for (let k = 0; k < coef.length; k++) if (coef[k] !== 0) squares += (coef[k] * errors[k]) ** 2;
  return Math.sqrt(squares);
}

/**
 * The worst error in `products`, the solver's Σ coefᵢ K(xᵢ, x) for each member, over a sample of the support vectors.
 * The sample is spread over their norms and holds the longest, whose rounding is worst.
 */
export function sampledError(
  { kernel, rows }: TrainingJob,
  members: Int32Array,
  coef: Float64Array,
  products: Float64Array,
): number {
  const support = range(coef.length).filter((k) => coef[k] !== 0);
  if (support.length === 0) return 0;
  const byNorm = support.slice().sort((a, b) => rows.norms[members[b]] - rows.norms[members[a]]);
  const sample = range(SAMPLE_ROWS).map((k) => byNorm[Math.floor((k * (byNorm.length - 1)) / (SAMPLE_ROWS - 1))]);
  const subset = (chosen: Int32Array) => ({ rows, members: chosen.map((k) => members[k]) });
  const exact = exactSums(kernel, subset(support), gather(coef, support), subset(sample));
  return largestMagnitude(exact.map((value, k) => value - products[sample[k]]));
}

/** `bounds` are the largest that the coefficients can become. */
export function firstPrecision(job: TrainingJob, members: Int32Array, bounds: Float64Array, tol: number): Precision {
  if (job.precision === "f64") return "f64";
  const isInRange =
    bounds.every((bound) => bound > 1e-25) &&
    estimatedError(
      job,
      members,
      bounds.map(() => 1),
      "f32",
    ) < Infinity;
  if (job.precision === "auto")
    return isInRange && estimatedError(job, members, bounds, "f32") <= HOPEFUL * tol ? "f32" : "f64";
  if (isInRange) return "f32";
  throw new SvmError(
    "NUMERIC_OVERFLOW",
    'These kernel values are out of float32\'s range. Use precision "auto", or scale the features.',
  );
}
