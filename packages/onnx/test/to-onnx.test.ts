// That onnxruntime agrees with these files is tested in test/runtimes.
import * as svm from "@svm/core";
import { loadModel } from "@svm/core/predict";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { fromOnnx, isOnnx, toOnnx } from "../src/index.js";
import { CASES, outputsOf, two, X } from "./models.js";

const { LinearSVC, Pipeline, SVC, TableEncoder } = svm;

test.each(Object.entries(CASES))("opens again, and predicts the same: %s", (_, [make, rows, options]) => {
  const model = make();
  const bytes = toOnnx(model, options);
  expect(isOnnx(bytes)).toBe(true);
  const opened = loadModel(JSON.stringify(fromOnnx(bytes)));
  const { label, ...scores } = outputsOf(model, rows);
  const found = outputsOf(svm.loadModel(opened.toJSON()), rows);
  expect(found.label).toEqual(label);
  for (const [name, values] of Object.entries(scores)) expectClose(found[name], values, 1e-5);
  expect([opened.kind, opened.table]).toEqual([model.kind, model.table]);
});

const linear = (step, rows) => () => new Pipeline([step, new LinearSVC()]).fit(rows, two);
const withColumn = (when, types) =>
  linear(
    new TableEncoder({ types }),
    X.map(([size], row) => ({ size, when: when(row) })),
  );
const dot = (a, b) => a.reduce((total, value, k) => total + value * b[k], 0);

test.each([
  [/kernel, which is a function/, () => new SVC({ kernel: dot }).fit(X, two)],
  [
    /precomputed kernel/,
    () =>
      new SVC({ kernel: "precomputed" }).fit(
        X.map((a) => X.map((b) => dot(a, b))),
        two,
      ),
  ],
  [/Nystroem/, linear(new svm.Nystroem({ components: 5 }), X)],
  [/RandomFourierFeatures/, linear(new svm.RandomFourierFeatures({ components: 5 }), X)],
  [
    /TextVectorizer/,
    linear(
      new svm.TextVectorizer(),
      two.map((label) => (label ? "good film" : "bad film")),
    ),
  ],
  [/date column "when"/, withColumn((row) => new Date(2020, 0, row), { when: "date" })],
  [/time column "when"/, withColumn((row) => `1:0${row % 9}:00`, { when: "time" })],
  [/text column "when"/, withColumn((row) => `some word${row % 3}`, { when: "text" })],
  [/vector column "when"/, withColumn((row) => [row, 1], { when: "vector" })],
])("refuses by name: %s", (pattern, make) => {
  const model = make();
  expectRefusal(() => toOnnx(model), "NOT_AVAILABLE", pattern);
});

test("refuses what is no model, a wrong option, and a matrix that a runtime could not hold", () => {
  for (const given of [null, {}, "model.json", new SVC()]) expectRefusal(() => toOnnx(given), "INVALID_MODEL");
  const model = new SVC().fit(new svm.CsrMatrix(2, 2 ** 30, [0, 1, 2], [0, 2 ** 30 - 1], [1, 1]), [0, 1]);
  expectRefusal(() => toOnnx(model, { inputType: "double" }), "INVALID_OPTION", /float64/);
  expectRefusal(() => toOnnx(model), "TOO_LARGE", /support vectors/);
});

const warningsOf = (model, inputType) => {
  const warnings = [];
  toOnnx(model, { inputType, onWarning: ({ code }) => warnings.push(code) });
  return warnings;
};

test.each([
  ["a kernel", new SVC({ gamma: 1 })],
  ["weights", new SVC({ kernel: "linear" })],
  ["a scaler", new Pipeline([new svm.StandardScaler(), new SVC()])],
  ["a table", new Pipeline([new TableEncoder(), new SVC()]), (row) => ({ ...row })],
])("warns where float32 is too coarse for the input of %s", (_, estimator, toRow = (row) => row) => {
  const [near, far] = [0, 1e6].map((offset) =>
    estimator.fit(
      X.map((row) => toRow(row.map((x) => x + offset))),
      two,
    ),
  );
  expect([warningsOf(near), warningsOf(far), warningsOf(far, "float64")]).toEqual([[], ["FLOAT64_INPUT"], []]);
  expect(warningsOf(far, "float32")).toEqual(["FLOAT32_INPUT"]);
  expect(toOnnx(far)).toEqual(toOnnx(far, { inputType: "float64" }));
});

test("does not warn of years, which float32 holds exactly", () => {
  const rows = two.map((label) => ({ year: 2020 + label }));
  expect(warningsOf(new Pipeline([new TableEncoder(), new SVC()]).fit(rows, two))).toEqual([]);
});

test("warns that intervals are left out", () => {
  expect(
    warningsOf(
      new svm.SVR({ intervals: true }).fit(
        X,
        X.map(([a]) => a),
      ),
    ),
  ).toEqual(["LEFT_OUT"]);
});

test("warns that the cut-off for sure rows is left out", async () => {
  const { model } = await svm.trainModel({ X, y: two }, { minAccuracy: 0.6, holdOut: 0 });
  expect(warningsOf(model)).toEqual(["LEFT_OUT"]);
});
