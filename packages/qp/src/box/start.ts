import type { CheckedBoxProblem } from "../box-problem.js";

/** A sum counts as met when it is off by no more than this share of its terms. */
const ROUNDING = 1e-13;

/** Moves `x` into the box and onto the sums, changing few variables. Returns false if no such point exists. */
export function makeFeasible({ lower, upper, groups, sums }: CheckedBoxProblem, x: Float64Array): boolean {
  const shortfall = sums.slice();
  const size = sums.map(Math.abs);
  for (let i = 0; i < x.length; i++) {
    if (lower[i] > upper[i] || lower[i] === Infinity || upper[i] === -Infinity) return false;
    x[i] = Math.min(Math.max(x[i], lower[i]), upper[i]);
    shortfall[groups[i]] -= x[i];
    size[groups[i]] += Math.abs(x[i]);
  }
  const isMet = (group: number): boolean => Math.abs(shortfall[group]) <= ROUNDING * size[group];
  // Variables that are not zero go first: they are in the gradient already.
  for (const wantsZero of [false, true]) {
    for (let i = 0; i < x.length; i++) {
      if ((x[i] === 0) !== wantsZero || isMet(groups[i])) continue;
      const moved = Math.min(Math.max(x[i] + shortfall[groups[i]], lower[i]), upper[i]);
      shortfall[groups[i]] -= moved - x[i];
      x[i] = moved;
    }
  }
  // Many small steps gather more rounding than one.
  return sums.every((_, group) => Math.abs(shortfall[group]) <= (ROUNDING + x.length * Number.EPSILON) * size[group]);
}
