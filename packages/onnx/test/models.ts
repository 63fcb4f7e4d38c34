// A model of each sort that toOnnx writes, and rows to try it on.
import { readFileSync } from "node:fs";
import * as svm from "@svm/core";
import { Random } from "@svm/linalg";
import { fixturePath } from "../../../test-support/data.js";
import { csrParts, randomClasses, randomRows } from "../../../test-support/samples.js";
import { fromOnnx } from "../src/index.js";

const { LinearSVC, LinearSVR, MultiLabel, OneClassSVM, Pipeline, StandardScaler, SVC, SVR, TableEncoder } = svm;
const random = new Random(3);
const rounded = (rows) => rows.map((row) => row.map(Math.fround));
const { X: drawn, y: four } = randomClasses(random, 90, 4, 4);
export const X = rounded(drawn);
export const two = four.map((label) => Number(label > 1));
const words = four.map((label) => ["zebra", "Ant", "émeu", "🐝"][label]);
const noise = X.map((_, row) => row % 5);
const target = X.map(([a, b]) => a + Math.sin(b));
const sets = X.map((row) => ["a", "b", "c"].filter((_, k) => row[k] > 0.2));
const probes = [...rounded(randomRows(random, 150, 4)), ...X.slice(0, 20), [0, 0, 0, 0]];
const after = (...steps) => new Pipeline(steps);
const probability = true;

export const skl2onnxFile = (name) => readFileSync(fixturePath(`onnx/${name}.onnx`));
export const ANSWERS = JSON.parse(readFileSync(fixturePath("onnx/answers.json"), "utf8"));

const fits = {
  ...Object.fromEntries(
    ["linear", "poly", "sigmoid", "rbf", "laplacian", "exponential"].flatMap((kernel) => [
      [`${kernel}, two classes`, [new SVC({ kernel, coef0: -0.3, gamma: 0.1 }), two]],
      [`${kernel}, strings`, [new SVC({ kernel }), words]],
      [`${kernel}, regression`, [new SVR({ kernel, coef0: 0.5, gamma: 0.1 }), target]],
    ]),
  ),
  "a sum and a product of kernels": [
    new SVC({
      kernel: { type: "sum", kernels: ["linear", { type: "product", kernels: ["rbf", "poly"] }], weights: [0.2, 3] },
    }),
    four,
  ],
  "a large C": [new SVC({ C: 1e6, gamma: 0.01 }), two],
  booleans: [new svm.NuSVC(), two.map(Boolean)],
  "fractions as labels": [new SVC(), four.map((label) => label / 10 - 0.1)],
  "large and negative labels": [new SVC(), two.map((label) => (label ? 2 ** 40 : -5))],
  "ties of votes": [new SVC({ kernel: "linear" }), noise],
  "probabilities of two classes": [new SVC({ probability }), two],
  "coupled probabilities": [new SVC({ probability }), words],
  "probabilities near chance": [new SVC({ probability }), noise],
  "one against the rest": [new LinearSVC(), words],
  "one against the rest, with probabilities": [new LinearSVC({ probability }), four],
  "LinearSVC, two classes": [new LinearSVC(), two],
  "LinearSVC, two classes, with probabilities": [new LinearSVC({ probability }), two],
  "an L1 penalty": [new LinearSVC({ penalty: "l1", C: 0.03 }), four],
  SGD: [new svm.SGDClassifier(), four],
  "the perceptron": [new svm.Perceptron({ epochs: 3 }), two],
  LinearSVR: [after(new StandardScaler(), new LinearSVR()), target],
  NuSVR: [after(new svm.MinMaxScaler(), new svm.NuSVR()), target],
  "no support vector": [new SVR({ epsilon: 100 }), target],
  "one class": [new OneClassSVM({ nu: 0.2 })],
  "a scaler and unit length": [after(new svm.Normalizer(), new StandardScaler(), new SVC()), four],
  "several labels": [new MultiLabel(new SVC()), sets],
  "several labels, with probabilities": [new MultiLabel(new LinearSVC({ probability })), sets],
};

/** Its decision is the row itself, so rows can lie exactly on a boundary. */
const libsvmLine = (labels) =>
  svm.fromLibsvmModel(
    `svm_type c_svc\nkernel_type linear\nnr_class 2\ntotal_sv 2\nrho 0\nlabel ${labels}\nnr_sv 1 1\nSV\n0.5 1:1\n-0.5 1:-1\n`,
  );
const line = () => new SVC({ kernel: "linear", C: 10 }).fit([[-1], [1]], ["no", "yes"]);
const onLine = [[-1], [0], [0.25], [0.5], [1]];
const reordered = (model, labels) => svm.fromLibsvmModel(svm.toLibsvmModel(model, { labels }));

const moved = (rows, change) => rows.map((row) => row.map(change));
const timestamps = (value, column) => (column === 0 ? 1.7e9 + value : value);
const spreadOut = (value, column) => (column === 0 ? Math.sign(value) * 1e7 + value : value);
const constant = (value, column) => (column === 1 ? 5 : value);
const wide = rounded(randomRows(random, 80, 300, 0.02));

const tableRow = ([a, b, c, d], row) => ({
  id: `row-${row}`,
  label: row % 9 === 0 ? null : Math.fround(40 + 10 * a),
  size: row % 7 === 0 ? -999 : b,
  colour: ["red", "Green", "blue"][Math.abs(Math.round(c)) % 3],
  member: row % 11 === 0 ? "" : d > 0 ? "yes" : "no",
});
const spellings = ["RED", "green", "mauve", "", "NA", "null", "unknown", "Unknown"];
const tableProbes = probes.map(tableRow).map((row, k) => ({
  ...row,
  ...(k % 2 === 0 && { colour: spellings[(k / 2) % spellings.length] }),
  ...(k % 5 === 0 && { member: ["True", "0", "maybe", "N/A"][(k / 5) % 4] }),
}));
const table = (estimator, y, options = {}) =>
  after(new TableEncoder({ missing: ["-999", "unknown"], ...options }), estimator).fit(X.map(tableRow), y);
