// A regression has two variables for each row: β⁺ ≥ 0 pulls f up from below the tube, and β⁻ ≤ 0 pulls it down from above.

import { sum } from "@svm/linalg";
import type { BoxProblem } from "@svm/qp";
import type { LazyTerm } from "@svm/qp/internal";
import type { Sample } from "../models/sample.js";
import { doubled } from "./doubled.js";
import { costsOf, type Dual, rescaled, signedBounds } from "./dual.js";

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
  const { middle, unit, sides, problem } = tube(sample, C, 0);
  const mass = (C * nu * sum(sample.weights)) / 2;
  return {
    unit,
    problem: (K) => ({ ...problem(K), groups: sides.map((side) => (side > 0 ? 0 : 1)), sums: [mass, -mass] }),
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
  /** +1 for each β⁺, then −1 for each β⁻. */
  readonly sides: Float64Array;
  problem(K: LazyTerm): BoxProblem;
}

function tube({ targets: y, weights }: Sample, C: number, epsilon: number): Tube {
  const rows = y.length;
  const least = y.reduce((a, b) => Math.min(a, b));
  const most = y.reduce((a, b) => Math.max(a, b));
  const middle = least / 2 + most / 2;
  const sides = new Float64Array(2 * rows).fill(1, 0, rows).fill(-1, rows);
  const costs = costsOf(
    sides.map((_, k) => weights[k % rows]),
    C,
  );
  return {
    middle,
    // The mean deviation, so that one wild target doesn't loosen the fit of the rest.
    unit: Math.min(1, meanDeviation(y) || 1),
    sides,
    problem: (K) => ({
      P: doubled(K),
      q: sides.map((side, k) => side * epsilon - (y[k % rows] - middle)),
      ...signedBounds(sides, costs),
    }),
  };
}

function meanDeviation(y: Float64Array): number {
  const median = y.slice().sort()[y.length >> 1];
  return sum(y.map((value) => Math.abs(value - median))) / y.length;
}

function split(coef: Float64Array): Float64Array {
  const x = new Float64Array(2 * coef.length);
  for (const [i, value] of coef.entries()) x[value > 0 ? i : i + coef.length] = value;
  return x;
}

function joined(x: Float64Array): Float64Array {
  const rows = x.length / 2;
  return x.subarray(0, rows).map((value, i) => value + x[i + rows]);
}
