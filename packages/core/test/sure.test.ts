import {
  evaluateModel,
  loadModel,
  predictWithScores,
  reduceModel,
  refit,
  toBytes,
  toLibsvmModel,
  trainModel,
} from "@svm/core";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";

/** Classes along a line, which overlap their neighbours. */
function sample(count, classes, seed) {
  const random = new Random(seed);
  const y = Array.from({ length: count }, (_, k) => k % classes);
  const angleOf = (label) => (2 * Math.PI * label) / classes;
  const X = y.map((label) =>
    [Math.cos, Math.sin].map((wave) => wave(angleOf(label)) + random.normal() * (classes > 2 ? 0.5 : 0.9)),
  );
  return { X, y };
}

test.each([
  [2, {}],
  [2, { minRecall: 0.95 }],
  [2, { options: { probability: true } }],
  [4, {}],
  [4, { options: { probability: true } }],
  [4, { estimator: "LinearSVC" }],
])(
  "of %i classes with %j, the sure rows are right as often as asked, and are as many as reported",
  async (classes, options) => {
    const { model } = await trainModel(sample(600, classes, 1), { ...options, minAccuracy: 0.93, holdOut: 0 });
    const { X, y } = sample(2000, classes, 2);
    const { predictions, isSure } = predictWithScores(loadModel(toBytes(model)), X);
    const sure = [...y.keys()].filter((row) => isSure[row]);
    const accuracy = sure.filter((row) => predictions[row] === y[row]).length / sure.length;
    expect(model.score(X, y)).toBeLessThan(0.88);
    // The cut-off rests on about 400 rows, whose accuracy has a standard error of 0.012.
    expect(accuracy).toBeGreaterThan(0.92);
    expect(accuracy).toBeLessThan(0.975);
    expect(Math.abs(model.sure.share - sure.length / y.length)).toBeLessThan(0.06);
    expect(evaluateModel(model, X, y).scores.sure).toEqual({
      minAccuracy: 0.93,
      share: sure.length / y.length,
      accuracy,
    });
  },
);

test("a minimum that no rows reach is seldom met by luck", async () => {
  const cutoffs: (number | null)[] = [];
  for (let seed = 0; seed < 20; seed++) {
    const random = new Random(seed);
    const X = Array.from({ length: 200 }, () => [random.normal(), random.normal()]);
    // However far from the boundary, 15% of the labels are wrong.
    const y = X.map(([x]) => Number(x > 0 !== random.integer(100) < 15));
    const { model } = await trainModel({ X, y }, { estimator: "LinearSVC", minAccuracy: 0.9, holdOut: 0 });
    cutoffs.push(model.sure.cutoff);
  }
  expect(cutoffs.filter((cutoff) => cutoff !== null).length).toBeLessThanOrEqual(2);
});

test("a flagged row is never sure, and the cut-off goes when the predictions change", async () => {
  const data = sample(200, 2, 1);
  const { model, heldOut } = await trainModel(data, { estimator: "LinearSVC", minAccuracy: 0.9 });
  expect(heldOut.scores.sure.share).toBeGreaterThan(0.3);
  expect(
    predictWithScores(loadModel(JSON.stringify(model)), [
      [3, 0],
      [5e9, 0],
    ]).isSure,
  ).toEqual([true, false]);
  expect(predictWithScores(model.withThreshold(1), [[3, 0]]).isSure).toBeUndefined();
  const full = (await trainModel(data, { minAccuracy: 0.9, holdOut: 0 })).model;
  const reduced = reduceModel(full, data.X, { vectors: 4, iterations: 0 });
  expect([reduced.sure, reduced.report.warnings.at(-1).code]).toEqual([null, "SURE_DROPPED"]);
});

test("the cut-off is kept, or its loss is said", async () => {
  const data = sample(100, 2, 1);
  const numbered = { X: data.X, y: data.y.map((label) => Number(label === data.y[0])) };
  const { model } = await trainModel(numbered, { estimator: "LinearSVC", scale: "none", minAccuracy: 0.7, holdOut: 0 });
  const codes = ({ report }) => report.warnings.map(({ code }) => code);
  expect(loadModel(toBytes(model, { float32: true })).sure).toEqual(model.sure);
  const moved = loadModel(JSON.stringify(model.withThreshold(0.2)));
  expect([codes(model), codes(moved)]).toEqual([[], ["SURE_DROPPED"]]);
  const again = await refit(moved, numbered);
  expect([again.threshold.decision, again.sure.minAccuracy, codes(again)]).toEqual([0.2, 0.7, []]);
  const warned: string[] = [];
  toLibsvmModel(model, {}, { onWarning: ({ code }) => warned.push(code) });
  expect(warned).toEqual(["LEFT_OUT"]);
});

test("what cannot be reached is said, and what makes no sense is refused", async () => {
  const { X, y } = sample(60, 2, 1);
  const { model, warnings } = await trainModel({ X, y }, { minAccuracy: 0.999, holdOut: 0 });
  expect(warnings.map(({ code }) => code)).toEqual(["NEVER_SURE"]);
  expect(predictWithScores(loadModel(JSON.stringify(model)), X).isSure).not.toContain(true);
  await expect(trainModel({ X, y }, { minAccuracy: 97 })).rejects.toThrow(/share above 0 and below 1/);
  await expect(trainModel({ X, y }, { minAccuracy: 0.9, estimator: "SVR" })).rejects.toThrow(/needs a classifier/);
});
