import * as svm from "@svm/core";
import { loadModel as loadBare } from "@svm/core/predict";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";

const { evaluateModel, gridSearch, loadModel, Pipeline, SVR, TableEncoder, trainModel } = svm;
const random = new Random(0);
/** The first column sets the value, and the second sets the noise. */
function sample(size) {
  const X = Array.from({ length: size }, () => [random.normal(), 2 * random.uniform() - 1]);
  return { X, y: X.map(([a, b]) => a + 0.3 * Math.exp(1.5 * b) * random.normal()) };
}
const [{ X, y }, fresh] = [sample(1200), sample(4000)];
const coverageOf = (intervals, actual, isCounted = () => true) => {
  const rows = [...actual.keys()].filter(isCounted);
  return (
    rows.filter((row) => intervals[row].lower <= actual[row] && actual[row] <= intervals[row].upper).length /
    rows.length
  );
};

test.each(["SVR", "NuSVR", "LinearSVR"])(
  "%s covers quiet and noisy rows alike, and predicts as without intervals",
  (name) => {
    const model = new svm[name]({ intervals: true }).fit(X, y);
    expect(model.predict(fresh.X)).toEqual(new svm[name]().fit(X, y).predict(fresh.X));
    for (const coverage of [0.5, 0.9])
      expect(Math.abs(coverageOf(model.predictInterval(fresh.X, { coverage }), fresh.y) - coverage)).toBeLessThan(
        0.035,
      );
    const intervals = model.predictInterval(fresh.X);
    // One width for all rows would cover 100% of the quiet ones and 67% of the noisy ones.
    expect(coverageOf(intervals, fresh.y, (row) => fresh.X[row][1] > 0.5)).toBeGreaterThan(0.83);
    expect(coverageOf(intervals, fresh.y, (row) => fresh.X[row][1] < -0.5)).toBeLessThan(0.96);
  },
);

test("intervals are in the target's units, and survive a worker and a file", async () => {
  const table = (rows) => rows.map(([a, b]) => ({ a, b }));
  const prices = (values) => values.map((value) => 5e5 + 1e4 * value);
  const pipeline = new Pipeline([new TableEncoder(), new SVR({ intervals: true })]);
  const fractions = [];
  const model = pipeline.fit(table(X), prices(y), { onProgress: ({ fraction }) => fractions.push(fraction) });
  expect(fractions).toEqual(fractions.toSorted());
  expect(fractions.at(-1)).toBe(1);
  const rows = table(fresh.X);
  const intervals = model.predictInterval(rows);
  expect(evaluateModel(model, rows, prices(fresh.y)).scores.intervals.covered).toBe(
    coverageOf(intervals, prices(fresh.y)),
  );
  expect(Math.abs(coverageOf(intervals, prices(fresh.y)) - 0.9)).toBeLessThan(0.035);
  const warningsAt = (shift) => evaluateModel(model, rows, prices(fresh.y.map((value) => value + shift))).warnings;
  expect([warningsAt(0), warningsAt(1)]).toMatchObject([[], [{ code: "LOW_COVERAGE" }]]);
  const saved = JSON.stringify(model);
  for (const copy of [await pipeline.fitAsync(table(X), prices(y)), loadModel(saved), loadBare(saved)])
    expect(copy.predictInterval(rows)).toEqual(intervals);
  const { version, intervals: part } = JSON.parse(saved);
  expect(version).toBe(5);
  for (const damage of [{ cuts: [] }, { scores: [[2, 1], [1]] }, { difficulty: {} }])
    expect(() => loadModel({ ...JSON.parse(saved), intervals: { ...part, ...damage } })).toThrow(/model\.intervals/);
});

test("a precomputed kernel has intervals, and rows of weight 0 take no part", () => {
  const rows = X.slice(0, 400);
  const kernelWith = (others) => others.map((a) => rows.map((b) => a[0] * b[0] + a[1] * b[1]));
  const sampleWeight = rows.map((_, row) => Number(row >= 100));
  const targets = rows.map((_, row) => (row < 100 ? 1e3 : y[row]));
  const model = new SVR({ kernel: "precomputed", intervals: true }).fit(kernelWith(rows), targets, { sampleWeight });
  expect(Math.abs(coverageOf(model.predictInterval(kernelWith(fresh.X)), fresh.y) - 0.9)).toBeLessThan(0.05);
});

test("repeated measurements get honest intervals when their groups are known", async () => {
  const people = sample(150);
  const groups = Array.from({ length: 600 }, (_, row) => row % 150);
  const data = { X: groups.map((k) => people.X[k]), y: groups.map((k) => people.y[k]) };
  const options = { C: 100, gamma: 20, epsilon: 0.01, intervals: true, threads: 1 };
  const covered = ({ model }) => coverageOf(model.predictInterval(fresh.X), fresh.y);
  expect(covered(await trainModel(data, { options, holdOut: 0, group: false }))).toBeLessThan(0.5);
  expect(covered(await trainModel(data, { options, holdOut: 0 }))).toBeGreaterThan(0.85);
  expect(covered(await trainModel({ ...data, groups }, { options, holdOut: 0 }))).toBeGreaterThan(0.85);
  expect(covered(await gridSearch(new SVR(options), { C: [100] }, data.X, data.y, { groups }))).toBeGreaterThan(0.85);
});

test("too few rows give a warning or an error, never a false promise", () => {
  const fit = (size, options = { intervals: true }) => new SVR(options).fit(X.slice(0, size), y.slice(0, size));
  expect(() => fit(8)).toThrow(/at least 9 rows/);
  expect(fit(19).report.warnings).toMatchObject([{ code: "ROUGH_INTERVALS" }]);
  expect(fit(19).predictInterval([[0, 0]], { coverage: 0.95 })[0].upper).toBeLessThan(9);
  expect(() => fit(19).predictInterval(X, { coverage: 0.96 })).toThrow(/too few rows.*coverage: 0.95/);
  expect(() => fit(19).predictInterval(X, { coverage: 90 })).toThrow(/such as 0.9/);
  expect(() => fit(19, {}).predictInterval(X)).toThrow(/intervals: true/);
});
