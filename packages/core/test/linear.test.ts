import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { readCases } from "../../../test-support/data.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { csrParts, randomClasses, randomRows, textbookKernel } from "../../../test-support/samples.js";
import * as core from "../src/index.js";

const {
  CsrMatrix,
  certify,
  LinearSVC,
  LinearSVR,
  loadModel,
  Nystroem,
  Perceptron,
  Pipeline,
  RandomFourierFeatures,
  SGDClassifier,
  SVC,
  SVR,
} = core;
const plane = (model) => [...model.weights, model.intercept];
const codes = (model) => model.report.warnings.map(({ code }) => code);
const sparse = (rows) => new CsrMatrix(...csrParts(rows));
const { X, y } = randomClasses(new Random(1), 400, 4, 3, 0.8);

test.each(readCases("fits.json").filter(({ estimator }) => /Linear|SGD/.test(estimator)))(
  "$id",
  ({ estimator, options, X, y, Xtest, expect: expected }) => {
    const model = loadModel(JSON.stringify(new core[estimator](options).fit(X, y)));
    expect(codes(model).includes("UNSCALED_FEATURES")).toBe(expected.orWarning === true);
    if (!model.report.converged)
      return void expect([expected.orWarning, codes(model)]).toEqual([true, ["UNSCALED_FEATURES", "NOT_CONVERGED"]]);
    expect(model.predict(Xtest)).toEqual(expected.predict);
    if (expected.coef) expectClose(model.weights, expected.coef, 0.02);
    if (expected.decision) expectClose(model.decisionFunction(Xtest), expected.decision, 0.02);
  },
);

test("SGD, coordinate descent, SMO and the active set agree on one hyperplane", () => {
  forAll({ rows: between(30, 120), cols: between(1, 4), C: anyOf(0.3, 1, 5) }, 8, ({ seed, rows, cols, C }) => {
    const data = randomClasses(new Random(seed), rows, cols);
    const fit = (estimator) => estimator.fit(data.X, data.y);
    const exact = fit(new SVC({ C, kernel: "linear", solver: "active-set", tol: 1e-9 }));
    expectClose(plane(fit(new SVC({ C, kernel: "linear", solver: "smo", tol: 1e-9 }))), plane(exact), 1e-6);
    expectClose(plane(fit(new LinearSVC({ C, tol: 1e-10 }))), plane(exact), 1e-4);
    const sgd = fit(new SGDClassifier({ C, epochs: 30_000 }));
    expectClose(sgd.weights, exact.weights, 0.02);
    expectClose(sgd.report.primalObjective, exact.report.primalObjective, 1e-3);
    // With no free support vector, a range of intercepts is optimal.
    if (exact.explain(data.X, data.y).some(({ state }) => state === "free"))
      expectClose(plane(sgd), plane(exact), 0.03);
  });
});

test("LinearSVR is the linear SVR, and on many rows both kernel estimators start from coordinate descent", () => {
  const many = randomClasses(new Random(2), 1500, 5);
  const values = many.X.map(([a, b], row) => 100 + a - b + many.y[row]);
  for (const [Kernel, Linear, targets] of [
    [SVC, LinearSVC, many.y],
    [SVR, LinearSVR, values],
  ]) {
    const [auto, smo] = ["auto", "smo"].map((solver) =>
      new Kernel({ kernel: "linear", solver, tol: 1e-6 }).fit(many.X, targets),
    );
    expect(auto.report).toMatchObject({ converged: true, solver: expect.stringMatching(/^coordinate-descent/) });
    expect(auto.report.iterations).toBeLessThan(smo.report.iterations / 2);
    for (const model of [auto, new Linear({ tol: 1e-9 }).fit(many.X, targets)])
      expectClose(model.weights, smo.weights, 1e-4);
  }
});

test("with more classes, each stands against the rest", () => {
  const model = new LinearSVC({ tol: 1e-9 }).fit(X, y);
  const isMiddle = y.map((label) => label === 1);
  expectClose(plane(model.machines[1]), plane(new LinearSVC({ tol: 1e-9 }).fit(X, isMiddle)), 1e-9);
  expectClose(
    model.classScores(X).map((scores) => scores[1]),
    model.machines[1].decisionFunction(X),
    1e-12,
  );
  expect(model.machines[1].explain(X, isMiddle).filter(({ alpha }) => alpha > 0).length).toBe(
    model.machines[1].supportIndices.length,
  );
  expectRefusal(() => model.pairwiseDecisions(X), "NOT_AVAILABLE", /classScores/);
  expectRefusal(() => new SGDClassifier().fit(X, y).supportIndices, "NOT_AVAILABLE", /dual coefficients/);
});

