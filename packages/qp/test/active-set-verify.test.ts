import { expect, test } from "vitest";
import { checkQpProblem } from "../src/active-set/problem.js";
import { verify } from "../src/active-set/verify.js";

/** Minimise ½x² + qx with x ≤ 1, given as a row, and x ≥ −1. */
function judge(q, x, z) {
  const problem = checkQpProblem({ P: [[1]], q: [q], G: [[1]], h: [1], lower: [-1] });
  return verify(problem, Float64Array.of(x), Float64Array.of(z), 1e-9, Float64Array.of(1, 1));
}

test.each([
  ["inside", -0.5, 0.5, 0],
  ["on a row", -3, 1, 2],
  ["on a bound", 3, -1, 0],
])("the check accepts an optimum %s", (_, q, x, z) => {
  expect(judge(q, x, z).isOptimal).toBe(true);
});

test.each([
  ["a point that is not stationary", -0.5, 0.5 + 1e-7, 0],
  ["the same at a tiny scale", -1e-40, 1.0000001e-40, 0],
  ["a violated row", -3, 1 + 1e-7, 2 - 1e-7],
  ["a negative multiplier of a row", -0.5, 1, -0.5],
  ["a negative multiplier of a bound", 0.5, -1, 0],
  ["a multiplier of an inactive row", -3, 0.5, 2.5],
  ["NaN", -3, Number.NaN, 2],
])("the check rejects %s", (_, q, x, z) => {
  expect(judge(q, x, z).isOptimal).toBe(false);
});
