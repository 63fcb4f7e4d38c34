// A regression has two variables for each row: β⁺ ≥ 0 pulls f up from below the tube, and β⁻ ≤ 0 pulls it down from above.
// The β⁺ come first, then the β⁻, so the solver's matrix is [[K, K], [K, K]].

import { affine, sum } from "@svm/linalg";
import type { Sample } from "@svm/model/internal";
import { costsOf, type Dual, type DualProblem, magnitudeSum, rescaled } from "./dual.js";

/** ε-SVR: with β = β⁺ + β⁻, minimise ½βᵀKβ − yᵀβ + ε Σ(β⁺ − β⁻) with Σβ = 0 and each |β±| at most Cᵢ. */
export function svrDual(sample: Sample, C: number, epsilon: number): Dual {
  const { middle, unit, problem } = tube(sample, C, epsilon);
  return {
    unit,
    problem,
    variables: split,
    solution: ({ x, multipliers }) => ({
      coef: joined(x),
      intercept: middle + multipliers[0],
      C,
      epsilon,
      total: 0,
      scale: 1,
    }),
  };
}

/** ν-SVR fixes Σβ⁺ = −Σβ⁻ = ½Cν × rows instead of ε. The multipliers of those two sums are b + ε and b − ε. */
export function nuSvrDual(sample: Sample, C: number, nu: number): Dual {
  const { middle, unit, problem } = tube(sample, C, 0);
  const rows = sample.weights.length;
  const mass = (C * nu * sum(sample.weights)) / 2;
  return {
    unit,
    problem: { ...problem, groups: new Int32Array(2 * rows).fill(1, rows), sums: Float64Array.of(mass, -mass) },
    variables: (coef) => rescaled(split(coef), 2 * mass),
    solution: ({ x, multipliers: [upper, lower] }) => ({
      coef: joined(x),
      intercept: middle + (upper + lower) / 2,
      C,
      epsilon: Math.max((upper - lower) / 2, 0),
      total: 0,
      scale: 1,
    }),
  };
}

interface Tube {
  /** Taken off the targets, so that an offset in them costs no digits. */
  readonly middle: number;
  readonly unit: number;
  readonly problem: DualProblem;
}

function tube({ targets: y, weights }: Sample, C: number, epsilon: number): Tube {
  const rows = y.length;
  const sorted = y.slice().sort();
  const middle = sorted[0] / 2 + sorted[rows - 1] / 2;
  const costs = costsOf(weights, C);
  const q = new Float64Array(2 * rows);
  const lower = new Float64Array(2 * rows);
  const upper = new Float64Array(2 * rows);
  for (let i = 0; i < rows; i++) {
    q[i] = epsilon - (y[i] - middle);
    upper[i] = costs[i];
    q[rows + i] = -epsilon - (y[i] - middle);
    lower[rows + i] = -costs[i];
  }
  // The mean deviation from the median, so that one wild target doesn't loosen the fit of the rest.
  const deviation = magnitudeSum(affine(y, 1, -sorted[rows >> 1])) / rows;
  return { middle, unit: Math.min(1, deviation || 1), problem: { q, lower, upper } };
}

function split(coef: Float64Array): Float64Array {
  const x = new Float64Array(2 * coef.length);
  for (let i = 0; i < coef.length; i++) x[coef[i] > 0 ? i : i + coef.length] = coef[i];
  return x;
}

function joined(x: Float64Array): Float64Array {
  const coef = x.slice(0, x.length / 2);
  for (let i = 0; i < coef.length; i++) coef[i] += x[i + coef.length];
  return coef;
}