test.each([
  {},
  { loss: "squaredHinge" },
  { penalizeIntercept: true },
  { fitIntercept: false, classWeight: "balanced" },
])("a certificate confirms LinearSVC's report: %j", (options) => {
  const model = loadModel(JSON.stringify(new LinearSVC(options).fit(X, y)));
  const certificate = certify(model, X, y);
  for (const figure of ["primalObjective", "dualObjective"])
    expectClose(certificate[figure], model.report[figure], 1e-10);
  expect(certificate.dualityGap).toBeLessThanOrEqual(1e-3 * certificate.dualObjective);
  expect(certificate.infeasibility).toBeLessThan(1e-10);
  expect(new LinearSVC(options).fit(X, y, { warmStart: model }).report.iterations).toBeLessThan(
    model.report.iterations,
  );
});

test.each([new LinearSVC({ probability: true }), new SGDClassifier({ loss: "log" })])(
  "probabilities come near those that generated the labels: %#",
  (estimator) => {
    const random = new Random(3);
    const rows = randomRows(random, 4000, 2);
    const chance = ([a, b]) => 1 / (1 + Math.exp(a - 2 * b));
    const model = estimator.fit(
      rows,
      rows.map((row) => random.uniform() < chance(row)),
    );
    expectClose(
      model.predictProba(rows).map((row) => row[1]),
      rows.map(chance),
      0.07,
      1,
    );
    expectClose(
      estimator
        .fit(X, y)
        .predictProba(X)
        .map((row) => row.reduce((a, b) => a + b)),
      X.map(() => 1),
      1e-12,
    );
  },
);

test.each([LinearSVC, SGDClassifier, Perceptron])("a billion hashed columns stay sparse: %#", (Estimator) => {
  const hashed = new CsrMatrix(4, 1e9, [0, 1, 3, 4, 5], [0, 0, 999999999, 7, 7], [1, 2, 1, 1, 2]);
  expect(loadModel(JSON.stringify(new Estimator().fit(hashed, [1, 1, 0, 0]))).predict(hashed)).toEqual([1, 1, 0, 0]);
});

test("the perceptron warns when it cannot part the classes, and still predicts well", () => {
  const labels = y.map((label) => label === 2);
  const model = new Perceptron().fit(X, labels);
  expect(codes(model)).toEqual(["NOT_CONVERGED"]);
  expect(model.score(X, labels)).toBeGreaterThan(new LinearSVC().fit(X, labels).score(X, labels) - 0.02);
});

describe("a stream", () => {
  const batches = [0, 1, 2, 3].map((k) => [X, y].map((all) => all.slice(100 * k, 100 * k + 100)));
  const start = (options) => new SGDClassifier(options).stream({ classes: [2, 0, 1], rows: 400 });

  test("reaches the optimum that a fit in memory does", () => {
    const stream = start();
    for (let epoch = 0; epoch < 300; epoch++) for (const [rows, labels] of batches) stream.update(sparse(rows), labels);
    const [model, exact] = [loadModel(JSON.stringify(stream.model())), new LinearSVC({ tol: 1e-8 }).fit(X, y)];
    for (const k of [0, 2]) expectClose(plane(model.machines[k]), plane(exact.machines[k]), 0.05);
    expect(model.report).toMatchObject({ stopReason: "endOfData", warnings: [] });
  });

  test.each([{}, { batchSize: Infinity, schedule: "inverseSqrt", loss: "log", classWeight: { 1: 3 } }])(
    "resumes to the same bits: %j",
    (options) => {
      const whole = start(options);
      let resumed = start(options);
      for (const [rows, labels] of batches) {
        whole.update(rows, labels);
        resumed = core.resumeStream(JSON.stringify(resumed)).update(rows, labels);
      }
      expect(resumed.model().classScores(X)).toEqual(whole.model().classScores(X));
    },
  );

  test("takes single rows, and columns that come late", () => {
    const stream = new SGDClassifier({ lambda: 0.01 }).stream({ classes: ["a", "b"] });
    for (let k = 0; k < 200; k++)
      stream.update(new CsrMatrix(1, 1 + k, [0, 1], [k < 9 ? k : 8 + (k % 2)], [1]), [k % 2 ? "b" : "a"]);
    expect(stream.model().predict(new CsrMatrix(2, 10, [0, 1, 2], [8, 9], [1, 1]))).toEqual(["a", "b"]);
  });

  test("warns of rows that come sorted by class", () => {
    const stream = start();
    for (const label of [0, 1, 2])
      stream.update(
        X.filter((_, row) => y[row] === label),
        y.filter((other) => other === label),
      );
    expect(codes(stream.model())).toEqual(["UNSHUFFLED_STREAM"]);
  });

  test("refuses what it cannot use, and is unchanged by that", () => {
    const stream = start().update(...batches[0]);
    const saved = JSON.stringify(stream);
    expectRefusal(() => stream.update([X[0]], [7]), "INVALID_DATA", /7 is not among/);
    expectRefusal(() => stream.update([[1]], [0]), "SHAPE_MISMATCH", /1 feature/);
    expect(JSON.stringify(stream)).toBe(saved);
    expectRefusal(() => core.resumeStream(saved.slice(0, 99)), "INVALID_MODEL", /cut off/);
    expectRefusal(
      () => new SGDClassifier().stream({ classes: [0, 1] }),
      "INVALID_OPTION",
      /\(lambda\).*number of rows/,
    );
    expectRefusal(() => start().model(), "NOT_AVAILABLE", /update/);
  });
});

