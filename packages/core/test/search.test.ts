import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { between, forAll } from "../../../test-support/properties.js";
import { csrParts, randomClasses, textbookKernel } from "../../../test-support/samples.js";
import * as svm from "../src/index.js";

const { CsrMatrix, crossValidate, gridSearch, Pipeline, StandardScaler, SVC, trainTestSplit } = svm;
const { X, y } = randomClasses(new Random(3), 150, 3, 3);
const sums = X.map((row) => row[0] + row[1] * row[2]);
const where = (values, keep) => values.filter((_, row) => keep(row));
const countOf = (values, wanted) => values.filter((value) => value === wanted).length;

describe("metrics", () => {
  test("for classes agree with counts made by hand", () => {
    const [actual, predicted] = [[..."aaaabbc"], [..."aaabbdb"]];
    expect(svm.confusionMatrix(actual, predicted)).toEqual({
      classes: [..."abcd"],
      counts: [
        [3, 1, 0, 0],
        [0, 1, 0, 1],
        [0, 1, 0, 0],
        [0, 0, 0, 0],
      ],
    });
    expect(svm.classificationReport(actual, predicted).map(Object.values)).toEqual([
      ["a", 1, 0.75, 6 / 7, 4],
      ["b", 1 / 3, 0.5, 0.4, 2],
      ["c", null, 0, 0, 1],
      ["d", 0, null, 0, 0],
    ]);
    expectClose(
      [svm.accuracy, svm.balancedAccuracy, svm.macroF1].map((metric) => metric(actual, predicted)),
      [4 / 7, 1.25 / 3, (6 / 7 + 0.4) / 4],
      1e-15,
    );
    expectRefusal(() => svm.accuracy([1, 2], ["1", "2"]), "INVALID_DATA", /one type/);
    expectRefusal(() => svm.accuracy([1, 2], [1]), "SHAPE_MISMATCH");
  });

  test("for numbers do too", () => {
    expectClose(
      [svm.meanSquaredError, svm.meanAbsoluteError, svm.r2Score].map((metric) => metric([1, 2, 6], [2, 2, 4])),
      [5 / 3, 1, 1 - 5 / 14],
      1e-15,
    );
  });

  test("rocAuc is the share of pairs in the right order", () => {
    forAll({ rows: between(2, 40) }, 30, ({ seed, rows }) => {
      const random = new Random(seed);
      const labels = Array.from({ length: rows }, (_, k) => (k < 2 ? k : random.integer(2)));
      const scores = labels.map((label) => label + random.integer(4));
      const [low, high] = [0, 1].map((label) => where(scores, (row) => labels[row] === label));
      const wins = high.flatMap((a) => low.map((b) => (Math.sign(a - b) + 1) / 2));
      expectClose(svm.rocAuc(labels, scores), wins.reduce((a, b) => a + b) / wins.length, 1e-14, 1);
    });
  });
});

describe("trainTestSplit", () => {
  test("parts the rows, gives each class its share, and keeps groups whole", () => {
    forAll({ rows: between(8, 200), percent: between(5, 95) }, 40, ({ seed, rows, percent }) => {
      const data = randomClasses(new Random(seed), rows, 2, 3);
      const testSize = percent / 100;
      const split = trainTestSplit(data.X, data.y, { testSize, seed });
      expect([...split.trainIndices, ...split.testIndices].sort((a, b) => a - b)).toEqual([...data.y.keys()]);
      expect([split.XTest, split.yTest]).toEqual(
        [data.X, data.y].map((all) => split.testIndices.map((row) => all[row])),
      );
      for (const label of [0, 1, 2])
        expect(Math.abs(countOf(split.yTest, label) - testSize * countOf(data.y, label))).toBeLessThanOrEqual(1.01);
      const groups = data.y.map((_, row) => row % 7);
      const grouped = trainTestSplit(data.X, data.y, { testSize, seed, groups });
      const [a, b] = [grouped.trainIndices, grouped.testIndices].map((part) => new Set(part.map((row) => groups[row])));
      expect([a.size + b.size, a.size > 0, b.size > 0]).toEqual([7, true, true]);
    });
  });

  test("keeps a matrix's form, and follows its seed", () => {
    const split = trainTestSplit(new CsrMatrix(...csrParts(X)), y);
    expect(split.XTest.toRows()).toEqual(trainTestSplit(X, y).XTest);
    expect(split.testIndices).not.toEqual(trainTestSplit(X, y, { seed: 1 }).testIndices);
  });
});

