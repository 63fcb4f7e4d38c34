import * as svm from "@svm/core";
import { loadModel as loadBare } from "@svm/core/predict";
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";

const { chooseThreshold, crossValidate, evaluateModel, loadModel, SVC, trainModel } = svm;
const random = new Random(0);
function sample(size, labels = ["fail", "ok"]) {
  const X = Array.from({ length: size }, () => [random.normal(), random.normal()]);
  return { X, y: X.map(([a]) => labels[Number(random.uniform() > 1 / (1 + Math.exp(3.5 - 2 * a)))]) };
}
const [{ X, y }, fresh] = [sample(1000), sample(4000)];
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

describe.each([false, true])("withThreshold, with probability %s", (probability) => {
  const model = new SVC({ probability, classWeight: "balanced" }).fit(X, y);
  const decisions = Array.from(model.decisionFunction(X));

  test("moves only the predictions, leaves the first model alone, and is saved", () => {
    const moved = model.withThreshold(decisions[3]);
    const expected = decisions.map((f) => (f >= decisions[3] ? "ok" : "fail"));
    const saved = JSON.stringify(moved);
    for (const each of [moved, loadModel(saved), loadBare(saved)]) {
      expect(each.predict(X)).toEqual(expected);
      expect(each.predictTop(X, 2).map(([{ label }]) => label)).toEqual(expected);
      expect(Array.from(each.decisionFunction(X))).toEqual(decisions);
    }
    expect(evaluateModel(moved, X, y).predicted).toEqual(expected);
    if (!probability)
      expect(moved.classScores(X.slice(4)).map(([fail, ok]) => (ok > fail ? "ok" : "fail"))).toEqual(expected.slice(4));
    // A release that knows no thresholds must refuse the model.
    expect(model.threshold).toBe(null);
  });

  test("takes what chooseThreshold gives for the first class", () => {
    const chosen = chooseThreshold(
      y,
      decisions.map((f) => -f),
      { positive: "fail", minRecall: 0.8 },
    );
    const { precision, recall } = chosen;
    expect(evaluateModel(model.withThreshold(chosen), X, y).scores.perClass[0]).toMatchObject({ precision, recall });
  });
});

test("a threshold is refused where it would be lost or meaningless", async () => {
  const two = new SVC().fit([[0], [1]], [0, 1]);
  expect(() => two.withThreshold(NaN)).toThrow(/finite number/);
  expect(() => two.withThreshold({ threshold: 0, positive: 2 })).toThrow(/not among the classes/);
  expect(() => svm.toLibsvmModel(two.withThreshold(0.5))).toThrow(/cannot hold a threshold/);
  expect(() => loadModel({ ...two.toJSON(), threshold: { decision: 0, positive: 2 } })).toThrow(/threshold.positive/);
  const three = { X: [[0], [1], [2]], y: [0, 1, 2] };
  expect(() => new SVC().fit(three.X, three.y).withThreshold(0)).toThrow(/has 3/);
  await expect(trainModel(three, { minRecall: 0.9, holdOut: 0 })).rejects.toThrow(/exactly 2 classes/);
});

test("trainModel chooses on out-of-fold decisions, so an overfitted model still keeps its promise", async () => {
  const options = { C: 100, gamma: 30, threads: 1 };
  const { model, threshold } = await trainModel({ X, y }, { options, minRecall: 0.8, holdOut: 0 });
  const { predictions } = await crossValidate(new SVC(options), X, y, { metric: "rocAuc" });
  expect(threshold).toEqual(
    chooseThreshold(
      y,
      predictions.map((f) => -f),
      { positive: "fail", minRecall: 0.8 },
    ),
  );
  expect(evaluateModel(model, fresh.X, fresh.y).scores.perClass[0].recall).toBeGreaterThan(0.7);
});

describe("calibration", () => {
  const rate = mean(y.map((label) => Number(label === "fail")));
  const chanceOf = (model, rows, column = 0) => mean(model.predictProba(rows).map((row) => row[column]));

  test.each([
    ["SVC", {}],
    ["NuSVC", { nu: 0.6 }],
    ["LinearSVC", {}],
    ["SGDClassifier", { loss: "log" }],
  ])("%s: observed probabilities have the real rate, and the same decisions", (name, given) => {
    const [weighted, observed] = ["weighted", "observed"].map((calibration) =>
      loadModel(JSON.stringify(new svm[name]({ ...given, classWeight: "balanced", calibration }).fit(X, y))),
    );
    expect(Math.abs(chanceOf(observed, X) - rate)).toBeLessThan(0.01);
    expect(chanceOf(weighted, X)).toBeGreaterThan(2 * rate);
    expect(observed.decisionFunction(X)).toEqual(weighted.decisionFunction(X));
  });

  test("observed is the default, and sample weights count as rows", () => {
    const fit = (options, fitOptions) => new SVC({ classWeight: "balanced", ...options }).fit(X, y, fitOptions);
    expect(fit({ calibration: "observed" }).predictProba(X)).toEqual(fit({ probability: true }).predictProba(X));
    const sampleWeight = y.map((label) => (label === "fail" ? 3 : 1));
    const chances = fit({ calibration: "observed" }, { sampleWeight }).predictProba(X);
    const total = mean(sampleWeight);
    expect(Math.abs(mean(chances.map(([p], row) => p * sampleWeight[row])) / total - (3 * rate) / total)).toBeLessThan(
      0.015,
    );
  });

  test("many small pairs, which are solved together", () => {
    const labels = Array.from({ length: 900 }, (_, row) => (row < 500 ? 0 : 1 + (row % 16)));
    const rows = labels.map((label) => [label / 8 + random.normal(), random.normal()]);
    const model = new SVC({ classWeight: "balanced", calibration: "observed" }).fit(rows, labels);
    expect(Math.abs(chanceOf(model, rows) - 500 / 900)).toBeLessThan(0.04);
  });

  test.each(["SVC", "LinearSVC"])("%s with three classes", (name) => {
    const labels = y.map((label, row) => (label === "ok" && X[row][1] + random.normal() > 1.5 ? "worn" : label));
    const model = new svm[name]({ classWeight: "balanced", calibration: "observed" }).fit(X, labels);
    for (const [k, label] of model.classes.entries())
      expect(Math.abs(chanceOf(model, X, k) - mean(labels.map((other) => Number(other === label))))).toBeLessThan(0.02);
  });
});
