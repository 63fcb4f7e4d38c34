import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { dot } from "../../../test-support/planted.js";
import { between, forAll } from "../../../test-support/properties.js";
import { randomRows } from "../../../test-support/samples.js";
import { checkOptimality, solveQP, solveSMO } from "../src/index.js";

test("signs give the answer of the general solver, with groups, a warm start and a term", () => {
  forAll({ size: between(4, 30), count: between(1, 2) }, 30, ({ seed, size, count }) => {
    const random = new Random(seed);
    const points = randomRows(random, size, size + 3);
    const P = points.map((a) => points.map((b) => dot(a, b)));
    const q = points.map(() => 10 * random.normal());
    const signs = points.map(() => (random.uniform() < 0.5 ? 1 : -1));
    const groups = points.map((_, i) => i % count);
    const sums = [0.1, -0.15].slice(0, count);
    const bounds = { lower: -0.2, upper: points.map((_, i) => (i % 3 ? 0.5 : Infinity)) };
    const A = sums.map((_, group) => signs.map((sign, i) => (groups[i] === group ? sign : 0)));
    const expected = solveQP({ P, q, ...bounds, A, b: sums });
    const term = {
      size,
      workingSetSize: 6,
      block: (set, out) => out.set([...set].flatMap((i) => Array.from(set, (j) => P[i][j]))),
      addProduct(rows, set, factors, target) {
        for (const i of rows) for (const [k, j] of set.entries()) target[i] += factors[k] * P[i][j];
      },
    };
    for (const matrix of [P, term]) {
      const problem = { P: matrix, q, ...bounds, signs, groups, sums };
      const result = solveSMO(problem, { tol: 1e-10 });
      expectClose(result.x, expected.x, 1e-8, 1);
      const gradient = P.map((row, i) => dot(row, expected.x) + q[i]);
      expectClose(result.gradient, gradient, 1e-8);
      const check = checkOptimality(problem, expected.x);
      expectClose(check.gradient, gradient, 1e-12);
      expect(Math.max(check.violation, check.infeasibility)).toBeLessThan(1e-8);
      expect(solveSMO(problem, { warmStart: result.x, tol: 1e-8 }).iterations).toBe(0);
    }
  });
});

const y = [-1, -1, 1, 1];
const dualOf = (x) => ({ P: x.map((a, i) => x.map((b, j) => y[i] * y[j] * a * b)), q: y.map(() => -1), lower: 0 });
const dual = { ...dualOf([0, 1, 3, 4]), upper: Infinity };

test("the textbook's dual gives α, and b as its multiplier", () => {
  const { status, x, multipliers } = solveSMO({ ...dual, signs: y }, { tol: 1e-12 });
  expect(status).toBe("optimal");
  expectClose([x, multipliers], [0, 0.5, 0.5, 0, -2], 1e-10);
  expect(x[0]).toBe(0);
  expect(solveSMO({ ...dualOf([0, 3, 3, 4]), upper: Infinity, signs: y }).status).toBe("unbounded");
});

test("a dual whose sum lacks the labels is refused, and told of signs", () => {
  for (const attempt of [
    {},
    { sums: [0] },
    { groups: y },
    { groups: [0, 0, 1, 1] },
    { groups: [0, 0, 1, 1], sums: [0, 0] },
  ]) {
    expectRefusal(() => solveSMO({ ...dual, ...attempt }), "INVALID_DATA", /Σ αᵢyᵢ = 0.*signs/);
  }
  expectRefusal(() => solveSMO({ ...dual, signs: [0, 0, 1, 1] }), "INVALID_DATA", /signs, index 0: expected 1 or -1/);
  expectRefusal(() => solveSMO({ ...dual, signs: [1, -1] }), "SHAPE_MISMATCH", /signs has length 2/);
  expectRefusal(() => solveSMO({ ...dual, A: [y], b: [0] }), "UNKNOWN_OPTION", /"A"/);
  expectRefusal(() => solveSMO({ ...dual, signs: y, upper: NaN }), "INVALID_OPTION", /upper/);
  expect(solveSMO({ ...dual, sums: [1] }).status).toBe("optimal");
});
