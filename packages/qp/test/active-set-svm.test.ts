import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { textbookKernel } from "../../../test-support/samples.js";
import { checkQpProblem } from "../src/active-set/problem.js";
import { solveCheckedQP } from "../src/active-set/solve.js";
import { solveQP, solveSMO } from "../src/index.js";
import { dot, expectKkt, filled, gram, hardMarginPrimal, infeasibility, svmDual } from "./qp-problems.js";

const kernelMatrix = (kernel, rows, columns = rows) =>
  rows.map((a) => columns.map((b) => textbookKernel(kernel, a, b)));

function twoClouds(random, rows, cols, distance) {
  const y = filled(rows, (i) => (i % 2 ? 1 : -1));
  return { X: y.map((sign) => filled(cols, () => random.normal() + sign * distance)), y };
}

/** The worst miss of the margin conditions, in units of the decision function. It counts on exact bounds. */
function marginViolation(K, y, C, { x, multipliers }) {
  return y.reduce((worst, sign, i) => {
    const excess = sign * (dot(K[i], x) + multipliers.y[0]) - 1;
    return Math.max(worst, Math.abs(x[i]) < C ? -excess : 0, x[i] !== 0 ? excess : 0);
  }, 0);
}

// Each tolerance is what float64 leaves of the decision values, once the kernel matrix has been rounded.
test.each([
  ["linear-offset-1e4", 1e-5],
  ["linear-unscaled", 1e-4],
  ["huge-C-overlap", 1e-3],
  ["poly-big-column", 1e-5],
  ["poly-float32-overflow", 1e-10],
  ["hard-thin-margin", 1e-10],
])("the dual of %s", (id, tolerance) => {
  const { X, y, Xtest, options, expect: wanted } = readCases("fits.json").find((item) => item.id === id);
  const kernel = { ...options, type: options.kernel, coef0: 0 };
  const { status, x, multipliers } = solveQP(svmDual(kernelMatrix(kernel, X), y, options.C ?? 1));
  expect(status).toBe("optimal");
  const decisions = kernelMatrix(kernel, Xtest, X).map((row) => dot(row, x) + multipliers.y[0]);
  expectClose(decisions, wanted.decision, tolerance);
  expectClose(dot(x, y.map(Math.abs)), 0, 1e-14, dot(x, y));
});

test("it agrees with SMO on duals with one or two groups, and finishes SMO's rough answer quickly", () => {
  const shapes = { rows: between(8, 80), type: anyOf("linear", "rbf"), C: anyOf(0.1, 10), groupCount: between(1, 2) };
  const steps = { cold: 0, warm: 0 };
  forAll(shapes, 40, ({ seed, rows, type, C, groupCount }) => {
    const { X, y } = twoClouds(new Random(seed), rows, 3, 0.5);
    const { P, q, lower, upper } = svmDual(kernelMatrix({ type, gamma: 0.3 }, X), y, C);
    const groups = y.map((_, i) => i % groupCount);
    const sums = groupCount === 1 ? [0] : [-2.5 * C, 2.5 * C];
    const problem = { P, q, lower, upper, A: sums.map((_, group) => groups.map((g) => +(g === group))), b: sums };
    const smo = (tol) => solveSMO({ P, q, lower, upper, groups, sums }, { tol });
    const [cold, warm] = [solveQP(problem), solveCheckedQP(checkQpProblem(problem), { warmStart: smo(1e-4).x })];
    for (const result of [cold, warm]) {
      expect(result.status).toBe("optimal");
      expectClose(result.objective, smo(1e-10).objective, 1e-9);
      expectKkt(problem, result, 1e-8);
    }
    steps.cold += cold.iterations;
    steps.warm += warm.iterations;
  });
  // Not case by case: where the optimum is nearly flat, a rough answer has many variables on the wrong bounds.
  expect(steps.warm).toBeLessThan(steps.cold / 10);
});

test.each([
  ["a linear kernel with C = 1e10", { type: "linear" }, 1e10, 1e-3],
  ["an RBF kernel with C = 1e10", { type: "rbf", gamma: 0.5 }, 1e10, 1e-3],
  ["an RBF kernel with a tiny gamma", { type: "rbf", gamma: 1e-7 }, 1e6, 1e-6],
])("%s meets the margin conditions, with repeated rows and a singular start", (_, kernel, C, tolerance) => {
  const { X, y } = twoClouds(new Random(1), 300, 2, 0.5);
  for (let i = 0; i < 20; i++) X[i] = X[299 - 2 * i];
  const K = kernelMatrix(kernel, X);
  for (const warmStart of [undefined, y.map((sign) => (sign * C) / 2)]) {
    const result = solveQP(svmDual(K, y, C), { warmStart });
    expect(result.status).toBe("optimal");
    expect(marginViolation(K, y, C, result)).toBeLessThan(tolerance);
  }
});

test("q and the bounds times 1e-12 give the answer times 1e-12", () => {
  const { X, y } = twoClouds(new Random(2), 60, 4, 0.3);
  const K = kernelMatrix({ type: "rbf", gamma: 0.5 }, X);
  const tiny = solveQP({ ...svmDual(K, y, 1e-12), q: y.map((sign) => -1e-12 * sign) });
  const magnified = tiny.x.map((value) => 1e12 * value);
  expectClose(magnified, solveQP(svmDual(K, y, 1)).x, 1e-9);
});

test("where rounding swamps the gradient, the status is limit and the point is feasible", () => {
  const { X, y } = twoClouds(new Random(3), 100, 2, 0.5);
  const problem = svmDual(gram(X.map(([a, b]) => [5e4 + 3e4 * a, 40 + 10 * b])), y, 1e10);
  const { status, x, objective } = solveQP(problem);
  expect(status).toBe("limit");
  expect(objective).toBeLessThan(0);
  expect(infeasibility(problem, x)).toBeLessThan(1e-14 * dot(x, y));
});

test("a hard margin's primal and dual give the same hyperplane, or are infeasible and unbounded", () => {
  forAll(
    { rows: between(4, 80), cols: between(1, 5), distance: anyOf(0.3, 2) },
    60,
    ({ seed, rows, cols, distance }) => {
      const { X, y } = twoClouds(new Random(seed), rows, cols, distance);
      const [primal, dual] = [solveQP(hardMarginPrimal(X, y)), solveQP(svmDual(gram(X), y, Infinity))];
      if (primal.status === "infeasible") return expect(dual.status).toBe("unbounded");
      expect([primal.status, dual.status]).toEqual(["optimal", "optimal"]);
      const w = filled(cols, (j) => X.reduce((sum, row, i) => sum + dual.x[i] * row[j], 0));
      expectClose(primal.x, [...w, dual.multipliers.y[0]], 1e-7);
      expectClose(primal.multipliers.z, dual.x.map(Math.abs), 1e-6);
    },
  );
});

test("a primal with thousands of rows takes few steps", () => {
  const { X, y } = twoClouds(new Random(4), 4000, 8, 2);
  const problem = hardMarginPrimal(X, y);
  const result = solveQP(problem);
  expectKkt(problem, result, 1e-12);
  expect(result.iterations).toBeLessThan(200);
});
