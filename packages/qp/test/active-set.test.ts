import { CsrMatrix, Random, toMatrix } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { csrParts, randomRows } from "../../../test-support/samples.js";
import { solveQP } from "../src/index.js";
import {
  dot,
  expectKkt,
  filled,
  gram,
  infeasibility,
  inOtherUnits,
  objectiveAt,
  plantedInfeasible,
  plantedOptimum,
  plantedUnbounded,
} from "./qp-problems.js";

const SHAPES = {
  size: between(1, 16),
  rank: anyOf(0, 1, 3, 8, 20),
  inequalities: between(0, 30),
  equalities: anyOf(0, 1, 3, 10),
  density: anyOf(1, 0.3),
};
const MEDIUM = { size: 40, rank: 50, inequalities: 60, equalities: 5 };
const diagonal = (...entries) => entries.map((entry, i) => entries.map((_, j) => (i === j ? entry : 0)));

test.each(readCases("fits.json").filter(({ estimator }) => estimator === "QP"))(
  "$id",
  ({ problem, expect: wanted }) => {
    const result = solveQP(problem);
    if (wanted.error) {
      expect(result.status).toBe(/semidefinite/.test(wanted.error) ? "nonconvex" : wanted.error);
    } else {
      expect(result.status).toBe("optimal");
      expectClose(result.x, wanted.x, 1e-12);
      expectClose(result.objective, wanted.objective, 1e-12);
      expectKkt(problem, result, 1e-12);
    }
  },
);

test("it finds a planted optimum among degenerate and redundant constraints, from any start", () => {
  forAll({ ...SHAPES, distance: anyOf(0, 10) }, 400, ({ seed, distance, ...shape }) => {
    const random = new Random(seed);
    const { problem, x, objective } = plantedOptimum(random, shape);
    const result = solveQP(problem, { warmStart: x.map(() => distance * random.normal()) });
    expect(result.status).toBe("optimal");
    expectClose(result.objective, objective, 1e-9, 1 + Math.abs(objective));
    expectKkt(problem, result, 1e-8);
    if (shape.rank > shape.size && shape.density === 1) expectClose(result.x, x, 1e-8, 1);
  });
});

test("the units of variables, rows and objective make no difference", () => {
  forAll(SHAPES, 300, ({ seed, ...shape }) => {
    const random = new Random(seed);
    const planted = plantedOptimum(random, shape);
    const { problem, units, weight } = inOtherUnits(random, planted.problem, 6);
    const { status, x, objective } = solveQP(problem);
    expect(status).toBe("optimal");
    expectClose(objective / weight, planted.objective, 1e-8, 1 + Math.abs(planted.objective));
    const { G, h, A, b } = planted.problem;
    const inPlantedUnits = x.map((value, j) => value * units[j]);
    expect(infeasibility({ G, h, A, b }, inPlantedUnits)).toBeLessThan(1e-8);
  });
});

test("a start at 1e12, bounds of 1e20 and rounding errors in place of zeros do no harm", () => {
  forAll({ size: between(2, 12), inequalities: between(0, 20) }, 100, ({ seed, size, inequalities }) => {
    const random = new Random(seed);
    const { problem, x } = plantedOptimum(random, { size, rank: size + 4, inequalities, equalities: 1 });
    const dusty = diagonal(...x.map(() => 1)).map((row) => row.map((entry) => entry || 1e-17 * random.normal()));
    const upper = problem.upper.map((bound) => Math.min(bound, 1e20));
    const awkward = {
      ...problem,
      G: [...problem.G, ...dusty],
      h: [...problem.h, ...x.map((value) => value + 1)],
      upper,
    };
    const result = solveQP(awkward, { warmStart: x.map(() => 1e12 * random.normal()) });
    expect(result.status).toBe("optimal");
    expectClose(result.x, x, 1e-8, 1);
  });
});

test.each([1e-200, 1e200])("an objective times %d has the same minimum", (weight) => {
  expect(solveQP({ P: [[weight]], q: [-weight] })).toMatchObject({ status: "optimal", x: Float64Array.of(1) });
});