describe("feature maps", () => {
  const few = X.slice(0, 30);
  const products = (step) => {
    const features = step.transform(few).toRows();
    return features.map((a) => features.map((b) => textbookKernel({ type: "linear" }, a, b)));
  };
  const gram = (kernel) => few.map((a) => few.map((b) => textbookKernel(kernel, a, b)));

  test.each(["rbf", "poly", "laplacian", "linear"])(
    "Nystroem is the exact %s kernel on its landmarks, repeated ones too",
    (type) => {
      const step = new Nystroem({ kernel: type, gamma: 0.3, coef0: 1 }).fit([...few, ...few]);
      expectClose(products(step), gram({ type, gamma: 0.3, coef0: 1, degree: 3 }), 1e-6);
    },
  );

  test.each(["rbf", "laplacian", "exponential"])("random Fourier features approach the %s kernel", (type) => {
    expectClose(
      products(new RandomFourierFeatures({ kernel: type, gamma: 0.3, components: 10000 }).fit(few)),
      gram({ type, gamma: 0.3 }),
      0.045,
    );
  });

  test.each([Nystroem, RandomFourierFeatures])(
    "a linear solver learns a circle through one, and the pipeline saves whole: %#",
    (Features) => {
      const rows = randomRows(new Random(4), 1500, 2);
      const inside = rows.map(([a, b]) => a * a + b * b < 1.4);
      const model = new Pipeline([new core.StandardScaler(), new Features(), new LinearSVC()]).fit(
        sparse(rows.slice(500)),
        inside.slice(500),
      );
      expect(model.score(rows.slice(0, 500), inside.slice(0, 500))).toBeGreaterThan(0.96);
      expect(loadModel(JSON.stringify(model)).decisionFunction(rows)).toEqual(model.decisionFunction(rows));
      expect(
        codes(
          new Pipeline([new Features(), new LinearSVC()]).fit(
            rows.map(([a, b]) => [1e4 * a, b]),
            inside,
          ),
        ),
      ).toContain("UNSCALED_FEATURES");
    },
  );
});

describe("awkward rows", () => {
  const rows = Array.from({ length: 1000 }, (_, k) => [Math.sin(k), Math.cos(2.3 * k)]);
  const labels = rows.map(([a]) => a > 0);
  const streamed = (data, targets, size) => {
    const stream = new SGDClassifier().stream({ classes: [false, true], rows: 1000 });
    for (let at = 0; at < 5000; at += size)
      stream.update(...[data, targets].map((all) => all.slice(at % 1000, (at % 1000) + size)));
    return stream.model();
  };

  test("a stream copes with a wild first row and with offsets", () => {
    const far = rows.map((row) => row.map((value) => value + 1.7e12));
    for (const [data, size] of [
      [rows.with(0, [9999, 9999]), 100],
      [far, 100],
      [far, 1],
    ]) {
      expect(streamed(data, labels, size).score(data, labels)).toBeGreaterThan(0.98);
    }
  });

  test.each([1, 100])("a stream in batches of %i sees unscaled columns and sorted classes", (size) => {
    expect(codes(streamed(rows, labels, size))).toEqual([]);
    expect(
      codes(
        streamed(
          rows.map((row, k) => [...row, 1.7e9 + k]),
          labels,
          size,
        ),
      ),
    ).toEqual(["UNSCALED_FEATURES"]);
    const sorted = rows.toSorted(([a], [b]) => a - b);
    expect(
      codes(
        streamed(
          sorted,
          sorted.map(([a]) => a > 0),
          size,
        ),
      ),
    ).toEqual(["UNSHUFFLED_STREAM"]);
  });

  test.each([LinearSVC, SGDClassifier, Perceptron])("a far row of weight 0 is left out: %#", (Estimator) => {
    const sampleWeight = rows.map((_, k) => +(k > 0));
    const model = new Estimator().fit(rows.with(0, [1e6, 0]), labels, { sampleWeight });
    expectClose(plane(model), plane(new Estimator().fit(rows.slice(1), labels.slice(1))), 1e-6);
  });

  test("SGD takes the middle of a range of optimal intercepts", () => {
    const uneven = rows.map(([a]) => a > 0.1);
    expect(
      new SGDClassifier({ C: 1e-4, classWeight: "balanced" }).fit(rows, uneven).score(rows, uneven),
    ).toBeGreaterThan(0.9);
  });

  test("constant targets are fitted without false alarm", () => {
    for (const estimator of [new LinearSVR({ epsilon: 0 }), new SVR({ kernel: "linear", epsilon: 0 })]) {
      const model = estimator.fit(
        rows,
        rows.map(() => 0.7),
      );
      expect([model.report.converged, codes(model).includes("INDEFINITE_KERNEL")]).toEqual([true, false]);
      expectClose(model.predict([[5, 5]]), 0.7, 1e-9);
    }
  });
});
