// float32 kernel values are twice as fast, and silently wrong on badly scaled data. So they are tried only where an
// estimate of their rounding allows, and the answer is kept only if a sample of it agrees with float64.

import { type KernelSource, kernelDiagonal, kernelSums, roundingErrors } from "@svm/kernels/internal";
import { affine, gather, largestMagnitude, nonZeros, type Precision, range, remedy, SvmError, sum } from "@svm/linalg";
import { SCALE_FEATURES } from "@svm/linalg/internal";
import type { MachineSample } from "../models/sample.js";
import type { TrainingJob } from "./job.js";

/** Few coefficients reach their bound, so float32 is tried while the worst case is within this many tolerances. */
const HOPEFUL = 20;
/** Rounding a kernel value must not cost more than this share of what it differs by between rows. */
const SPREAD_SHARE = 1e-4;
const SAMPLE_ROWS = 16;

/** A float32 fit is solved to this share of the tolerance, which leaves the rest for rounding. */
export const FLOAT32_SHARE: number = 0.7;
/** Rounding that leaves less than this share calls for float64. */
export const LEAST_SHARE: number = 0.3;

/** For each member, about how far off its kernel values can be. */
export function valueErrors(source: KernelSource, members: Int32Array, precision: Precision): Float64Array {
  if (source.kind === "built-in") return roundingErrors(source.kernel, gather(source.rows.norms, members), precision);
  const diagonal = kernelDiagonal(source, members);
  const largest = Math.sqrt(largestMagnitude(diagonal));
  return diagonal.map((value) => Number.EPSILON * Math.sqrt(Math.abs(value)) * largest);
}

/** About how far rounding moves Σ coefᵢ K(xᵢ, x). The errors are taken as independent, so they add in squares. */
export function estimatedError(errors: Float64Array, coef: Float64Array): number {
  let squares = 0;
  for (let k = 0; k < coef.length; k++) if (coef[k] !== 0) squares += (coef[k] * errors[k]) ** 2;
  return Math.sqrt(squares);
}

/**
 * The worst error in `products`, the solver's Σ coefᵢ K(xᵢ, x) for each member, over a sample of the support vectors.
 * The sample is spread over their norms and holds the longest, whose rounding is worst.
 */
export function sampledError(
  source: KernelSource,
  members: Int32Array,
  coef: Float64Array,
  products: Float64Array,
  precision: Precision = "f64",
): number {
  const support = nonZeros(coef);
  if (source.kind !== "built-in" || support.length === 0) return 0;
  const { norms } = source.rows;
  const rows = source.encoded[precision];
  const byNorm = Array.from(support).sort((a, b) => norms[members[b]] - norms[members[a]]);
  const sample = range(SAMPLE_ROWS).map((k) => byNorm[Math.floor((k * (byNorm.length - 1)) / (SAMPLE_ROWS - 1))]);
  const [sources, targets] = [support, sample].map((chosen) => ({ rows, members: chosen.map((k) => members[k]) }));
  const exact = kernelSums(sources, gather(coef, support), targets, precision);
  return largestMagnitude(exact.map((value, k) => value - products[sample[k]]));
}

/** The active set, a hard margin, and any kernel but a single built-in one, always work in float64. */
export function firstPrecision(
  job: TrainingJob,
  { members, weights }: MachineSample,
  tol: number,
  spread: number,
): Precision {
  const { precision, source, solver, formulation } = job;
  if (
    precision === "f64" ||
    source.kind !== "built-in" ||
    solver === "active-set" ||
    formulation.type === "hard-margin"
  )
    return "f64";
  const C = "C" in formulation ? formulation.C : 1;
  const bounds = affine(weights, C);
  const errors = valueErrors(source, members, "f32");
  const worst = estimatedError(errors, bounds);
  const isEnough = worst <= HOPEFUL * tol && sum(errors) / errors.length <= SPREAD_SHARE * spread;
  let isInRange = worst < 1e25;
  for (let k = 0; k < bounds.length; k++) isInRange &&= bounds[k] === 0 || (bounds[k] > 1e-12 && bounds[k] < 1e25);
  // The linear kernel's products go through w, in float64, and its blocks must match them.
  if (precision === "auto") return source.kernel.type !== "linear" && isInRange && isEnough ? "f32" : "f64";
  if (isInRange) return "f32";
  throw new SvmError("NUMERIC_OVERFLOW", "This problem is out of float32's range.", [
    remedy("Allow float64", "precision", "auto"),
    SCALE_FEATURES,
  ]);
}
