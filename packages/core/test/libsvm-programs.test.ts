// Models go both ways between this package and LIBSVM's own programs.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Random } from "@svm/linalg";
import { afterAll, describe, expect, test } from "vitest";
import { expectClose } from "../../../test-support/checks.js";
import { dataText, lacksLibsvm, libsvm, parsePredictions, runLibsvm } from "../../../test-support/libsvm.js";
import { randomClasses, randomRows, textbookKernel } from "../../../test-support/samples.js";
import {
  fromLibsvmModel,
  LinearSVC,
  LinearSVR,
  loadModel,
  NuSVC,
  NuSVR,
  OneClassSVM,
  Perceptron,
  SGDClassifier,
  SVC,
  SVR,
  toLibsvmModel,
} from "../src/index.js";

const cwd = mkdtempSync(join(tmpdir(), "svm-libsvm-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const write = (name, text) => writeFileSync(join(cwd, name), text);
const read = (name) => readFileSync(join(cwd, name), "utf8");

function realPredictions(text, rows, probability = false, layout = {}) {
  write("model", text);
  write(
    "test",
    dataText(
      rows,
      rows.map(() => 0),
      layout,
    ),
  );
  libsvm("predict", ["-b", Number(probability), "test", "model", "out"], cwd);
  return parsePredictions(read("out"));
}

const inOrder = (model, labels, rows) =>
  model.predictProba(rows).map((row) => labels.map((label) => row[model.classes.indexOf(label)]));

const random = new Random(5);
const sample = randomClasses(random, 160, 4, 4, 0.8);
const X = sample.X;
const probes = randomRows(random, 150, 4, 0.8);
const TARGETS = {
  two: sample.y.map((code) => (code < 2 ? -1 : 1)),
  four: sample.y.map((code) => [7, -2, 30, 5][code]),
  real: X.map((row) => row[0] - Math.sin(row[1]) + 0.2 * random.normal()),
};
const KERNELS = ["linear", "poly", "rbf", "sigmoid", "precomputed"];
const TYPES = [
  [0, SVC, "two"],
  [0, SVC, "four"],
  [1, NuSVC, "two"],
  [1, NuSVC, "four"],
  [2, OneClassSVM, "two"],
  [3, SVR, "real"],
  [4, NuSVR, "real"],
];
const table = (rows) => rows.map((row) => X.map((other) => textbookKernel({ type: "rbf", gamma: 0.3 }, row, other)));
const problems = TYPES.flatMap(([type, Estimator, targets]) =>
  KERNELS.map((kernel, kernelType) => {
    const isKernel = kernel === "precomputed";
    const [rows, tests] = isKernel ? [table(X), table(probes)] : [X, probes];
    return { type, Estimator, targets, kernel, kernelType, rows, tests, layout: { isKernel } };
  }),
);
/** svm-predict prints six digits of a probability. */
const PRINTED = 6e-7;

describe.skipIf(lacksLibsvm)("with LIBSVM's programs", () => {
  test.each(problems)(
    "we read svm-train -s $type -t $kernelType on $targets",
    ({ type, targets, kernelType, rows, tests, layout }) => {
      write("train", dataText(rows, TARGETS[targets], layout));
      const args = ["-s", type, "-t", kernelType, "-g", 0.1, "-r", 0.25, "train", "trained"];
      // Older releases refuse probabilities for one class.
      const probability = runLibsvm("train", ["-b", 1, ...args], cwd).status === 0;
      if (!probability) libsvm("train", args, cwd);
      expect(probability || type === 2).toBe(true);
      const text = read("trained");
      const [model, voting] = [true, false].map((probability) =>
        loadModel(JSON.stringify(fromLibsvmModel(text, { probability }))),
      );
      expectClose(voting.predict(tests), realPredictions(text, tests, false, layout).predicted, 1e-12);
      const real = realPredictions(text, tests, probability, layout);
      expectClose(model.predict(tests), real.predicted, 1e-12);
      if (type < 2) expectClose(inOrder(model, real.labels, tests), real.chances, PRINTED, 1);
      if (type === 2 && probability) expectClose(model.predictProba(tests), real.chances, 1e-12);
      if (!layout.isKernel) expect(toLibsvmModel(model)).toBe(text);
      const again = realPredictions(toLibsvmModel(model), tests, probability, layout);
      expectClose([again.predicted, again.chances], [real.predicted, real.chances], 1e-12);
    },
  );

  test.each(problems)(
    "svm-predict reads our type $type with $kernel on $targets",
    ({ type, Estimator, targets, kernel, rows, tests, layout }) => {
      const options = { kernel, gamma: 0.1, coef0: 0.25, ...(Estimator === NuSVC && { nu: 0.7 }) };
      const model = new Estimator(options).fit(rows, TARGETS[targets]);
      expectClose(realPredictions(toLibsvmModel(model), tests, false, layout).predicted, model.predict(tests), 1e-12);
      if (type >= 2) return;
      const calibrated = new Estimator({ ...options, probability: true }).fit(rows, TARGETS[targets]);
      const text = toLibsvmModel(calibrated);
      const real = realPredictions(text, tests, true, layout);
      expectClose(inOrder(fromLibsvmModel(text), real.labels, tests), real.chances, PRINTED, 1);
      // With more classes we solve the coupling exactly, and LIBSVM stops when its gradient is under 0.005 / classes.
      const apart = targets === "two" ? PRINTED : 0.005;
      const chances = inOrder(calibrated, real.labels, tests);
      expectClose(chances, real.chances, apart, 1);
      const isClear = (_, k) =>
        chances[k].filter((chance) => chance > Math.max(...chances[k]) - 2 * apart).length === 1;
      expect(real.predicted.filter(isClear)).toEqual(calibrated.predict(tests).filter(isClear));
    },
  );

  test.each([
    [new LinearSVC(), "two"],
    [new LinearSVC({ penalizeIntercept: true, probability: true }), "two"],
    [new SGDClassifier(), "two"],
    [new Perceptron(), "two"],
    [new LinearSVR(), "real"],
  ])("a linear model is one support vector: %#", (estimator, targets) => {
    const model = estimator.fit(X, TARGETS[targets], { zeroBased: true });
    const text = toLibsvmModel(model);
    expect(text).toMatch(/^total_sv 1$/m);
    const real = realPredictions(text, probes, estimator.options.probability ?? false, { base: 0 });
    expectClose(real.predicted, model.predict(probes), 1e-12);
    if (real.labels) expectClose(real.chances, inOrder(model, real.labels, probes), PRINTED, 1);
  });

  test("a linear kernel on timestamps survives LIBSVM's arithmetic", () => {
    const [rows, tests] = [X, probes].map((part) => part.map(([first, ...rest]) => [1.7e9 + first, ...rest]));
    const model = new SVC({ kernel: "linear" }).fit(rows, TARGETS.four);
    expect(realPredictions(toLibsvmModel(model), tests).predicted).toEqual(model.predict(tests));
  });

  test.each(["1 2 3", "1 3 2", "2 1 3", "2 3 1", "3 1 2", "3 2 1"])("ties follow the file's order %s", (labels) => {
    // Each pair's decision is one column, so these rows have every pattern of wins, losses and zeros.
    const header = `svm_type c_svc\nkernel_type linear\nnr_class 3\ntotal_sv 3\nrho 0 0 0\nlabel ${labels}\nnr_sv 2 1 0\n`;
    const text = `${header}SV\n1 0 1:1\n0 1 2:1\n0 1 3:1\n`;
    const rows = [-1, 0, 1].flatMap((a) => [-1, 0, 1].flatMap((b) => [-1, 0, 1].map((c) => [a, b, c])));
    const { predicted } = realPredictions(text, rows);
    const model = loadModel(JSON.stringify(fromLibsvmModel(text)));
    expect(model.predict(rows)).toEqual(predicted);
    expect(realPredictions(toLibsvmModel(model), rows).predicted).toEqual(predicted);
  });

  test.each([2, 3, 4])("our ties among %d classes are svm-predict's too", (classes) => {
    const corners = [
      [1, 0],
      [-1, 0],
      [0, 1],
      [0, -1],
    ].slice(0, classes);
    const model = new SVC({ kernel: "linear", C: 8 }).fit(corners, [...corners.keys()]);
    const rows = [-2, -1, 0, 1, 2].flatMap((a) => [-2, -1, 0, 1, 2].map((b) => [a, b]));
    expect(model.pairwiseDecisions(rows).flat()).toContain(0);
    expect(realPredictions(toLibsvmModel(model), rows).predicted).toEqual(model.predict(rows));
  });

  test("a row on a one-class boundary keeps its side in both directions", () => {
    const rows = [
      [1, 2],
      [1, 2],
    ];
    const ours = new OneClassSVM().fit(rows);
    expect([ours.predict(rows), realPredictions(toLibsvmModel(ours), rows).predicted]).toEqual([
      [1, 1],
      [1, 1],
    ]);
    write("train", dataText(rows, [1, 1]));
    libsvm("train", ["-s", 2, "train", "trained"], cwd);
    const text = read("trained");
    expect([fromLibsvmModel(text).predict(rows), realPredictions(text, rows).predicted]).toEqual([
      [-1, -1],
      [-1, -1],
    ]);
  });

  test("a regression without support vectors is its intercept", () => {
    const model = new SVR({ epsilon: 100 }).fit(X, TARGETS.real);
    const text = toLibsvmModel(model);
    expect(text).toMatch(/^total_sv 0$/m);
    expect(realPredictions(text, probes).predicted).toEqual(model.predict(probes));
    expect(fromLibsvmModel(text).predict(probes)).toEqual(model.predict(probes));
  });
});
