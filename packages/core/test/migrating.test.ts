// Differences from other libraries that change a user's numbers. Each must hold, and the manual must list it.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import { ROOT } from "../../../test-support/workspace.js";
import { LinearSVC, NuSVC, SGDClassifier, SVC } from "../src/index.js";

const page = readFileSync(`${ROOT}docs/migrating.md`, "utf8");
const { X, Xtest, targets, fits } = readCases("decisions.json");

test.each([
  [NuSVC, targets.binary, /`NuSVC` ignores `class_weight`/],
  [LinearSVC, targets.multiclass, /only in that class's own machine/],
  [SGDClassifier, targets.multiclass, /only in that class's own machine/],
])("a class weight acts as the weight of the class's rows: %#", (Estimator, y, listed) => {
  const scoresOf = (model) => (y === targets.binary ? model.pairwiseDecisions(Xtest) : model.classScores(Xtest));
  // The default γ depends on the sample weights.
  const options = Estimator === NuSVC ? { gamma: 0.4 } : {};
  const sampleWeight = y.map((label) => (label === 1 ? 2 : 1));
  const byClass = scoresOf(new Estimator({ ...options, classWeight: { 1: 2 } }).fit(X, y));
  expectClose(byClass, scoresOf(new Estimator(options).fit(X, y, { sampleWeight })), 1e-9);
  expect(byClass).not.toEqual(scoresOf(new Estimator(options).fit(X, y)));
  expect(page).toMatch(listed);
});

test("SGD divides the loss by the sum of the sample weights", () => {
  const fit = (weight) =>
    new SGDClassifier({ lambda: 0.01 }).fit(X, targets.binary, { sampleWeight: X.map(() => weight) });
  expectClose(fit(4).weights, fit(1).weights, 1e-9);
  expect(page).toMatch(/By the sum of the sample weights/);
});

test("with three classes, a pair's weights and intercept have the opposite sign to scikit-learn's", () => {
  const { options, pairwiseLibsvmSign } = fits.find(({ target }) => target === "multiclass");
  const { machines } = new SVC({ ...options, tol: 1e-9 }).fit(X, targets.multiclass);
  const negated = Xtest.map((row) =>
    machines.map(({ weights, intercept }) => -row.reduce((sum, value, j) => sum + value * weights[j], intercept)),
  );
  expectClose(negated, pairwiseLibsvmSign, 1e-3);
  expect(page).toMatch(/`coef_` and `intercept_`.*opposite sign/);
});

test("with probabilities, predict gives the most probable of the sorted classes", () => {
  const model = new SVC({ probability: true }).fit(X, targets.multiclass);
  expect([targets.multiclass[0], model.classes]).toEqual([1, [0, 1, 2]]);
  expect(model.predict(X)).toEqual(model.predictProba(X).map((row) => row.indexOf(Math.max(...row))));
  expect(page).toMatch(/`probabilityEstimates`, `predict` still counts votes/);
});
