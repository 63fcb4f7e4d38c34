// Fits a model of each kind and adds it to models-vN.json, where N is its format version. An entry that is already
// there is kept, because it records what an earlier release wrote.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import * as svm from "../../packages/core/dist/index.js";
import { fromOnnx, toOnnx } from "../../packages/onnx/dist/index.js";

const { LinearSVC, LinearSVR, NuSVC, NuSVR, OneClassSVM, Pipeline, SVC, SVR, TableEncoder } = svm;
const round = (value) => Math.round(100 * value) / 100;
const X = Array.from({ length: 24 }, (_, k) => [Math.cos(2.1 * k) + Math.sin(k) / 3, Math.sin(2.1 * k)].map(round));
const three = X.map((_, k) => "abc"[k % 3]);
const two = X.map(([a]) => a > 0);
const numbers = X.map(([a, b]) => round(a * b + a));
const probes = [
  [0.3, -1],
  [1, 1],
  [-1, 0.5],
];
const gram = (rows) => rows.map(([a, b]) => X.map(([c, d]) => Math.exp(-((a - c) ** 2) - (b - d) ** 2)));
const sparse = new svm.CsrMatrix(
  X.length,
  2,
  [0, ...X.map((_, k) => 2 * k + 2)],
  X.flatMap(() => [0, 1]),
  X.flat(),
);
const table = X.map(([size, b], k) => ({ size, day: `2024-02-${10 + (k % 9)}`, kind: b > 0 ? "up" : "down" }));
const tableProbes = [
  { size: 0.3, day: "2024-03-01", kind: "UP" },
  { size: null, day: null, kind: "new" },
];
const withUnits = X.map(([a, b]) => ({ length: `${round(40 + a)} mm`, price: `${round(5 + b)} €`.replace(".", ",") }));
const sentences = X.map((_, k) => `a ${["red", "green", "blue"][k % 3]} ${["car", "boat"][k % 2]}`);
const after = (step, estimator) => new Pipeline([step, estimator]);
const scaled = (estimator) => after(new svm.StandardScaler(), estimator);
const calibrated = new SVC({ probability: true }).fit(
  X,
  X.map((_, k) => k % 3),
);

/** By name: the model, the method whose output is recorded, and that method's input if it is not `probes`. */
const CASES = {
  probabilities: [scaled(new SVC({ probability: true })).fit(X, three), "classScores"],
  "sparse hard margin": [new SVC({ kernel: "linear", C: Infinity }).fit(sparse, two), "decisionFunction"],
  "combined kernel": [
    new SVR({ kernel: { type: "sum", kernels: ["rbf", "poly"], weights: [1, 0.1] } }).fit(X, numbers),
    "predict",
  ],
  "one class in float32": [new OneClassSVM({ precision: "f32" }).fit(X), "decisionFunction"],
  Nystroem: [after(new svm.Nystroem({ components: 6 }), new LinearSVC()).fit(X, three), "classScores"],
  "Fourier features": [
    after(new svm.RandomFourierFeatures({ components: 8 }), new LinearSVR()).fit(X, numbers),
    "predict",
  ],
  SGD: [new svm.SGDClassifier({ loss: "log" }).fit(X, three), "classScores"],
  "table regression": [after(new TableEncoder(), new SVR()).fit(table, numbers), "predict", tableProbes],
  "table classifier": [after(new TableEncoder(), new SVC()).fit(table, three), "pairwiseDecisions", tableProbes],
  "table with units and a decimal comma": [
    after(new TableEncoder(), new SVC()).fit(withUnits, three),
    "pairwiseDecisions",
    [
      { length: "39.5 mm", price: "4,25 €" },
      { length: 41, price: "5,500" },
    ],
  ],
  "nu classifier": [scaled(new NuSVC({ kernel: "poly", coef0: 1 })).fit(X, three), "pairwiseDecisions"],
  "nu regression": [new NuSVR({ kernel: "laplacian" }).fit(X, numbers), "predict"],
  "linear regression": [new LinearSVR().fit(X, numbers), "predict"],
  "linear classifier": [new LinearSVC().fit(X, two), "decisionFunction"],
  perceptron: [new svm.Perceptron().fit(X, three), "classScores"],
  precomputed: [new SVC({ kernel: "precomputed" }).fit(gram(X), three), "pairwiseDecisions", gram(probes)],
  threshold: [new SVC().fit(X, two).withThreshold(0.4), "predict"],
  text: [after(new svm.TextVectorizer(), new LinearSVC()).fit(sentences, three), "classScores", ["A red boat", "blue"]],
  "rows of length 1": [after(new svm.Normalizer(), new SVC()).fit(X, three), "pairwiseDecisions"],
  "table with text, vectors and times": [
    after(new TableEncoder({ types: { note: "text" } }), new LinearSVC()).fit(
      X.map((point, k) => ({ note: sentences[k], point, at: `${10 + (k % 7)}:30` })),
      three,
    ),
    "classScores",
    [{ note: "a green car", point: [0.3, -1], at: "11:45" }],
  ],
  "from LIBSVM": [svm.fromLibsvmModel(svm.toLibsvmModel(calibrated)), "predictProba"],
  "from skl2onnx": [
    fromOnnx(readFileSync(new URL("../fixtures/onnx/svc-two-probabilities.onnx", import.meta.url))),
    "predictProba",
    probes.map((row) => [...row, -1]),
  ],
  "ranks, weights, a contrast and a date": [
    after(
      new TableEncoder({ scale: "rank", weights: { size: 2 }, contrasts: [{ columns: ["size", "mass"] }] }),
      new SVC({ kernel: "laplacian" }),
    ).fit(
      table.map((row, k) => ({ ...row, mass: k % 5 === 0 ? null : numbers[k] })),
      three,
    ),
    "pairwiseDecisions",
    tableProbes.map((row) => ({ ...row, mass: row.size })),
  ],
  "class weights that decide": [new SVC({ classWeight: [[true, 9]], probability: true }).fit(X, two), "predict"],
  "a positive class": [(await svm.trainModel({ X, y: two }, { positive: false })).model, "decisionFunction"],
  "a floor": [(await svm.trainModel({ X, y: numbers }, { floor: 0 })).model, "predict"],
  "sure rows, settings and a profile": [(await svm.trainModel({ X, y: two }, { minAccuracy: 0.6 })).model, "predict"],
  intervals: [new SVR({ intervals: true }).fit(X, numbers), "predict"],
  "several labels": [
    new svm.MultiLabel(new SVC()).fit(
      X,
      X.map((_, k) => [three[k], ...(two[k] ? ["d"] : [])]),
    ),
    "classScores",
  ],
  "weights from ONNX": [fromOnnx(toOnnx(new LinearSVC().fit(X, three))), "classScores"],
};

for (const [name, [fitted, method, input = probes]] of Object.entries(CASES)) {
  const model = fitted.toJSON();
  const file = new URL(`../fixtures/models-v${model.version}.json`, import.meta.url);
  const entries = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : [];
  if (entries.some((entry) => entry.name === name)) continue;
  entries.push({ name, probes: input, method, outputs: Array.from(fitted[method](input)), model });
  writeFileSync(file, `[\n${entries.map((entry) => JSON.stringify(entry)).join(",\n")}\n]\n`);
  console.log(`Added "${name}" to models-v${model.version}.json`);
}
