import { loadModel as loadSmall } from "@svm/core/predict";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import {
  gridSearch,
  LinearSVC,
  Normalizer,
  Nystroem,
  Pipeline,
  permutationImportance,
  planTraining,
  SGDClassifier,
  StandardScaler,
  SVC,
  TableEncoder,
  TextVectorizer,
  trainModel,
  withStep,
} from "../src/index.js";

const TOPICS = { bills: "refund invoice charged", faults: "crash error frozen", 配送: "快递还没到 包裹丢了 地址写错" };
const y = Array.from({ length: 45 }, (_, k) => Object.keys(TOPICS)[k % 3]);
const texts = y.map((label, k) => `please help with ${TOPICS[label].split(" ")[Math.floor(k / 3) % 3]} case n${k}`);
const NEW = ["INVOICES!", "it crashed", "我的快递呢"];
const RIGHT = ["bills", "faults", "配送"];

test("a model of strings is the same from fit, a worker and a search, and runs in an app", async () => {
  const pipeline = new Pipeline([new TextVectorizer(), new LinearSVC()]);
  const model = pipeline.fit(texts, y);
  const others = [await pipeline.fitAsync(texts, y), (await gridSearch(pipeline, { C: [1] }, texts, y)).model];
  for (const other of [...others, loadSmall(JSON.stringify(model))])
    expect(other.classScores(NEW)).toEqual(model.classScores(NEW));
  expect(model.predict(NEW)).toEqual(RIGHT);
  expectRefusal(() => new LinearSVC().fit(texts, y), "INVALID_DATA", /TextVectorizer/);
  expectRefusal(() => new Pipeline([new Normalizer(), new TextVectorizer(), new SVC()]), "INVALID_OPTION", /first/);
  expectRefusal(() => permutationImportance(model, texts, y), "NOT_AVAILABLE", /featureNames/);
});

test("vectors and text in a table reach a worker", async () => {
  const rows = texts.map((note, k) => ({ note, embedding: Float32Array.of(k % 3, 1) }));
  const pipeline = new Pipeline([new TableEncoder(), new LinearSVC()]);
  const [here, there] = [pipeline.fit(rows, y), await pipeline.fitAsync(rows, y)];
  expect(there.table.map(({ type }) => type)).toEqual(["text", "vector"]);
  expect(there.classScores(rows)).toEqual(here.classScores(rows));
});

test("hashing lets a stream learn from text, and the model then takes strings", () => {
  const step = new TextVectorizer({ hashing: 2 ** 12 }).fit([]);
  const stream = new SGDClassifier().stream({ classes: RIGHT, rows: texts.length });
  for (let epoch = 0; epoch < 5; epoch++) stream.update(step.transform(texts), y);
  const model = loadSmall(JSON.stringify(withStep(step, stream.model())));
  expect(model.classScores(NEW)).toEqual(stream.model().classScores(step.transform(NEW)));
  expect(model.score(texts, y)).toBe(1);
  expectRefusal(() => withStep(new Normalizer().fit([[1]]), stream.model()), "SHAPE_MISMATCH");
});

test("featureNames names each weight", () => {
  const model = new Pipeline([new TextVectorizer({ analyzer: "words" }), new LinearSVC()]).fit(texts, y);
  const { weights, featureNames } = model.machines[1];
  const heaviest = [...weights.keys()].sort((a, b) => weights[b] - weights[a]).slice(0, 3);
  expect(heaviest.map((k) => featureNames[k]).sort()).toEqual(["crash", "error", "frozen"]);
  const X = [
    [0, 1],
    [1, 0],
    [2, 2],
  ];
  const namesAfter = (step) => new Pipeline([step, new LinearSVC()]).fit(X, [0, 1, 1]).featureNames;
  expect(namesAfter(new StandardScaler())).toEqual(["feature 1", "feature 2"]);
  expect(namesAfter(new Nystroem({ components: 1 }))).toEqual(["component 1"]);
});

test.each([new LinearSVC(), new SVC(), new SVC({ probability: true })])(
  "predictTop ranks the class scores: %#",
  (last) => {
    const model = new Pipeline([new TextVectorizer(), last]).fit(texts, y);
    const scores = model.classScores(NEW);
    for (const [row, top] of model.predictTop(NEW, 2).entries()) {
      expect(top[0].label).toBe(model.predict(NEW)[row]);
      expect(top.map(({ score }) => score)).toEqual(scores[row].toSorted((a, b) => b - a).slice(0, 2));
      expect(scores[row][model.classes.indexOf(top[1].label)]).toBe(top[1].score);
    }
    expect(model.predictTop(NEW, 10)[0]).toHaveLength(3);
    expectRefusal(() => model.predictTop(NEW, 0), "INVALID_OPTION");
  },
);

test("trainModel fits a linear model where text gives most of the features, unless a kernel is asked for", () => {
  const rows = texts.map((note, k) => ({ note, label: y[k], cost: k + 0.5, wide: new Array(2000).fill(k) }));
  const nameOf = (options) => planTraining({ rows }, { ignore: ["wide"], ...options }).estimator.name;
  const asked = [{}, { target: "cost" }, { options: { gamma: 1 } }, { ignore: [] }, { ignore: ["wide", "note"] }];
  expect(asked.map(nameOf)).toEqual(["LinearSVC", "LinearSVR", "SVC", "SVC", "SVC"]);
});

test("scale unit gives one model for a vector in a cell, in columns or in a matrix", async () => {
  const X = y.map((_, k) => [(k + 1) * Math.cos(k % 3), (k + 1) * Math.sin(k % 3)]);
  const forms = [X, X.map(([a, b]) => ({ a, b })), X.map((vector) => ({ vector }))];
  const decisions = [];
  for (const rows of forms) {
    const data = rows === X ? { X, y } : { rows: rows.map((row, k) => ({ ...row, label: y[k] })) };
    const { model } = await trainModel(data, { scale: "unit", holdOut: 0, options: { tol: 1e-9 } });
    decisions.push(model.pairwiseDecisions(rows));
    expect(model.score(rows, y)).toBe(1);
  }
  expectClose(decisions.slice(1), [decisions[0], decisions[0]], 1e-6);
});
