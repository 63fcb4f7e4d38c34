import { affine } from "@svm/linalg";
import type { Primal } from "@svm/model/internal";
import type { BoxPoint, CheckedBoxProblem } from "@svm/qp/internal";

/** f(x) = Σ coefᵢ K(xᵢ, x) + intercept, with a coefficient for each row of the sample. */
export interface Solution extends Primal {
  readonly coef: Float64Array;
  readonly intercept: number;
  /** The solver's variables and gradient are this many times the model's. */
  readonly scale: number;
}

/** A box problem whose matrix is the kernel's. Unless given, all the variables are one group that adds up to 0. */
export type DualProblem = Pick<CheckedBoxProblem, "q" | "lower" | "upper"> &
  Partial<Pick<CheckedBoxProblem, "groups" | "sums">>;

/** One kind of SVM, stated in the solvers' terms. */
export interface Dual {
  readonly problem: DualProblem;
  /** The variables that stand for these coefficients. */
  variables(coef: Float64Array): Float64Array;
  solution(point: BoxPoint): Solution;
  /** The size of a decision value that `tol` is a share of. */
  readonly unit: number;
}

/** C × weight, where a weight of 0 wins over an infinite C. */
export function costsOf(weights: Float64Array, C: number): Float64Array {
  return affine(weights, C);
}

/** The box for β = yα with 0 ≤ α ≤ cost. */
export function signedBounds(y: Float64Array, costs: Float64Array): { lower: Float64Array; upper: Float64Array } {
  const lower = new Float64Array(y.length);
  const upper = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) {
    if (y[i] < 0) lower[i] = -costs[i];
    else if (y[i] > 0) upper[i] = costs[i];
  }
  return { lower, upper };
}

export function magnitudeSum(values: Float64Array): number {
  let total = 0;
  for (let k = 0; k < values.length; k++) total += Math.abs(values[k]);
  return total;
}

/** Scaled so that the magnitudes add up to `total`. */
export function rescaled(values: Float64Array, total: number): Float64Array {
  const factor = total / magnitudeSum(values);
  return Number.isFinite(factor) ? values.map((value) => factor * value) : values;
}
