import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal, withoutWasm } from "../../../test-support/checks.js";
import { dot, plantedProblem } from "../../../test-support/planted.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { randomRows } from "../../../test-support/samples.js";
import { checkOptimality, solveSMO } from "../src/index.js";

function inSetsOf(workingSetSize, { P, ...problem }) {
  const block = (set, out) => out.set([...set].flatMap((i) => Array.from(set, (j) => P[i][j])));
  const addProduct = (rows, set, factors, target) => {
    for (const i of rows)
      target[i] += dot(
        Array.from(set, (j) => P[i][j]),
        factors,
      );
  };
  return { ...problem, P: { size: P.length, workingSetSize, block, addProduct } };
}

test("it finds a planted optimum, with any size of working set and any number of groups", () => {
  forAll(
    { size: between(3, 90), groups: between(1, 3), setSize: anyOf(2, 3, 7, 16, 512) },
    80,
    ({ seed, size, groups, setSize }) => {
      const { problem, x, multipliers } = plantedProblem(seed, size, groups);
      const result = solveSMO(inSetsOf(setSize, problem), { tol: 1e-10 });
      expect(result.status).toBe("optimal");
      expectClose(result.x, x, 1e-8, 1);
      expectClose(result.multipliers, multipliers, 1e-8, 1);
      const check = checkOptimality(problem, result.x);
      expect(Math.max(check.violation, check.infeasibility, check.gap)).toBeLessThan(1e-8);
    },
  );
});

test("SIMD and plain code take the same steps", () => {
  const solve = () => solveSMO(inSetsOf(33, plantedProblem(1, 101, 2).problem));
  expect(solve()).toEqual(withoutWasm(solve));
});

test("a warm start at the answer needs no step, and one outside the box is repaired", () => {
  const { problem, x } = plantedProblem(2, 40, 2);
  expect(solveSMO(problem, { warmStart: x }).iterations).toBe(0);
  expectClose(solveSMO(problem, { warmStart: x.map(() => 9), tol: 1e-10 }).x, x, 1e-8);
});

test("at a limit the point is feasible, its figures are true, and the gap bounds its error", () => {
  const { problem, x } = plantedProblem(3, 200, 1);
  const seen = [];
  const result = solveSMO(inSetsOf(16, problem), {
    maxIterations: 400,
    onProgress: ({ iterations }) => seen.push(iterations),
  });
  expect(result).toMatchObject({ status: "maxIterations", iterations: 400 });
  expect(seen.length).toBeGreaterThan(2);
  const check = checkOptimality(problem, result.x);
  expectClose(result.gradient, check.gradient, 1e-12);
  expect(check.infeasibility).toBeLessThan(1e-12);
  const excess = check.objective - checkOptimality(problem, x).objective;
  expect(excess).toBeGreaterThan(0);
  expect(check.gap).toBeGreaterThanOrEqual(excess);
  expect(solveSMO(problem, { timeLimit: 0 }).status).toBe("timeLimit");
});

test("a tolerance below rounding ends as stalled", () => {
  const result = solveSMO(plantedProblem(4, 60, 1).problem, { tol: 1e-300 });
  expect(result.status).toBe("stalled");
  expect(result.violation).toBeLessThan(1e-12);
});

test("it ends when steps fall below rounding while variables are set aside", () => {
  forAll({ size: between(40, 80) }, 40, ({ seed, size }) => {
    // Two overlapping clouds, whose hulls meet: the gradient goes to 0, and the variables don't.
    const groups = Array.from({ length: size }, (_, i) => i % 2);
    const points = randomRows(new Random(seed), size, 2).map(([a, b], i) => [a + 1.5 * groups[i], b]);
    const P = points.map((a) => points.map((b) => dot(a, b)));
    const problem = {
      P,
      q: groups.map(() => 0),
      lower: groups.map((g) => g - 1),
      upper: groups,
      groups,
      sums: [-1, 1],
    };
    expect(solveSMO(inSetsOf(8, problem), { tol: 1e-300, maxIterations: 1e5, timeLimit: 20 }).status).not.toBe(
      "timeLimit",
    );
  });
});

test("infeasible and unbounded problems say so, and malformed ones are refused", () => {
  const flat = {
    P: [
      [0, 0],
      [0, 0],
    ],
    q: [1, -1],
    lower: [0, 0],
    upper: [1, 1],
  };
  expect(solveSMO({ ...flat, sums: [3] }).status).toBe("infeasible");
  expect(solveSMO({ ...flat, lower: [-Infinity, 0], upper: [0, Infinity] }).status).toBe("unbounded");
  expectRefusal(
    () =>
      solveSMO({
        ...flat,
        P: [
          [1, 2],
          [0, 1],
        ],
      }),
    "INVALID_DATA",
    /symmetric/,
  );
  expectRefusal(() => solveSMO({ ...flat, q: [1] }), "SHAPE_MISMATCH", /q has length 1/);
  expectRefusal(() => solveSMO({ ...flat, groups: [0, 2], sums: [0] }), "INVALID_DATA", /groups, index 1/);
  expect(checkOptimality(flat, [2, 0]).infeasibility).toBe(2);
});
