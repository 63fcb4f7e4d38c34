// float32 kernel values are twice as fast, and silently wrong on badly scaled data. So they are tried only where an
// estimate of their rounding allows, and the answer is kept only if a sample of it agrees with float64.

import { type BuiltInSource, type KernelSource, roundingErrors } from "@svm/kernels/internal";
import { affine, gather, largestMagnitude, nonZeros, type Precision, range, remedy, SvmError, sum } from "@svm/linalg";
import { pick, SCALE_FEATURES } from "@svm/linalg/internal";
import type { MachineSample } from "@svm/model/internal";
import type { Formulation } from "../formulations/formulation.js";
import type { TrainingJob } from "./job.js";

/** Few coefficients reach their bound, so float32 is tried while the worst case is within this many tolerances. */
const WORST_CASE_TOLERANCES = 20;
/** Rounding a kernel value must not cost more than this share of what it differs by between rows. */
const SPREAD_SHARE = 1e-4;
const JUDGED_ROWS = 256;
const SAMPLE_ROWS = 32;

/** The worst of many rows is off by a few times the typical error. */
export const NOISE_FACTOR: number = 4;
/** A violation is the difference of two decisions, and either may be further off than the worst of a sample. */
export const SAMPLE_FACTOR: number = 5;
/** A float32 fit is solved to this share of the tolerance, which leaves the rest for rounding. */
export const FLOAT32_SHARE: number = 0.7;
/** Rounding that leaves less than this share calls for float64. */
export const LEAST_SHARE: number = 0.3;

/** For each member, about how far off its kernel values can be. */
export function valueErrors(source: KernelSource, members: Int32Array, precision: Precision): Float64Array {
  if (source.kind === "built-in") return roundingErrors(source.kernel, gather(source.packed.norms, members), precision);
  const diagonal = source.diagonal(members);
  const largest = Math.sqrt(largestMagnitude(diagonal));
  return diagonal.map((value) => Number.EPSILON * Math.sqrt(Math.abs(value)) * largest);
}

/** About how far rounding moves Σ coefᵢ K(xᵢ, x). The errors are taken as independent, so they add in squares. */
export function estimatedError(errors: Float64Array, coef: Float64Array): number {
  let squares = 0;
  for (let k = 0; k < coef.length; k++) if (coef[k] !== 0) squares += (coef[k] * errors[k]) ** 2;
  return Math.sqrt(squares);
}

/** The worst error in `products`, the solver's Σ coefᵢ K(xᵢ, x) for each member, over a sample of the support vectors. */
export function sampledError(
  source: KernelSource,
  members: Int32Array,
  coef: Float64Array,
  products: Float64Array,
  precision: Precision = "f64",
): number {
  const support = nonZeros(coef);
  if (source.kind !== "built-in" || support.length === 0) return 0;
  const { sample, sums } = sampledSums(source, pick(members, support), gather(coef, support), precision);
  return largestMagnitude(sums.map((value, k) => value - products[support[sample[k]]]));
}

/** How far the errors in `products` spread, over the members at `places`, each of which is worked out again in float64. */
export function errorSpread(
  source: BuiltInSource,
  members: Int32Array,
  coef: Float64Array,
  products: Float64Array,
  places: Int32Array,
): number {
  const support = nonZeros(coef);
  const rows = new Int32Array(support.length + places.length);
  rows.set(pick(members, support));
  rows.set(pick(members, places), support.length);
  const exact = new Float64Array(places.length);
  source.withRows(rows, "f64", (held, all) =>
    held.product(all.subarray(support.length), all.subarray(0, support.length), gather(coef, support), exact),
  );
  let least = 0;
  let most = 0;
  for (let k = 0; k < places.length; k++) {
    least = Math.min(least, exact[k] - products[places[k]]);
    most = Math.max(most, exact[k] - products[places[k]]);
  }
  return most - least;
}

/** The worst difference between a machine's float32 and float64 decisions, over a sample of its support vectors. */
export function sampledFloat32Error(source: BuiltInSource, rows: Int32Array, coef: Float64Array): number {
  const [single, double] = (["f32", "f64"] as const).map(
    (precision) => sampledSums(source, rows, coef, precision).sums,
  );
  return largestMagnitude(single.map((value, k) => value - double[k]));
}

/**
 * The rows are cut into runs, and the sample has the longest of each, since its rounding is worst. Rows whose
 * coefficient is below the largest go first: they are free, so theirs are the decisions that set the violation.
 */
function sampledSums(
  source: BuiltInSource,
  rows: Int32Array,
  coef: Float64Array,
  precision: Precision,
): { sample: Int32Array; sums: Float64Array } {
  const { norms } = source.packed;
  const bound = largestMagnitude(coef);
  const [free, bounded]: number[][] = [[], []];
  for (let k = 0; k < coef.length; k++) (Math.abs(coef[k]) < bound ? free : bounded).push(k);
  const normOf = (k: number): number => norms[rows[k]];
  const first = longestOfRuns(free, normOf, SAMPLE_ROWS - Math.min(bounded.length, SAMPLE_ROWS / 4));
  const sample = Int32Array.of(...first, ...longestOfRuns(bounded, normOf, SAMPLE_ROWS - first.length));
  const sums = new Float64Array(sample.length);
  source.withRows(rows, precision, (held, places) =>
    held.product(
      sample.map((k) => places[k]),
      places,
      coef,
      sums,
    ),
  );
  return { sample, sums };
}

function longestOfRuns(places: readonly number[], normOf: (place: number) => number, most: number): number[] {
  const count = Math.min(most, places.length);
  return Array.from({ length: count }, (_, run) => {
    let longest = Math.floor((run * places.length) / count);
    for (let k = longest + 1, end = Math.floor(((run + 1) * places.length) / count); k < end; k++)
      if (normOf(places[k]) > normOf(places[longest])) longest = k;
    return places[longest];
  });
}

/** The precision to try first, judged on a sample of the rows. A hard margin always works in float64. */
export function firstPrecision(
  { plan: { precision }, source }: TrainingJob,
  formulation: Formulation,
  { members, weights }: MachineSample,
  tol: number,
  spread: number,
): Precision {
  if (precision === "f64" || source.kind !== "built-in" || formulation.type === "hard-margin") return "f64";
  const C = "C" in formulation ? formulation.C : 1;
  const count = Math.min(members.length, JUDGED_ROWS);
  const places = range(count).map((k) => Math.floor((k * members.length) / count));
  const bounds = affine(gather(weights, places), C);
  const errors = roundingErrors(
    source.kernel,
    gather(source.packed.norms, pick(members, places)),
    "f32",
    source.largestNorm,
  );
  const worst = estimatedError(errors, bounds) * Math.sqrt(members.length / count);
  const isEnough = worst <= WORST_CASE_TOLERANCES * tol && sum(errors) / count <= SPREAD_SHARE * spread;
  const isInRange =
    worst < 1e25 && C * largestMagnitude(weights) < 1e25 && bounds.every((bound) => bound === 0 || bound > 1e-12);
  if (precision === "auto") return isInRange && isEnough ? "f32" : "f64";
  if (isInRange) return "f32";
  throw new SvmError("NUMERIC_OVERFLOW", "This problem is out of float32's range.", [
    remedy("Allow float64", "precision", "auto"),
    SCALE_FEATURES,
  ]);
}