describe("crossValidate", () => {
  test("is a fit of the whole pipeline on the other folds", async () => {
    // One wild row changes the scaling of every fit that sees it.
    const wild = [[1e3, 0, 0], ...X.slice(1)];
    const pipeline = new Pipeline([new StandardScaler(), new svm.SVR()]);
    const { folds, predictions, scores, score, metric } = await crossValidate(pipeline, wild, sums, { folds: 3 });
    for (const fold of [0, 1, 2]) {
      const model = pipeline.fit(...[wild, sums].map((all) => where(all, (row) => folds[row] !== fold)));
      const [heldOut, targets, given] = [wild, sums, predictions].map((all) =>
        where(all, (row) => folds[row] === fold),
      );
      expect(given).toEqual(model.predict(heldOut));
      expectClose(scores[fold], model.score(heldOut, targets), 1e-12);
    }
    expect([metric, score]).toEqual(["r2", (scores[0] + scores[1] + scores[2]) / 3]);
  });

  test("stratifies, keeps groups in one fold, and leaves out rows of no weight", async () => {
    const { folds } = await crossValidate(new SVC(), X, y, { sampleWeight: y.map((_, row) => +(row > 0)) });
    expect(folds[0]).toBe(-1);
    for (const label of [0, 1, 2]) {
      const counts = [0, 1, 2, 3, 4].map((fold) =>
        countOf(
          where(y, (row) => folds[row] === fold),
          label,
        ),
      );
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(1);
    }
    const groups = y.map((_, row) => `g${row % 15}`);
    const grouped = (await crossValidate(new SVC(), X, y, { groups })).folds;
    expect(new Set(groups.map((group, row) => `${group} ${grouped[row]}`)).size).toBe(15);
    expect([0, 1, 2, 3, 4].map((fold) => countOf(grouped, fold))).toEqual([30, 30, 30, 30, 30]);
  });

  test("a class weight may name a class that a fold lacks", async () => {
    const { warnings } = await crossValidate(new SVC({ classWeight: { 9: 5 } }), X, [9, ...y.slice(1)]);
    expect(warnings.map(({ code }) => code)).toEqual(["RARE_CLASS"]);
  });

  test("a table, a function and a built-in kernel give the same scores", async () => {
    const kernel = (a, b) => textbookKernel({ type: "rbf", gamma: 0.3 }, Array.from(a), b);
    const { predictions } = await crossValidate(new SVC({ gamma: 0.3, tol: 1e-8 }), X, y);
    expect((await crossValidate(new SVC({ kernel, tol: 1e-8 }), X, y)).predictions).toEqual(predictions);
    const table = X.map((a) => X.map((b) => kernel(a, b)));
    expect((await crossValidate(new SVC({ kernel: "precomputed", tol: 1e-8 }), table, y)).predictions).toEqual(
      predictions,
    );
  });

  test("takes objects, with rows that have no target and a category that one fold lacks", async () => {
    const rows = X.map(([a, b, c], row) => ({ a, b, c, rare: row === 9 ? "yes" : "no", answer: y[row] }));
    const pipeline = new Pipeline([new svm.TableEncoder(), new SVC()]);
    const { score, predictions, warnings } = await crossValidate(pipeline, rows, [null, ...y.slice(1)]);
    expect([predictions[0], warnings[0].code, score > 0.6, score < 0.95]).toEqual([null, "MISSING_TARGET", true, true]);
  });

  test.each([
    [{ folds: 1 }, "INVALID_OPTION"],
    [{ folds: 151 }, "INVALID_DATA"],
    [{ metric: "r2" }, "INVALID_OPTION"],
    [{ metric: "rocAuc" }, "NOT_AVAILABLE"],
    [{ metric: () => NaN }, "INVALID_OPTION"],
    [{ groups: y }, "INVALID_DATA"],
    [{ fold: 3 }, "UNKNOWN_OPTION"],
    [{ executor: { run: async () => {} } }, "WORKER_FAILED"],
  ])("refuses %o", async (options, code) => {
    await expect(crossValidate(new SVC(), X, y, options)).rejects.toMatchObject({ name: "SvmError", code });
  });
});

