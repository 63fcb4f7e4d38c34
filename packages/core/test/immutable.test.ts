// Nothing that a caller does to a model's inputs or outputs may change the model.
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { csrParts, randomClasses, textbookKernel } from "../../../test-support/samples.js";
import * as svm from "../src/index.js";

const { X, y: three } = randomClasses(new Random(1), 45, 3, 3);
const two = three.map((label) => Math.min(label, 1));
const values = X.map(([a, b]) => a + Math.sin(b));
const kernel = (x, y) => textbookKernel({ type: "rbf", gamma: 0.5 }, x, y);
const gram = X.map((row) => X.map((other) => kernel(row, other)));

const dense = (rows = X) => new svm.DenseMatrix(rows.length, rows[0].length, rows.flat());
const sparse = () => new svm.CsrMatrix(...csrParts(X));
const table = () => X.map(([a, b, c]) => ({ a, b, c: c > 0 ? "high" : "low" }));
const imported = (model) => svm.fromLibsvmModel(svm.toLibsvmModel(model));
const pipeline = (step) => new svm.Pipeline([step, new svm.LinearSVC()]);

const SUBJECTS = [
  { name: "SVC", estimator: new svm.SVC({ probability: true }), y: two },
  { name: "SVC, three classes, sparse", estimator: new svm.SVC(), y: three, rows: sparse },
  { name: "SVC, linear kernel", estimator: new svm.SVC({ kernel: "linear" }), y: two },
  { name: "SVC, function kernel", estimator: new svm.SVC({ kernel }), y: two },
  { name: "SVC, precomputed", estimator: new svm.SVC({ kernel: "precomputed" }), y: two, rows: () => dense(gram) },
  { name: "SVR", estimator: new svm.SVR(), y: values },
  { name: "OneClassSVM", estimator: new svm.OneClassSVM({ nu: 0.99 }) },
  { name: "LinearSVC", estimator: new svm.LinearSVC(), y: three },
  { name: "LinearSVR", estimator: new svm.LinearSVR(), y: values },
  { name: "SGDClassifier", estimator: new svm.SGDClassifier(), y: two },
  { name: "Perceptron", estimator: new svm.Perceptron(), y: three },
  { name: "StandardScaler", estimator: pipeline(new svm.StandardScaler()), y: two },
  { name: "Nystroem", estimator: pipeline(new svm.Nystroem({ components: 45 })), y: two },
  { name: "RandomFourierFeatures", estimator: pipeline(new svm.RandomFourierFeatures({ components: 8 })), y: two },
  { name: "TableEncoder", estimator: pipeline(new svm.TableEncoder()), y: two, rows: table },
  { name: "LIBSVM file", estimator: new svm.SVC({ probability: true }), y: three, convert: imported },
  {
    name: "LIBSVM file, precomputed",
    estimator: new svm.SVC({ kernel: "precomputed" }),
    y: two,
    rows: () => dense(gram),
    convert: imported,
  },
];

/** The values of an object's fields and of its class's getters, less those that this kind of model lacks. */
function membersOf(object) {
  const members = { ...object };
  for (let owner = object; owner !== Object.prototype && owner !== null; owner = Object.getPrototypeOf(owner)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      try {
        if (get) members[name] = object[name];
      } catch (error) {
        expect(error.code).toBe("NOT_AVAILABLE");
      }
    }
  }
  return members;
}

/** Overwrites everything that can be reached from a value and is not frozen. */
function overwrite(value, seen = new Set()) {
  if (typeof value !== "object" || value === null || seen.has(value)) return;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return void value.fill(7);
  for (const [name, member] of Object.entries(membersOf(value))) {
    overwrite(member, seen);
    Reflect.set(value, name, 7);
  }
}

describe.each(SUBJECTS)("$name", ({ estimator, y, rows = dense, convert = (model) => model }) => {
  const outputsOf = (model) => [model.predict(rows()), model.classScores?.(rows())];
  const snapshot = (model) => JSON.stringify([model, membersOf(model), outputsOf(model)]);

  test("changing what a model hands out does not change it", () => {
    const model = convert(estimator.fit(rows(), y));
    const before = snapshot(model);
    overwrite([model, model.toJSON(), outputsOf(model)]);
    expect(snapshot(model)).toBe(before);
  });

  test("changing what a model was fitted on or loaded from does not change it", () => {
    const inputs = [rows(), y?.slice(), { sampleWeight: Float64Array.from(X, (_, row) => 1 + (row % 2)) }];
    const model = convert(estimator.fit(...inputs));
    const saved = model.toJSON();
    const loaded = svm.loadModel(saved, model.kernel.type === "function" ? { kernel } : {});
    const before = [model, loaded].map(snapshot);
    overwrite([inputs, saved]);
    expect([model, loaded].map(snapshot)).toEqual(before);
  });
});
