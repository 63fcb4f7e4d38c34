import { readFileSync } from "node:fs";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { fixturePath, readCases } from "../../../test-support/data.js";
import { randomClasses } from "../../../test-support/samples.js";
import {
  certify,
  formatGeneral,
  fromLibsvmModel,
  LinearSVC,
  loadModel,
  Pipeline,
  StandardScaler,
  SVC,
  toLibsvmModel,
} from "../src/index.js";
import { loadModel as loadAlone } from "../src/predict.js";

const read = (name) => readFileSync(fixturePath(`files/${name}`), "utf8");
const cases = readCases("files.json").filter(({ format }) => format === "libsvm-model");
const [binary, three] = [read("binary.model"), read("multiclass-prob.model")];
const { X, y } = randomClasses(new Random(1), 30, 2, 3);

test.each(cases.filter((entry) => !entry.expect.error))("$file", ({ file, Xtest, expect: wanted }) => {
  const opened = fromLibsvmModel(read(file));
  const saved = JSON.stringify(opened);
  expect(JSON.parse(saved)).toEqual(opened.toJSON());
  for (const model of [opened, loadModel(saved), loadAlone(saved)]) {
    expect(JSON.stringify(model)).toBe(saved);
    expect(model.zeroBased).toBe(file === "zero-based.model");
    expect(model.libsvm.labels).toEqual(wanted.labels ?? []);
    expect(model.classes).toEqual(wanted.labels?.toSorted((a, b) => a - b));
    expectClose(model.predict(Xtest), wanted.predict, 1e-12);
    // These files put +1 first, so their sign is ours.
    if (wanted.decisionLibsvmSign && model.kind !== "regressor")
      expectClose(model.decisionFunction(Xtest), wanted.decisionLibsvmSign, 1e-12);
    if (wanted.probaInlierOutlier) expectClose(model.predictProba(Xtest), wanted.probaInlierOutlier, 1e-12);
    if (wanted.probaInLabelOrder) {
      const inFileOrder = (row) => wanted.labels.map((label) => row[model.classes.indexOf(label)]);
      expectClose(model.predictProba(Xtest).map(inFileOrder), wanted.probaInLabelOrder, 5e-7, 1);
    }
    expect(toLibsvmModel(model).trim()).toBe(read(file).trim());
  }
});

const MESSAGES = {
  "cut-in-header.model": /line 4: the header is truncated/,
  "cut-sv-lines.model": /line 5: total_sv says 9, found 6/,
  "nan-rho.model": /line 6: rho is not finite/,
  "liblinear.model": /line 1: this is a LIBLINEAR model/,
  "empty.model": /empty/,
};

test.each(cases.filter((entry) => entry.expect.error))("$file is refused", ({ file }) => {
  expectRefusal(() => fromLibsvmModel(read(file)), "INVALID_MODEL", MESSAGES[file]);
});

test.each([
  [binary.replace("c_svc", "svc"), /line 1: svm_type must be/],
  [binary.replace("gamma 0.5\n", ""), /line 8: .* without a gamma line/],
  [binary.replace("gamma 0.5", "gamma 0x1"), /line 3: gamma must be/],
  [binary.replace("nr_class 2", "nr_class 2000000000"), /line 6: rho has 1 value/],
  [binary.replace("label 1 -1", "label 1 1"), /line 7: a label is repeated/],
  [binary.replace("label 1 -1", "label 1 0.5"), /line 7: label must be a 32-bit whole number/],
  [binary.replace("nr_sv 5 4", "nr_sv 5 5"), /line 8: nr_sv adds up to 10/],
  [binary.replace("SV", "rho 1\nSV"), /line 9: this is a second rho/],
  [binary.replace("1:1.62 2:0.49", "2:1.62 1:0.49"), /line 10: indices must rise/],
  [binary.replace("2:0.49", "2"), /line 10: "2" is not index:value/],
  [binary.replace("2:0.49", "2:"), /line 10: a value must be/],
  [binary.replace("1 1:0.84", "1:0.84"), /line 14: expected 1 coefficient, found 0/],
  [`${binary}1 1:2\n`, /line 5: total_sv says 9, found 10/],
  [three.replace(/probB.*\n/, ""), /without a probB line/],
  [read("precomputed.model").replace("0:16", "0:0"), /line 9: a serial number must be/],
  ['{"format":"svm-model"}', /loadModel/],
  [new Uint8Array(3), /Decode/],
])("a damaged file is refused with its line: %#", (text, pattern) => {
  expectRefusal(() => fromLibsvmModel(text), "INVALID_MODEL", pattern);
});

test("loadModel points LIBSVM text to fromLibsvmModel", () => {
  expectRefusal(() => loadModel(read("bom.model")), "INVALID_MODEL", /fromLibsvmModel/);
});