test("an optimum at zero is reached, though nothing there gives a scale", () => {
  forAll({ size: between(1, 8), inequalities: between(0, 20) }, 100, ({ seed, size, inequalities }) => {
    const random = new Random(seed);
    const P = gram(randomRows(random, size, size + 1));
    const G = randomRows(random, inequalities, size);
    const result = solveQP({ P, q: P.map(() => 0), G, h: G.map(() => 0) }, { warmStart: P.map(() => random.normal()) });
    expect(result.status).toBe("optimal");
    expectClose(result.x, new Float64Array(size), 1e-12, 1);
  });
});

test("it tells infeasible problems from unbounded ones, in any units", () => {
  forAll({ ...SHAPES, gap: anyOf(1, 1e-5), decades: anyOf(0, 6) }, 300, ({ seed, gap, decades, ...shape }) => {
    const random = new Random(seed);
    const solve = (problem) => solveQP(inOtherUnits(random, problem, decades).problem);
    expect(solve(plantedInfeasible(random, shape, gap)).status).toBe("infeasible");
    expect(solve(plantedUnbounded(random, shape)).status).toBe("unbounded");
  });
});

test("a level ray is not unbounded, a slight curvature is not flat, and a ray is no use without a feasible point", () => {
  expect(solveQP({ P: gram([[0.1], [0.7]]), q: [0.1 * 0.3, 0.7 * 0.3] }).status).toBe("optimal");
  expectClose(solveQP({ P: diagonal(1, 1e-20), q: [0, -1] }).x, [0, 1e20], 1e-15);
  expect(solveQP({ P: diagonal(0, 0), q: [-1, 0], G: [[0, 1]], h: [0], lower: [0, 1] }).status).toBe("infeasible");
});

test.each([
  [{ lower: [2], upper: [1] }],
  [{ lower: [Infinity] }],
  [{ upper: [-Infinity] }],
  [{ G: [[1]], h: [-Infinity] }],
  [{ G: [[0]], h: [-1e-30] }],
  [{ A: [[0]], b: [1] }],
])("%o is infeasible", (constraints) => {
  expect(solveQP({ P: [[1]], q: [0], ...constraints }).status).toBe("infeasible");
});

test("a negative eigenvalue is nonconvex only beyond rounding", () => {
  const withEigenvalue = (least) => ({
    P: [
      [1, 1 - least],
      [1 - least, 1],
    ],
    q: [1, 0],
    lower: [-1, -1],
    upper: [1, 1],
  });
  expect(solveQP(withEigenvalue(-1e-8)).status).toBe("nonconvex");
  expect(solveQP(withEigenvalue(-1e-12))).toMatchObject({ status: "optimal", x: Float64Array.of(-1, 1) });
  expect(
    solveQP({
      P: [
        [0, 1],
        [1, 0],
      ],
      q: [0, 0],
    }).status,
  ).toBe("nonconvex");
});

test("it leaves a vertex where hundreds of constraints meet without cycling", () => {
  forAll({}, 5, ({ seed }) => {
    const random = new Random(seed);
    const G = filled(300, () => filled(25, () => random.integer(3) - 1));
    const q = filled(25, (j) => -G[297][j] - G[298][j] - G[299][j]);
    const result = solveQP({ P: diagonal(...q.map(() => 0)), q, G, h: G.map(() => 0) });
    expect(result).toMatchObject({ status: "optimal", objective: 0 });
    expect(result.iterations).toBeLessThan(500);
  });
});

test("a warm start saves iterations, even on a problem that has changed", () => {
  const random = new Random(1);
  const { problem } = plantedOptimum(random, MEDIUM);
  const changed = { ...problem, q: problem.q.map((entry) => entry + 0.01 * random.normal()) };
  const [cold, warm] = [solveQP(changed), solveQP(changed, { warmStart: solveQP(problem).x })];
  expectClose(warm.x, cold.x, 1e-9);
  expect(warm.iterations).toBeLessThan(cold.iterations / 2);
});

