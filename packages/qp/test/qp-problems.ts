// Problems whose answers are known by construction, and a KKT check that shares nothing with the solver.

import { expect } from "vitest";
import { randomRows } from "../../../test-support/samples.js";

export const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
export const filled = (length, entry) => Array.from({ length }, (_, k) => entry(k));
export const gram = (rows) => rows.map((a) => rows.map((b) => dot(a, b)));
export const objectiveAt = ({ P, q }, x) => q.reduce((sum, entry, j) => sum + x[j] * (entry + dot(P[j], x) / 2), 0);
const column = (rows, j) => rows.map((row) => row[j]);
const combine = (rows, weights, size) => filled(size, (j) => dot(column(rows, j), weights));

/** Some rows repeat an earlier one, and some are the sum of two. */
function redundantRows(random, count, size, density) {
  const rows = randomRows(random, count, size, density);
  for (let i = 1; i < count; i++) {
    const [a, b] = [rows[random.integer(i)], rows[random.integer(i)]];
    const kind = random.integer(6);
    if (kind < 2) rows[i] = a.map((entry, j) => entry + kind * b[j]);
  }
  return rows;
}

/**
 * q is chosen so that the KKT conditions hold at `x`. More constraints may be active there than there are variables,
 * and a third of the active ones have a zero multiplier.
 */
export function plantedOptimum(random, { size, rank, inequalities, equalities, density = 1 }) {
  const P = gram(randomRows(random, size, rank, density));
  const x = filled(size, () => (random.integer(3) === 0 ? 0 : random.normal()));
  const multiplier = () => (random.integer(3) === 0 ? 0 : 0.1 + random.uniform());
  const slack = () => [0, 0, 0.1 + random.uniform(), Infinity][random.integer(4)];
  const G = redundantRows(random, inequalities, size, density);
  const A = redundantRows(random, equalities, size, density);
  const slacks = G.map(slack);
  const [below, above] = [x.map(() => slack() + slack()), x.map(() => slack() + slack())];
  const [z, zLower, zUpper] = [slacks, below, above].map((gaps) => gaps.map((gap) => (gap === 0 ? multiplier() : 0)));
  const pull = combine([...G, ...A], [...z, ...A.map(() => random.normal())], size);
  const problem = {
    P,
    q: P.map((row, j) => -dot(row, x) - pull[j] + zLower[j] - zUpper[j]),
    G,
    h: G.map((row, i) => dot(row, x) + slacks[i]),
    A,
    b: A.map((row) => dot(row, x)),
    lower: x.map((value, j) => value - below[j]),
    upper: x.map((value, j) => value + above[j]),
  };
  return { problem, x, objective: objectiveAt(problem, x) };
}

/** Adds the row that contradicts a nonnegative combination of the others by `gap`, as in Farkas's lemma. */
export function plantedInfeasible(random, shape, gap) {
  const { problem } = plantedOptimum(random, shape);
  const { G, h, A, b } = problem;
  const weights = [...h.map((side) => (side < Infinity ? random.uniform() : 0)), ...b.map(() => random.normal())];
  const side = dot([...h.map((entry) => (entry < Infinity ? entry : 0)), ...b], weights);
  const row = combine([...G, ...A], weights, shape.size).map((entry) => -entry);
  return { ...problem, G: [...G, row], h: [...h, -side - gap] };
}

/** Has a ray d with Pd = 0, Ad = 0, Gd ≤ 0 and qᵀd < 0. Whole numbers make that exact. */
export function plantedUnbounded(random, { size, rank, inequalities, equalities }) {
  const whole = () => random.integer(9) - 4;
  const ray = filled(size, (j) => (j === 0 ? 1 : random.integer(3) - 1));
  const withProduct = (product) => {
    const row = filled(size, whole);
    row[0] += product - dot(row, ray);
    return row;
  };
  const x = filled(size, whole);
  const factors = filled(rank, () => withProduct(0));
  const G = filled(inequalities, () => withProduct(-random.integer(2)));
  const A = filled(equalities, () => withProduct(0));
  return {
    P: gram(filled(size, (j) => column(factors, j))),
    q: withProduct(-1),
    G,
    h: G.map((row) => dot(row, x) + random.integer(3)),
    A,
    b: A.map((row) => dot(row, x)),
    lower: x.map((value, j) => (ray[j] < 0 || random.integer(2) ? -Infinity : value - random.integer(2))),
    upper: x.map((value, j) => (ray[j] > 0 || random.integer(2) ? Infinity : value + random.integer(2))),
  };
}

