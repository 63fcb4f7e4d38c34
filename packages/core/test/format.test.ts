import { readFileSync } from "node:fs";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { fixturePath } from "../../../test-support/data.js";
import { forAll } from "../../../test-support/properties.js";
import { csrParts, randomClasses } from "../../../test-support/samples.js";
import { CsrMatrix, loadModel, Pipeline, StandardScaler, SVC, SvmError } from "../src/index.js";

const { X, y } = randomClasses(new Random(1), 12, 2, 3);
const pipeline = new Pipeline([new StandardScaler(), new SVC()]);
const text = JSON.stringify(pipeline.fit(new CsrMatrix(...csrParts(X)), y, { zeroBased: true }));

test("a model starts with its format and version, and keeps the index base", () => {
  expect(text.startsWith('{"format":"svm-model","version":5,')).toBe(true);
  expect(loadModel(`\uFEFF${text}\r\n`).zeroBased).toBe(true);
});

// These were saved once and are never rewritten: every later release must open them.
test.each(
  [1, 2, 3, 4, 5].flatMap((version) => JSON.parse(readFileSync(fixturePath(`models-v${version}.json`), "utf8"))),
)(
  "a version $model.version model opens, predicts as it did and is saved whole: $name",
  ({ model, method, probes, outputs }) => {
    expectClose(loadModel(model)[method](probes), outputs, model.precision === "f32" ? 1e-5 : 1e-12);
    // A table of the first release gains a format for each column.
    const steps = model.steps.map((step) =>
      step.type === "table" ? { ...step, spelling: { formats: expect.any(Object), ...step.spelling } } : step,
    );
    expect(loadModel(model).toJSON()).toEqual({ ...model, steps, version: 5 });
  },
);

test.each([1, 2, 3, 4].flatMap((version) => JSON.parse(readFileSync(fixturePath(`models-v${version}.json`), "utf8"))))(
  "a version $model.version model explains its rows: $name",
  ({ model, probes }) => {
    const loaded = loadModel(model);
    const parts = loaded.contributions(probes).map((row) => Object.values(row).reduce((a, b) => a + b, 0));
    expect(parts.every(Number.isFinite)).toBe(true);
    if (loaded.state.machines.length > 1) return;
    const decisions = loaded.kind === "regressor" ? loaded.predict(probes) : loaded.decisionFunction(probes);
    const constants = parts.map((part, row) => decisions[row] - part);
    expect(constants).toEqual(constants.map(() => expect.closeTo(constants[0], 6)));
  },
);

test("a model cut off anywhere is refused", () => {
  for (let length = 1; length < text.length; length += 7)
    expectRefusal(() => loadModel(text.slice(0, length)), "INVALID_MODEL", /cut off/);
});

test.each([
  ["", /empty/],
  ["svm_type c_svc", /not JSON/],
  [null, /not a saved model/],
  [text.replace('"version":5', '"version":99'), /version 99.*Upgrade/],
  [text.replace(/"intercept":[^,]+/, '"intercept":null'), /machines\[0\].intercept must be/],
  [text.replace('"dualCoef":[', '"dualCoef":[1,'), /machines\[0\].dualCoef/],
  [text.replace('"rbf"', '"eval"'), /model.kernel/],
  [text.replace("[0,1,2]", "[0,2,1]"), /sorted/],
])("a damaged model is refused: %#", (saved, pattern) => {
  expectRefusal(() => loadModel(saved), "INVALID_MODEL", pattern);
});

test("changing any one value gives a model that runs, or an SvmError", () => {
  const replacements = [null, undefined, -1, 0.5, 2 ** 31, 1e308, "x", [], {}, true];
  forAll({}, 1500, ({ seed }) => {
    const random = new Random(seed);
    const saved = JSON.parse(text);
    const anyKey = (node) => Object.keys(node)[random.integer(Object.keys(node).length)];
    let [node, key] = [saved, anyKey(saved)];
    while (node[key] instanceof Object && random.uniform() < 0.85) [node, key] = [node[key], anyKey(node[key])];
    node[key] = replacements[random.integer(replacements.length)];
    let decisions;
    try {
      decisions = loadModel(saved).pairwiseDecisions(X);
    } catch (error) {
      return expect(error).toBeInstanceOf(SvmError);
    }
    expect(decisions.flat().every(Number.isFinite)).toBe(true);
  });
});