test("progress shows every iteration, and a limit returns the feasible point reached", () => {
  const { problem } = plantedOptimum(new Random(2), MEDIUM);
  const steps = [];
  const result = solveQP(problem, { onProgress: (progress) => steps.push(progress) });
  expect(steps.map(({ iterations }) => iterations)).toEqual(filled(result.iterations, (k) => k + 1));
  expect(steps[0].phase).toBe("feasibility");
  for (const { x, objective, active } of steps) {
    expectClose(objective, objectiveAt(problem, x), 1e-10, 1 + Math.abs(objective));
    for (const i of active.rows) expectClose(dot(problem.G[i], x), problem.h[i], 1e-10, 1);
    for (const side of ["lower", "upper"]) for (const j of active[side]) expect(x[j]).toBe(problem[side][j]);
  }
  const descent = steps.filter(({ phase }) => phase === "optimality");
  for (let k = 1; k < descent.length; k++) expect(descent[k].objective).toBeLessThan(descent[k - 1].objective + 1e-9);
  const binding = [...result.multipliers.z.keys()].filter((i) => result.multipliers.z[i] > 0);
  expect(steps.at(-1).active.rows).toEqual(expect.arrayContaining(binding));

  const cut = solveQP(problem, { maxIterations: descent[3].iterations });
  expect(cut).toMatchObject({ status: "limit", iterations: descent[3].iterations });
  expectClose(cut.x, descent[3].x, 1e-12);
  expect(infeasibility(problem, cut.x)).toBeLessThan(1e-12);
  expect(solveQP(problem, { maxIterations: 1 })).toMatchObject({ status: "limit", iterations: 1 });
  expect(solveQP(problem, { timeLimit: 0, warmStart: cut.x })).toMatchObject({
    status: "limit",
    iterations: 0,
    x: cut.x,
  });
});

test("every form of matrix gives the same result, and no input is changed", () => {
  const { problem, x } = plantedOptimum(new Random(3), { ...MEDIUM, density: 0.3 });
  const warmStart = Float64Array.from(x, (value) => value + 1);
  const expected = solveQP(problem, { warmStart });
  for (const convert of [toMatrix, (rows) => new CsrMatrix(...csrParts(rows))]) {
    const given = { ...problem, P: convert(problem.P), G: convert(problem.G), A: convert(problem.A) };
    const before = structuredClone({ given, warmStart });
    expect(solveQP(given, { warmStart })).toEqual(expected);
    expect(structuredClone({ given, warmStart })).toEqual(before);
  }
  expect(solveQP({ P: [], q: [] })).toMatchObject({ status: "optimal", objective: 0 });
});

test("malformed input is refused, with its place and the reason", () => {
  const refuses = (parts, ...expected) =>
    expectRefusal(() => solveQP({ P: diagonal(1, 1), q: [0, 0], ...parts }), ...expected);
  refuses({ P: undefined }, "INVALID_DATA", /^P must be/);
  refuses({ P: [[1, 0]] }, "SHAPE_MISMATCH", /square/);
  refuses(
    {
      P: [
        [1, 1],
        [0, 1],
      ],
    },
    "INVALID_DATA",
    /symmetric/,
  );
  refuses({ q: [0] }, "SHAPE_MISMATCH", /q has length 1, expected 2/);
  refuses({ G: [[1, 0]] }, "SHAPE_MISMATCH", /G has 1 row, but h is missing/);
  refuses({ b: [1] }, "SHAPE_MISMATCH", /A is missing, but b has 1 value/);
  refuses({ G: [[1, 0, 0]], h: [1] }, "SHAPE_MISMATCH", /G has 3 columns, expected 2/);
  refuses({ A: [[1, Number.NaN]], b: [1] }, "INVALID_DATA", /A, row 0, column 1/);
  refuses({ A: [[1, 1]], b: [Infinity] }, "INVALID_DATA", /b, index 0/);
  refuses({ lower: [0, null] }, "INVALID_DATA", /lower, index 1/);
  refuses({ lowr: [0, 0] }, "UNKNOWN_OPTION", /"lower"/);
  const problem = { P: [[1]], q: [1] };
  expectRefusal(() => solveQP(problem, { tol: 0 }), "INVALID_OPTION", /tol/);
  expectRefusal(() => solveQP(problem, { timeLimit: -1 }), "INVALID_OPTION", /timeLimit/);
  expectRefusal(() => solveQP(problem, { warmStart: [1, 2] }), "SHAPE_MISMATCH", /warmStart/);
});

test("a single number bounds every variable", () => {
  const P = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ];
  const q = [2, -0.5, -3];
  expect([...solveQP({ P, q, lower: 0, upper: 1 }).x]).toEqual([0, 0.5, 1]);
  expect([...solveQP({ P, q, lower: -Infinity, upper: 0 }).x]).toEqual([-2, 0, 0]);
  expect(solveQP({ P, q, lower: 1, upper: 0 }).status).toBe("infeasible");
  expect(() => solveQP({ P, q, lower: NaN })).toThrow(/lower must be a number, or an array/);
});