/** The same problem with each variable, each row and the objective in a unit of its own, up to 10^±`decades`. */
export function inOtherUnits(random, { P, q, G, h, A, b, lower, upper }, decades) {
  const unit = () => 10 ** (decades * (2 * random.uniform() - 1));
  const [units, ofG, ofA, weight] = [q.map(unit), h.map(unit), b.map(unit), unit()];
  const scaled = (rows, factors) => rows.map((row, i) => row.map((entry, j) => entry * (factors[i] * units[j])));
  const problem = {
    P: scaled(P, units).map((row) => row.map((entry) => entry * weight)),
    q: q.map((entry, j) => entry * units[j] * weight),
    G: scaled(G, ofG),
    h: h.map((side, i) => side * ofG[i]),
    A: scaled(A, ofA),
    b: b.map((side, i) => side * ofA[i]),
    lower: lower.map((bound, j) => bound / units[j]),
    upper: upper.map((bound, j) => bound / units[j]),
  };
  return { problem, units, weight };
}

/** The dual of a C-SVC in β = yα. */
export function svmDual(K, y, C) {
  const [lower, upper] = [y.map((sign) => (sign > 0 ? 0 : -C)), y.map((sign) => (sign > 0 ? C : 0))];
  return { P: K, q: y.map((sign) => -sign), A: [y.map(() => 1)], b: [0], lower, upper };
}

/** The hard-margin primal in (w, b). */
export function hardMarginPrimal(X, y) {
  const size = X[0].length + 1;
  return {
    P: filled(size, (i) => filled(size, (j) => +(i === j && j < size - 1))),
    q: filled(size, () => 0),
    G: X.map((row, i) => [...row, 1].map((entry) => -y[i] * entry)),
    h: y.map(() => -1),
  };
}

/** The worst violation of a row, as a share of 1 + its right-hand side. Bounds must hold exactly. */
export function infeasibility({ G = [], h, A = [], b, lower, upper }, x) {
  if (x.some((value, j) => value < lower?.[j] || value > upper?.[j])) return Infinity;
  return Math.max(
    0,
    ...G.map((row, i) => (h[i] === Infinity ? 0 : (dot(row, x) - h[i]) / (1 + Math.abs(h[i])))),
    ...A.map((row, i) => Math.abs(dot(row, x) - b[i]) / (1 + Math.abs(b[i]))),
  );
}

/** For a problem whose numbers are near 1. */
export function expectKkt(problem, { x, multipliers: { z, y, zLower, zUpper } }, tolerance) {
  const { P, q, G = [], h, A = [], lower, upper } = problem;
  expect(infeasibility(problem, x)).toBeLessThanOrEqual(tolerance);
  expect(Math.min(0, ...z, ...zLower, ...zUpper)).toBe(0);
  const pull = combine([...G, ...A], [...z, ...y], q.length);
  const residuals = q.map((entry, j) => Math.abs(dot(P[j], x) + entry + pull[j] - zLower[j] + zUpper[j]));
  expect(Math.max(...residuals)).toBeLessThanOrEqual(tolerance);
  expect(G.every((row, i) => z[i] === 0 || h[i] - dot(row, x) <= tolerance)).toBe(true);
  expect(x.every((value, j) => (!zLower[j] || value === lower[j]) && (!zUpper[j] || value === upper[j]))).toBe(true);
}
