import { Random } from "../packages/linalg/src/index.js";
import { randomRows } from "./samples.js";

export const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);

/** A problem built around a known answer: q is chosen so that the KKT conditions hold at `x`. */
export function plantedProblem(seed, size, groupCount) {
  const random = new Random(seed);
  const factor = randomRows(random, size, 4);
  const P = factor.map((a, i) => factor.map((b, j) => dot(a, b) + (i === j ? 0.5 : 0)));
  const groups = factor.map((_, i) => i % groupCount);
  const lower = factor.map(() => -random.uniform() - 0.1);
  const upper = factor.map(() => random.uniform() + 0.1);
  const side = factor.map((_, i) => (i < groupCount ? 0 : random.integer(3) - 1));
  const x = side.map((at, i) => [lower[i], 0.05, upper[i]][at + 1]);
  const multipliers = Array.from({ length: groupCount }, () => random.normal());
  const q = P.map((row, i) => -dot(row, x) - multipliers[groups[i]] - 3 * side[i] * random.uniform());
  const sums = multipliers.map((_, group) =>
    dot(
      x,
      groups.map((g) => +(g === group)),
    ),
  );
  return { problem: { P, q, lower, upper, groups, sums }, x, multipliers };
}
