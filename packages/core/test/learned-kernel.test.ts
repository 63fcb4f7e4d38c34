// `trainModel`'s search where a table's kernel is left open.
import {
  certify,
  loadModel,
  permutationImportance,
  planTraining,
  r2Score,
  toBytes,
  trainModel,
  weightShares,
} from "@svm/core";
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";

function table(count, columns, targetOf, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    const values = Array.from({ length: columns }, () => random.normal());
    const row = Object.fromEntries(values.map((value, k) => [`x${k}`, value]));
    return { ...row, y: targetOf(row, random) };
  });
}

const tune = (rows, options = {}) => trainModel({ rows }, { holdOut: 0, search: {}, ...options });
const targets = (rows) => rows.map(({ y }) => y);
const steps = ({ x0, x1 }, random) => Math.sign(x0 * x1) + Math.abs(x0) + random.normal() / 10;

describe("among useless columns", () => {
  const rows = table(700, 12, steps);
  const fresh = table(500, 12, steps, 2);
  const tuned = tune(rows);

  test("the two that matter get the weight, and the model beats a grid of RBF kernels and the linear model", async () => {
    const { model, search } = await tuned;
    const heaviest = model.table.filter(({ weight }) => weight).sort((a, b) => b.weight - a.weight);
    expect(
      heaviest
        .slice(0, 2)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(["x0", "x1"]);
    expect(heaviest[1].weight).toBeGreaterThan(5 * heaviest[2].weight);
    const { model: grid } = await tune(rows, { options: { kernel: "rbf" } });
    expect(1 - model.score(fresh, targets(fresh))).toBeLessThan((1 - grid.score(fresh, targets(fresh))) / 3);
    expect(search.linear.score).toBeLessThan(0.1);
    expect(search.best.score).toBe(Math.max(...search.results.map(({ score }) => score)));
    expect(search.dropped.length).toBeGreaterThan(0);
    expect(search.results.every(({ scores }) => scores.length === 3)).toBe(true);
  });

  test("it is one SVM with a certificate, which its options and encoding fit again", async () => {
    const { model, search } = await tuned;
    const { dualityGap, primalObjective } = certify(model, rows, targets(rows));
    expect(dualityGap / primalObjective).toBeLessThan(0.01);
    const again = await trainModel({ rows }, { holdOut: 0, options: search.best.options, ...search.encoding });
    expect(again.model.predict(fresh)).toEqual(model.predict(fresh));
    expect(loadModel(toBytes(model)).predict(fresh)).toEqual(model.predict(fresh));
  });

  test("the result is the same on any number of threads, and progress only rises", async () => {
    const fractions = [];
    const onProgress = ({ stage, fraction }) => stage === "search" && fractions.push(fraction);
    for (const threads of [1, 3]) {
      const { search } = await tune(rows, { options: { threads }, onProgress: threads === 1 ? onProgress : undefined });
      expect(search).toEqual((await tuned).search);
    }
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });
});

test("weights that are learned from noise do not raise the cross-validated score", async () => {
  const { search } = await tune(table(150, 60, (_, random) => random.uniform() < 0.5));
  expect(search.best.score).toBeLessThan(0.65);
});

test("the held-out rows choose nothing", async () => {
  const rows = table(200, 4, steps);
  const first = await tune(rows, { holdOut: 0.25 });
  const held = new Set(first.heldOut.indices);
  const changed = rows.map((row, k) => (held.has(k) ? { ...row, x2: 1000 * row.y, y: -row.y } : row));
  expect((await tune(changed, { holdOut: 0.25 })).search).toEqual(first.search);
});

test("smooth data gets the RBF kernel and a narrow tube", async () => {
  const smooth = ({ x0, x1, x2 }) => x0 * x1 + x2 ** 2 / 2 - x0;
  const { model, search } = await tune(table(300, 3, smooth));
  const fresh = table(200, 3, smooth, 2);
  expect(model.kernel.type).toBe("rbf");
  expect(r2Score(targets(fresh), model.predict(fresh))).toBeGreaterThan(0.999);
  // With no noise the error could be halved for ever, by fits that get ever slower.
  expect(Math.min(...search.grid.epsilon)).toBeGreaterThan(1e-5);
});

test("the linear model is scored on standardised columns where the target is linear in them", async () => {
  const rows = table(120, 3, () => 0).map(({ x0, x1, x2 }) => ({ x0: x0 ** 3, x1, y: x0 ** 3 + x1 + x2 / 10 }));
  const { search } = await tune(rows);
  expect(search.linear.score).toBeGreaterThan(0.98);
});

test("two columns are found among over a thousand, on few rows", async () => {
  const side = ({ x5, x700 }) => x5 + x700 > 0;
  const { model } = await tune(table(90, 1010, side), { scale: "rank", search: { folds: 3 } });
  const heaviest = weightShares(model).slice(0, 2);
  expect(heaviest.map(({ name }) => name).sort()).toEqual(["x5", "x700"]);
});

test("weights that follow chance correlations do not raise the cross-validated score", async () => {
  const rows = table(150, 150, () => 0).map((row, k) => ({ ...row, y: k % 2 === 0 }));
  const { search } = await tune(rows, { scale: "rank" });
  expect(search.best.score).toBeLessThan(0.65);
});

test("a steep trend over two years carries on, with its weekly shape", async () => {
  const random = new Random(3);
  const rows = Array.from({ length: 800 }, (_, day) => ({
    date: new Date(Date.UTC(2022, 0, 1 + day)),
    y: 500 - 0.3 * day + [0, 1, 2, 3, 8, 20, -10][day % 7] + 3 * random.normal(),
  }));
  const { model } = await tune(rows.slice(0, 700));
  const later = rows.slice(700);
  // The noise gives 3, and a straight line 9.
  expect(Math.hypot(...model.predict(later).map((y, k) => y - later[k].y)) / 10).toBeLessThan(4.5);
});

test("a trend carries on where the time is a year and a month", async () => {
  const season = [0, -10, 5, 10, 20, 50, 80, 75, 30, 5, -20, 10];
  const rows = Array.from({ length: 120 }, (_, k) => ({
    year: 2010 + Math.floor(k / 12),
    month: 1 + (k % 12),
    y: 200.5 + 2 * k + season[k % 12] + 3 * Math.sin(k * k),
  }));
  const { model } = await tune(rows.slice(0, 96));
  expect(r2Score(targets(rows.slice(96)), model.predict(rows.slice(96)))).toBeGreaterThan(0.9);
});

test.each([100, 900])("one mistyped target among %d does not flatten the model", async (count) => {
  const wave = ({ x0, x1 }) => 3 * x0 + Math.sin(2 * x1);
  const rows = table(count, 2, wave).map((row, k) => (k === 7 ? { ...row, y: 123_456 } : row));
  const { model } = await trainModel({ rows }, { target: "y", holdOut: 0 });
  const fresh = table(200, 2, wave, 2);
  expect(r2Score(targets(fresh), model.predict(fresh))).toBeGreaterThan(0.9);
});

test("a gap between two correlated columns gets a contrast, and importance shuffles it with its columns", async () => {
  const rows = table(400, 3, () => 0).map(({ x0, x1, x2 }) => ({
    air: x0,
    inside: x0 + x1 / 5,
    x2,
    y: Math.abs(x1) < 0.7,
  }));
  const { model, search } = await tune(rows, { scale: "rank" });
  expect(search.encoding.contrasts.map(({ columns }) => columns)).toEqual([["air", "inside"]]);
  expect(search.best.score).toBeGreaterThan(0.97);
  const drops = permutationImportance(model, rows, targets(rows));
  expect(drops.map(({ column, drop }) => [column, drop > 0.2]).sort()).toEqual([
    ["air", true],
    ["inside", true],
    ["x2", false],
  ]);
});

test("a metric is in the target's own units", async () => {
  const rows = table(120, 2, steps);
  const search = { metric: "rmse" };
  const small = await tune(rows, { search });
  const large = await tune(
    rows.map((row) => ({ ...row, y: 1024 * row.y })),
    { search },
  );
  expectClose([large.search.best.score], [1024 * small.search.best.score], 1e-9);
});

describe("what the user gives", () => {
  const rows = table(100, 3, steps);

  test.each([
    [{ options: { kernel: "rbf" } }],
    [{ options: { gamma: 0.5 } }],
    [{ scale: "standard" }],
    [{ search: { grid: { C: [1, 2] } } }],
    [{ estimator: "NuSVR" }],
  ])("%j keeps the RBF kernel on standardised columns", (options) => {
    const { estimator, table: columns } = planTraining({ rows }, options);
    expect(estimator.options.kernel).toBe("rbf");
    expect(columns[0].ranks).toBeUndefined();
  });

  test("a C or an ε stays as it is while the rest is learned", async () => {
    const { model, search } = await tune(rows, { options: { C: 3, epsilon: 0 } });
    expect(Object.keys(search.grid)).toEqual(["kernel", "gamma"]);
    expect(model.epsilon).toBe(0);
  });

  test("folds are all used", async () => {
    const { search } = await tune(rows, { search: { folds: 4 } });
    expect(search.best.scores).toHaveLength(4);
  });
});

test("a default list grows where its end is best, and the user's own does not", async () => {
  const random = new Random(3);
  const X = Array.from({ length: 400 }, () => [random.uniform()]);
  const y = X.map(([x]) => Math.sin(65 * x));
  const run = async (grid) => (await trainModel({ X, y }, { holdOut: 0, options: { C: 4 }, search: { grid } })).search;
  const { grid, best, results } = await run({});
  expect(grid.gamma.length).toBeGreaterThan(6);
  expect(results.map(({ options }) => options.gamma)).toEqual(grid.gamma);
  expect(best.score).toBeGreaterThan(0.9);
  expect((await run({ gamma: [64, 128, 256] })).results).toHaveLength(3);
});

describe("a budget", () => {
  test("that is ample changes nothing", async () => {
    const rows = table(150, 3, steps);
    const { model, notes } = await tune(rows, { search: { budget: 1000 } });
    expect(model.predict(rows)).toEqual((await tune(rows)).model.predict(rows));
    expect(notes).toEqual([]);
  });

  test.each([[{}], [{ kernel: "rbf" }]])(
    "that is spent cuts the search and samples the rows, with %j",
    async (options) => {
      const rows = table(14_000, 2, steps);
      const trained = await tune(rows, { holdOut: 0.2, options, search: { budget: 1e-6 } });
      const { model, heldOutModel, heldOut, notes } = trained;
      expect(notes.map(({ code }) => code)).toEqual(["SEARCH_CUT", "SAMPLED"]);
      expect(notes[1].message).toMatch(/all 14000 rows.*a sample of 1000/);
      expect(model).toBe(heldOutModel);
      expect(heldOut.actual).toEqual(heldOut.indices.map((row) => rows[row].y));
      expect(heldOut.scores.r2).toBeGreaterThan(0.6);
    },
  );
});
