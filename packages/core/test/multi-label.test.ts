import { loadModel as loadSmall } from "@svm/core/predict";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { randomRows } from "../../../test-support/samples.js";
import * as svm from "../src/index.js";

const { LinearSVC, MultiLabel, NuSVC, Pipeline, SGDClassifier, StandardScaler, SVC, SVR } = svm;
const LABELS = ["a", "b", "c", "d"];
const [X, later] = [120, 20].map((rows) => randomRows(new Random(rows), rows, 4));
const y = X.map((row) => LABELS.filter((_, k) => row[k] > 0.3 * k));

test.each([
  new SVC(),
  new SVC({ kernel: "linear", classWeight: "balanced" }),
  new SVC({ probability: true }),
  new LinearSVC(),
  new LinearSVC({ penalty: "l1", C: 0.05 }),
  new SGDClassifier({ loss: "log" }),
])("each label is decided as by a fit of its own, saved or not: %#", async (classifier) => {
  const sampleWeight = y.map((_, row) => row % 4);
  const alone = LABELS.map((label) =>
    classifier.fit(
      X,
      y.map((labels) => labels.includes(label)),
      { sampleWeight },
    ),
  );
  const estimator = new MultiLabel(classifier);
  const model = estimator.fit(X, y, { sampleWeight });
  // All the labels' probabilities come from one set of folds, so only the decisions are those of separate fits.
  const deciders = classifier.options.probability ? model.machines : alone;
  const expected = later.map((row) => LABELS.filter((_, k) => deciders[k].predict([row])[0]));
  for (const other of [model, svm.loadModel(JSON.stringify(model)), await estimator.fitAsync(X, y, { sampleWeight })]) {
    expect([other.kind, other.classes, other.predict(later)]).toEqual(["multi-label", LABELS, expected]);
    const decisionsOf = (machines) => machines.map((machine) => machine.decisionFunction(later));
    expectClose(decisionsOf(other.machines), decisionsOf(alone), 1e-9);
  }
  expect(loadSmall(JSON.stringify(model)).predict(later)).toEqual(expected);
  expect(model.predictTop(later, 1)[0][0].score).toBe(Math.max(...model.classScores(later)[0]));
});

test.each([new SVC(), new LinearSVC({ probability: true })])(
  "a label that every row has is always given: %#",
  (classifier) => {
    const model = new MultiLabel(classifier).fit(
      X,
      y.map((labels) => ["all", ...labels.slice(0, 1).filter((label) => label === "a")]),
    );
    expect(
      svm.loadModel(JSON.stringify(model)).predict([
        [3, 0, 0, 0],
        [-3, 0, 0, 0],
      ]),
    ).toEqual([["a", "all"], ["all"]]);
  },
);

test("a pipeline may stand inside or outside, and a search scores by micro F1", async () => {
  const inside = new MultiLabel(new Pipeline([new StandardScaler(), new LinearSVC()]));
  const outside = new Pipeline([new StandardScaler(), new MultiLabel(new LinearSVC())]);
  expect(inside.fit(X, y).classScores(later)).toEqual(outside.fit(X, y).classScores(later));
  const { best, metric, model } = await svm.gridSearch(inside, { C: [1e-4, 1] }, X, y);
  expect([best.options, metric, best.score > 0.9]).toEqual([{ C: 1 }, "microF1", true]);
  expect(model.classScores(later)).toEqual(outside.fit(X, y).classScores(later));
  const { predictions, folds, scores } = await svm.crossValidate(outside, X, y);
  const inFold = (values) => values.filter((_, row) => folds[row] === 0);
  expect(scores[0]).toBe(svm.microF1(inFold(y), inFold(predictions)));
});

test("the scores count each label of each row", () => {
  const report = svm.multiLabelReport([["a", "b"], ["a"], [], ["c"]], [["b", "a"], ["b"], [], []]);
  expect(report).toMatchObject({ microPrecision: 2 / 3, microRecall: 2 / 4, microF1: 4 / 7, accuracy: 0.5 });
  expect(report.perLabel).toEqual([
    { label: "a", precision: 1, recall: 0.5, f1: 2 / 3, support: 2 },
    { label: "b", precision: 0.5, recall: 1, f1: 2 / 3, support: 1 },
    { label: "c", precision: null, recall: 0, f1: 0, support: 1 },
  ]);
  expect(report.macroF1).toBeCloseTo(4 / 9);
});

test("trainModel takes sets as arrays or as their text, and leaves out a row with no target", async () => {
  const forms = [(labels) => labels, JSON.stringify, (labels) => `[${labels.map((label) => `'${label}'`).join(", ")}]`];
  const found = [];
  for (const write of forms) {
    const rows = X.map((vector, k) => ({ vector, label: k === 0 ? null : write(y[k]) }));
    const { model, heldOut } = await svm.trainModel({ rows });
    expect(model.report.warnings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^1 row with no target/),
    ]);
    found.push(heldOut.scores);
  }
  expect(found).toEqual([found[0], found[0], found[0]]);
  expect(found[0].microF1).toBeGreaterThan(found[0].baseline + 0.2);
});

test("the time limit and the progress cover all the labels", () => {
  const fractions = [];
  const onProgress = ({ fraction }) => {
    // The first label uses up the time, however quick the machine is.
    if (fractions.push(fraction) === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60);
  };
  const { machines } = new MultiLabel(new LinearSVC({ timeLimit: 0.05, tol: 1e-12 })).fit(X, y, { onProgress });
  expect(machines.at(-1).report).toMatchObject({ stopReason: "timeLimit", iterations: 1 });
  expect([fractions, fractions.at(-1)]).toEqual([fractions.toSorted((a, b) => a - b), 1]);
});

test("what cannot work is refused", () => {
  const fit = (labels, classifier = new SVC()) => new MultiLabel(classifier).fit(X, labels);
  expectRefusal(() => new MultiLabel(new SVR()), "INVALID_OPTION", /classifier/);
  expectRefusal(() => fit(y.with(2, "a")), "INVALID_DATA", /row 2.*array/);
  expectRefusal(() => fit(y.with(5, [1])), "INVALID_DATA", /two types/);
  expectRefusal(() => fit(y.map(() => [0.5])), "INVALID_DATA", /whole number/);
  expectRefusal(() => fit(y.map(() => [])), "TOO_FEW_CLASSES");
  expectRefusal(() => fit(y, new NuSVC({ nu: 0.99 })), "NU_INFEASIBLE", /label "a"/);
  const model = fit(y);
  for (const call of [svm.certify, svm.toLibsvmModel, svm.permutationImportance])
    expectRefusal(() => (call === svm.toLibsvmModel ? call(model) : call(model, X, y)), "NOT_AVAILABLE", /multi-label/);
});