test("what the file does not hold is not made up, even after saving", () => {
  const [model, regressor] = [binary, read("svr-prob.model")].map((text) => loadModel(fromLibsvmModel(text).toJSON()));
  const signs = y.map((label) => (label > 0 ? 1 : -1));
  const members = [
    () => model.supportIndices,
    () => model.margin,
    () => model.distance(X),
    () => model.explain(X, signs),
    () => certify(model, X, signs),
    () => new SVC().fit(X, signs, { warmStart: model }),
    () => regressor.epsilon,
  ];
  for (const member of members) expectRefusal(member, "NOT_AVAILABLE", /LIBSVM/);
  expect(loadModel(JSON.stringify(model)).report).toMatchObject({ stopReason: "imported", dualityGap: null });
  expect([model.supportVectors.rows, model.dualCoef[4], model.intercept]).toEqual([9, 1, -0.14517911051601701]);
  expect(regressor.libsvm.probabilityParameters).toEqual([0.6693357181243268]);
  expect(fromLibsvmModel(read("precomputed.model")).supportIndices).toEqual([3, 15, 18]);
});

test("each pair of a file's model is a model with our sign", () => {
  const model = fromLibsvmModel(three.replaceAll("\n", "\r\n"));
  expect(model.machines.map(({ classes }) => classes)).toEqual([
    [2, 5],
    [2, 7],
    [5, 7],
  ]);
  // Class 7 lies at the origin, and class 2 to its right.
  expect(
    model.machines[1].predict([
      [0, 0],
      [3, 0],
    ]),
  ).toEqual([7, 2]);
  const [origin, right] = model.machines[1].decisionFunction([
    [0, 0],
    [3, 0],
  ]);
  expect([origin > 0, right < 0]).toEqual([true, true]);
  for (const machine of model.machines)
    expect(fromLibsvmModel(toLibsvmModel(machine)).predictProba(X)).toEqual(machine.predictProba(X));
});

test("a linear kernel's file gives w and the margin", () => {
  const fitted = new SVC({ kernel: "linear" }).fit(X, y).machines[0];
  const model = fromLibsvmModel(toLibsvmModel(fitted));
  expectClose([model.weights, model.margin], [fitted.weights, fitted.margin], 1e-9);
});

test("dense input needs the least width, and the index base can be told", () => {
  expectRefusal(() => fromLibsvmModel(binary).predict([[1]]), "SHAPE_MISMATCH", /at least 2/);
  const shifted = fromLibsvmModel(binary, { zeroBased: true });
  expect(shifted.decisionFunction([[0, 1, 2]])).toEqual(fromLibsvmModel(binary).decisionFunction([[1, 2]]));
  // No support vector has an index 0 of its own, and the base must survive all the same.
  expect(fromLibsvmModel(toLibsvmModel(shifted)).zeroBased).toBe(true);
  expectRefusal(() => fromLibsvmModel(read("zero-based.model"), { zeroBased: false }), "INVALID_MODEL", /line 10/);
});

test.each([
  [new SVC({ kernel: "laplacian" }), y, /laplacian kernel.*rbf/],
  [new SVC({ kernel: (a, b) => a[0] * b[0] }), y, /function kernel/],
  [new Pipeline([new StandardScaler(), new SVC()]), y, /steps.*svm libsvm scale/],
  [new SVC(), y.map(String), /label "0".*whole numbers/],
  [new SVC(), y.map((label) => label > 0), /label false/],
  [new SVC(), y.map((label) => label / 2), /label 0.5/],
  [new SVC(), y.map((label) => label * 2 ** 30), /label 2147483648/],
  [new LinearSVC(), y, /one-vs-rest.*SVC/],
])("what the format cannot hold is refused: %#", (estimator, labels, pattern) => {
  expectRefusal(() => toLibsvmModel(estimator.fit(X, labels)), "NOT_AVAILABLE", pattern, /JSON/);
});

test("a header must suit the model", () => {
  const model = new SVC().fit(X, y);
  expect(toLibsvmModel(model, { svmType: "nu_svc", labels: [2, 0, 1] })).toMatch(/^svm_type nu_svc\n.*label 2 0 1\n/s);
  for (const header of [{ svmType: "nu_svr" }, { labels: [0, 1, 1] }, { probabilityParameters: [1] }])
    expectRefusal(() => toLibsvmModel(model, header), "INVALID_OPTION");
});

test.each([
  [0, 6, "0"],
  [-0, 17, "-0"],
  [100, 6, "100"],
  [0.1, 17, "0.10000000000000001"],
  [1e-4, 6, "0.0001"],
  [1e-5, 6, "1e-05"],
  [999999.5, 6, "1e+06"],
  [1234567, 6, "1.23457e+06"],
  [0.5078125, 6, "0.507812"],
  [0.5234375, 6, "0.523438"],
  [2.5, 1, "2"],
  [-1e300, 6, "-1e+300"],
  [5e-324, 17, "4.9406564584124654e-324"],
])("%d to %d digits is written as C writes it", (value, digits, text) => {
  expect(formatGeneral(value, digits)).toBe(text);
});
