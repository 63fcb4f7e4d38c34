// The KKT conditions, checked on the caller's own numbers. Nothing of the solver's state is used but its choice of
// units, which says how the rounding errors of one variable or row compare with those of another.

import { dot, largestMagnitude } from "@svm/linalg";
import { rowViews } from "@svm/linalg/internal";
import type { CheckedQpProblem } from "./problem.js";
import { carefulCombination, carefulProduct } from "./sums.js";

/** At an optimum, Px + q + Gᵀz + Aᵀy − zLower + zUpper = 0. All but y are ≥ 0, and are 0 for an inactive constraint. */
export interface QpMultipliers {
  readonly z: Float64Array;
  readonly y: Float64Array;
  readonly zLower: Float64Array;
  readonly zUpper: Float64Array;
}

export interface Verdict {
  readonly x: Float64Array;
  readonly objective: number;
  readonly multipliers: QpMultipliers;
  readonly isFeasible: boolean;
  readonly isOptimal: boolean;
}

/** The rounding error allowed in a condition, as a share of the largest terms in play. */
const ROUNDING = 1e-13;
/** The solver's units may be ill chosen, so they may make those terms only this much larger than the caller's do. */
const UNITS_TRUST = 1e3;
/** If rounding leaves more than this share of q unexplained, float64 cannot tell where the optimum is. */
const MOST_RESIDUAL = 1e-3;

/** Judges an x within its bounds, given estimates of the multipliers of G's rows and then A's. */
export function verify(
  problem: CheckedQpProblem,
  x: Float64Array,
  estimates: Float64Array,
  tol: number,
  units: Float64Array,
): Verdict {
  const { P, q, G, h, A, b, lower, upper } = problem;
  const size = x.length;
  const rows = [...rowViews(G), ...rowViews(A)];

  const { values, spread } = carefulProduct(rows, x);
  const largestInRows = x.reduce((most, value, j) => {
    const scaled = Math.abs(value) / units[j];
    return scaled > most && rows.some((row) => row[j] !== 0) ? scaled : most;
  }, 0);
  const largestX = largestMagnitude(x);
  let isFeasible = true;
  const lambda = estimates.map((estimate, i) => {
    const isEquality = i >= h.length;
    const excess = values[i] - (isEquality ? b[i - h.length] : h[i]);
    const inPlay = Math.min(largestInRows * units[size + i], UNITS_TRUST * largestMagnitude(rows[i]) * largestX);
    const allowed = tol * spread[i] + ROUNDING * inPlay;
    isFeasible &&= (isEquality ? Math.abs(excess) : excess) <= allowed && allowed < Infinity;
    return isEquality || (estimate > 0 && excess >= -allowed) ? estimate : 0;
  });

  // With the signs and complementarity enforced, whatever is wrong shows in the residual of stationarity.
  const curved = carefulCombination(x, rowViews(P), size);
  const pull = carefulCombination(lambda, rows, size);
  const reduced = q.map((entry, j) => curved.values[j] + entry + pull.values[j]);
  const zLower = reduced.map((entry, j) => (x[j] === lower[j] && entry > 0 ? entry : 0));
  const zUpper = reduced.map((entry, j) => (x[j] === upper[j] && entry < 0 ? -entry : 0));
  const residuals = reduced.map((entry, j) => Math.abs(entry - zLower[j] + zUpper[j]));
  const sizes = q.map((entry, j) => Math.max(Math.abs(entry), Math.abs(curved.values[j])));
  const terms = q.map((entry, j) => Math.abs(entry) + curved.spread[j] + pull.spread[j]);
  // A variable that presses on its bound has no say in the multipliers, so its size excuses no other.
  const shared = largestMagnitude(
    terms.map(
      (term, j) => (zLower[j] + zUpper[j] > tol * sizes[j] + ROUNDING * term ? pull.spread[j] : term) * units[j],
    ),
  );
  const mostShared = UNITS_TRUST * largestMagnitude(terms);
  const isStationary = residuals.every(
    (residual, j) =>
      residual <= tol * sizes[j] + ROUNDING * Math.max(terms[j], Math.min(shared / units[j], mostShared)),
  );
  const scaledLargest = (vector: Float64Array): number => largestMagnitude(vector.map((entry, j) => entry * units[j]));
  const isResolved =
    largestMagnitude(q) === 0 ||
    scaledLargest(residuals) <= Math.max(tol * scaledLargest(sizes), MOST_RESIDUAL * scaledLargest(q));

  const objective = dot(x, curved.values) / 2 + dot(x, q);
  const hasOverflowed = !Number.isFinite(objective + largestMagnitude(terms));
  const multipliers = { z: lambda.slice(0, h.length), y: lambda.slice(h.length), zLower, zUpper };
  return {
    x,
    objective,
    multipliers,
    isFeasible,
    isOptimal: isFeasible && !hasOverflowed && isStationary && isResolved,
  };
}