describe("gridSearch", () => {
  const grid = { C: [64, 0.01, 1, 0.04], gamma: [0.05, 2] };

  test.each([
    ["SVC", y, "accuracy"],
    ["SVC", y.map((label) => label > 0), "rocAuc"],
    ["SVR", sums, "rmse"],
    ["NuSVR", sums, "r2"],
  ])("%s along paths of C scores as separate cold fits do", async (name, targets, metric) => {
    const make = (options) => new svm[name]({ tol: 1e-9, ...options });
    const { results, best, model } = await gridSearch(make(), grid, X, targets, { metric, folds: 3 });
    expect(results.map(({ options }) => options)).toEqual(
      grid.C.flatMap((C) => grid.gamma.map((gamma) => ({ C, gamma }))),
    );
    for (const { options, scores } of results)
      expectClose(scores, (await crossValidate(make(options), X, targets, { metric, folds: 3 })).scores, 1e-6);
    expect(best.score).toBe((metric === "rmse" ? Math.min : Math.max)(...results.map(({ score }) => score)));
    expect(model.predict(X)).toEqual(make(best.options).fit(X, targets).predict(X));
  });

  test("gives the same results on any number of threads, and counts every fit", async () => {
    const seen = [];
    const one = await gridSearch(new SVC({ threads: 1 }), grid, X, y, {
      onProgress: (progress) => seen.push(progress),
    });
    expect((await gridSearch(new SVC({ threads: 3 }), grid, X, y)).results).toEqual(one.results);
    expect(seen.map(({ done }) => done)).toEqual(Array.from({ length: 40 }, (_, k) => k + 1));
    expect(seen.at(-1)).toMatchObject({ fraction: 1, total: 40 });
  });

  test("goes on past points that fail, but not past a misspelt option", async () => {
    const { results, best, warnings } = await gridSearch(new SVC({ kernel: "linear" }), { C: [Infinity, -1, 1] }, X, y);
    expect(results.map(({ error }) => error?.code)).toEqual(["NOT_SEPARABLE", "INVALID_OPTION", undefined]);
    expect([best.options, warnings[0].code]).toEqual([{ C: 1 }, "POINTS_FAILED"]);
    await expect(gridSearch(new svm.NuSVC(), { nu: [1] }, X, y)).rejects.toMatchObject({ code: "NU_INFEASIBLE" });
    await expect(gridSearch(new SVC(), { gama: [1] }, X, y)).rejects.toThrow(/Did you mean "gamma"/);
    await expect(gridSearch(new SVC(), { C: [] }, X, y)).rejects.toMatchObject({ code: "INVALID_OPTION" });
  });

  test("gives an option to the step that has it, and takes several grids", async () => {
    const pipeline = new Pipeline([new svm.Nystroem({ components: 20 }), new svm.LinearSVC()]);
    const { best, results } = await gridSearch(
      pipeline,
      [
        { gamma: [1000, 0.1], C: [1, 4] },
        { loss: ["squaredHinge"], gamma: [500] },
      ],
      X,
      y,
    );
    expect([best.options.gamma, results.length]).toEqual([0.1, 5]);
  });

  test("ends on an abort, or on an exception from onProgress", async () => {
    const controller = new AbortController();
    let calls = 0;
    const onProgress = () => controller.abort(++calls);
    await expect(gridSearch(new SVC(), grid, X, y, { signal: controller.signal, onProgress })).rejects.toBe(1);
    const fail = () => {
      throw new Error("mine");
    };
    await expect(gridSearch(new SVC(), grid, X, y, { onProgress: fail })).rejects.toThrow("mine");
    expect(calls).toBe(1);
  });
});