const learned = {
  scale: "rank",
  weights: { label: 0.4, colour: 0.1, member: 0 },
  contrasts: [{ columns: ["label", "size"], weight: 0.3 }],
};
const farProbes = [...tableProbes, { ...tableProbes[1], label: 2 ** 100, size: -4096 }];

/** Each is [a function that makes the model, rows, the options of toOnnx]. */
export const CASES = {
  ...Object.fromEntries(
    Object.entries(fits).map(([name, [estimator, y]]) => [name, [() => estimator.fit(X, y), probes]]),
  ),
  "class weights and probabilities": [
    () =>
      new SVC({ probability, classWeight: { 0: 5 } }).fit(
        X,
        X.map(([a]) => Number(a > -1)),
      ),
    probes,
  ],
  "a floor": [
    () =>
      svm.loadModel({
        ...new svm.SVR()
          .fit(
            X,
            X.map(([a]) => a),
          )
          .toJSON(),
        floor: 0,
      }),
    probes,
  ],
  "ranks, weights and a contrast": [() => table(new SVR({ kernel: "laplacian" }), target, learned), farProbes],
  "ranks alone": [() => table(new SVC({ kernel: "exponential" }), two, { scale: "rank" }), farProbes],
  "float64 input": [() => new SVC({ probability }).fit(X, four), probes, { inputType: "float64" }],
  "a compact kernel model": [() => svm.loadModel(svm.toBytes(new SVC().fit(X, four), { float32: true })), probes],
  "a compact linear model": [() => svm.loadModel(svm.toBytes(new LinearSVC().fit(X, four), { compact: true })), probes],
  "a decision of 0": [line, onLine],
  "a decision of 0, from LIBSVM": [() => libsvmLine("1 -1"), onLine],
  "a decision of 0, from LIBSVM, sorted": [() => libsvmLine("-1 1"), onLine],
  "a threshold for the second class": [() => line().withThreshold(0.5), onLine],
  "a threshold for the first class": [() => line().withThreshold({ threshold: -0.25, positive: "no" }), onLine],
  "a threshold with probabilities": [() => new SVC({ probability }).fit(X, two).withThreshold(0.7), probes],
  "LIBSVM's ties": [() => reordered(new SVC({ kernel: "linear" }).fit(X, noise), [3, 0, 4, 2, 1]), probes],
  "LIBSVM's probabilities": [() => reordered(new SVC({ probability }).fit(X, four), [2, 0, 3, 1]), probes],
  "LIBSVM's one class": [() => reordered(new OneClassSVM().fit(X), []), probes.slice(0, 150)],
  ...Object.fromEntries(
    ["svc-two-probabilities", "svc-tied-probabilities", "linear-svc-strings", "one-class"].map((name) => [
      `skl2onnx's ${name}`,
      [() => fromOnnx(skl2onnxFile(name)), rounded(ANSWERS.probes)],
    ]),
  ),
  ...Object.fromEntries(
    ["rbf", "linear", "laplacian"].map((kernel) => [
      `timestamps, ${kernel}`,
      [
        () => new SVC({ kernel, gamma: 0.3 }).fit(moved(X, timestamps), two),
        moved(probes, timestamps),
        { inputType: "float64" },
      ],
    ]),
  ),
  "clusters far apart": [
    () => new SVC({ gamma: 0.3, precision: "f64" }).fit(moved(X, spreadOut), two),
    moved(probes, spreadOut),
    { inputType: "float64" },
  ],
  "a constant column": [() => after(new svm.MinMaxScaler(), new SVC()).fit(moved(X, constant), two), probes],
  "one column": [
    () =>
      new SVC({ kernel: "laplacian" }).fit(
        X.map(([a]) => [a]),
        two,
      ),
    onLine,
  ],
  "sparse rows": [
    () => new SVC({ gamma: 0.1 }).fit(new svm.CsrMatrix(...csrParts(wide.slice(0, 60))), four.slice(0, 60)),
    wide,
  ],
  "sparse weights": [
    () => new LinearSVC().fit(new svm.CsrMatrix(...csrParts(wide.slice(0, 9))), noise.slice(0, 9)),
    wide,
  ],
  "a table": [() => table(new SVC({ probability }), words), tableProbes],
  "a table's regression": [() => table(new LinearSVR(), target), tableProbes, { inputType: "float64" }],
};

/** What the graph's outputs must be, from the model's own methods. */
export function outputsOf(model, rows) {
  if (model.kind === "regressor") return { prediction: model.predict(rows) };
  const { machines, linear, onnx } = model.toJSON();
  const labels = model.predict(rows);
  const isPairs = model.kind === "classifier" && !linear;
  return {
    label:
      model.kind === "multi-label"
        ? labels.flatMap((set) => model.classes.map((label) => Number(set.includes(label))))
        : labels,
    ...((machines[0].sigmoid || onnx?.classSigmoids) && { probabilities: model.predictProba(rows).flat() }),
    scores:
      machines.length === 1
        ? [...model.decisionFunction(rows)]
        : isPairs
          ? model.pairwiseDecisions(rows).flat()
          : rows.flatMap((row) => model.machines.map((machine) => machine.decisionFunction([row])[0])),
  };
}
