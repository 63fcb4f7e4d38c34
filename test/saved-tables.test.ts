// Whatever table a model is trained on, each format that it is saved in opens again and predicts the same.
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as svm from "../packages/core/dist/index.js";
import { parseCsv } from "../packages/data/dist/index.js";
import { fromOnnx, toOnnx } from "../packages/onnx/dist/index.js";
import { expectClose } from "../test-support/checks.js";
import { fixturePath } from "../test-support/data.js";

/** Each column's cells, and the types that it can be given. */
const COLUMNS = {
  zeros: [() => 0, "number", "category"],
  constant: [() => -2.5, "number", "category", "text"],
  zerosAndGaps: [(k) => (k % 3 ? 0 : null), "number", "category"],
  empty: [() => null, "number", "date", "time", "category"],
  oneValue: [(k) => (k === 1 ? 7 : "NA"), "number", "category"],
  huge: [(k) => (k % 2 ? 1e300 : -1e300), "number"],
  tiny: [(k) => k * 1e-310, "number"],
  money: [(k) => `$1,${100 + (k % 7)}.50`, "number", "category"],
  counter: [(k) => k, "number", "category", "text"],
  codes: [(k) => `900719925474099${2 + (k % 2)}`, "category", "number"],
  flags: [(k) => k % 3 === 0, "category", "number"],
  epoch: [() => "1970-01-01", "date", "category"],
  dates: [(k) => `${13 + (k % 9)}/02/2024`, "date", "category"],
  midnight: [() => "0:00", "time", "category"],
  times: [(k) => `${k % 24}:30`, "time", "text"],
  colours: [(k) => ["red", "", "__proto__", "grün"][k % 4], "category", "text"],
  names: [(k) => `name${k}`, "category", "text"],
  notes: [(k) => (k % 5 ? `the parcel ${k} was late again today` : null), "text", "category"],
  zeroVectors: [() => [0, 0], "vector"],
  vectors: [(k) => (k % 7 ? [k % 3, -1] : null), "vector"],
};
const CLASSIFIERS = ["SVC", "NuSVC", "LinearSVC", "SGDClassifier", "Perceptron"];
const ESTIMATORS = [...CLASSIFIERS, "SVR", "NuSVR", "LinearSVR", "OneClassSVM"];

const column = fc
  .constantFrom(...Object.keys(COLUMNS))
  .chain((name) => fc.record({ name: fc.constant(name), type: fc.constantFrom(undefined, ...COLUMNS[name].slice(1)) }));
const problem = fc.record({
  columns: fc.uniqueArray(column, { minLength: 1, maxLength: 4, selector: ({ name }) => name }),
  count: fc.constantFrom(12, 102),
  classes: fc.constantFrom(2, 3),
  // Unscaled, the huge column overflows a kernel, which is refused.
  scale: fc.constantFrom("standard", "minmax", "rank"),
});

const outputs = (model, X) =>
  model.kind === "regressor" || model.kind === "one-class" ? model.predict(X) : model.classScores(X).flat();

test.each(ESTIMATORS)("%s opens from every format", async (estimator) => {
  let throughOnnx = 0;
  const check = async ({ columns, count, classes, scale }) => {
    const rows = Array.from({ length: count }, (_, k) => ({
      ...Object.fromEntries(columns.map(({ name }) => [name, COLUMNS[name][0](k)])),
      size: (k % classes) + Math.sin(k) / 4,
      label: CLASSIFIERS.includes(estimator) ? k % classes : Math.cos(k),
    }));
    const types = Object.fromEntries(columns.filter(({ type }) => type).map(({ name, type }) => [name, type]));
    const { model } = await svm.trainModel({ rows }, { estimator, types, scale, holdOut: 0 });
    const expected = outputs(model, rows);
    for (const saved of [
      JSON.stringify(model),
      svm.toJson(model, { compact: true }),
      svm.toBytes(model),
      svm.toBytes(model, { compact: true }),
    ]) {
      const opened = svm.loadModel(saved);
      expect(opened.table).toEqual(model.table);
      expect(outputs(opened, rows)).toEqual(expected);
    }
    if (!model.table.every(({ type }) => ["number", "category", "ignore"].includes(type))) return;
    throughOnnx++;
    expectClose(outputs(fromOnnx(toOnnx(model, { inputType: "float64" })), rows), expected, 1e-5);
  };
  const seed = Number(process.env.SVM_SEED ?? 1) + ESTIMATORS.indexOf(estimator);
  await fc.assert(fc.asyncProperty(problem, check), { numRuns: 25, seed });
  expect(throughOnnx).toBeGreaterThan(0);
});

test.each(["SVC", "NuSVC", "SVR", "NuSVR", "OneClassSVM"])(
  "%s on constant columns opens from LIBSVM's format",
  (name) => {
    const X = Array.from({ length: 20 }, (_, k) => [0, Math.sin(k), 3, 0]);
    const y = X.map((_, k) => k % 2);
    const model = new svm[name]().fit(X, y);
    expectClose(svm.fromLibsvmModel(svm.toLibsvmModel(model)).predict(X), model.predict(X), 1e-6);
  },
);

test("a column of zeros that was saved with no range opens", () => {
  const saved = readFileSync(fixturePath("defaults/34-zero-column.json"), "utf8");
  const { rows } = parseCsv(readFileSync(fixturePath("defaults/34-zero-column.csv")));
  const model = svm.loadModel(saved);
  const refitted = new svm.Pipeline([new svm.TableEncoder(), new svm.OneClassSVM({ nu: 0.1 })]).fit(rows);
  expect(saved).toContain('"range":[null,null]');
  expect(model.table).toEqual(refitted.table);
  expectClose(model.decisionFunction(rows), refitted.decisionFunction(rows), 1e-6);
});
