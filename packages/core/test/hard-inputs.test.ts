// Inputs on which plain SMO with an absolute tolerance crawls or goes wrong, and kernels that users supply.
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { randomClasses } from "../../../test-support/samples.js";
import { certify, loadModel, NuSVC, NuSVR, OneClassSVM, Pipeline, StandardScaler, SVC, SVR } from "../src/index.js";

const { X, y } = randomClasses(new Random(1), 100, 2);
const codes = (model) => model.report.warnings.map(({ code }) => code);

test.each([300, 6000])("auto finishes %i unscaled rows, where SMO alone gets nowhere", (rows) => {
  const data = randomClasses(new Random(2), rows, 3);
  const unscaled = data.X.map(([a, b, c]) => [5e4 + 2e4 * a, 40 + 10 * b, c]);
  const model = new SVC({ kernel: "linear" }).fit(unscaled, data.y);
  expect(model.report).toMatchObject({
    converged: true,
    warnings: [{ code: "UNSCALED_FEATURES" }],
  });
  expect(certify(model, unscaled, data.y).kktViolation).toBeLessThan(1e-3);
  expect(
    new SVC({ kernel: "linear", solver: "smo", maxIterations: model.report.iterations }).fit(unscaled, data.y).report
      .converged,
  ).toBe(false);
  expect(codes(new Pipeline([new StandardScaler(), new SVC()]).fit(unscaled, data.y))).toEqual([]);
});

test("a tiny C still ranks the rows as the optimum does", () => {
  const [loose, tight] = [1e-3, 1e-12].map((tol) => new SVC({ C: 1e-7, tol, classWeight: { 0: 3 } }).fit(X, y));
  const [got, wanted] = [loose, tight].map((model) => model.decisionFunction(X).map((f) => f - model.intercept));
  expectClose(got, wanted, 0.02);
});

test("a regression follows a shift and a scale of its targets", () => {
  const values = X.map(([a, b]) => Math.sin(a) + b);
  const expected = new SVR().fit(X, values).predict(X);
  expectClose(
    new SVR()
      .fit(
        X,
        values.map((value) => value + 1.7e9),
      )
      .predict(X)
      .map((f) => f - 1.7e9),
    expected,
    1e-3,
  );
  expectClose(
    new SVR({ C: 1e-8, epsilon: 1e-9 })
      .fit(
        X,
        values.map((value) => value * 1e-8),
      )
      .predict(X)
      .map((f) => f * 1e8),
    expected,
    1e-3,
  );
});

test("a one-class model with no direction warns", () => {
  expect(codes(new OneClassSVM({ kernel: "linear" }).fit(X))).toEqual(["CONSTANT_MODEL"]);
  expect(codes(new OneClassSVM({ kernel: "linear" }).fit(X.map(([a, b]) => [a + 9, b])))).toEqual([]);
});

test('a timestamp beside other columns makes gamma "scale" tiny, which warns', () => {
  expect(
    codes(
      new SVC().fit(
        X.map(([a, b]) => [1.7e9 + a, b]),
        y,
      ),
    ),
  ).toEqual(["FLAT_KERNEL"]);
});

test("a ν machine whose margins cross under an indefinite kernel is refused", () => {
  expectRefusal(() => new NuSVC({ kernel: "sigmoid", gamma: 5, nu: 0.01 }).fit(X, y), "NU_TOO_SMALL");
});

test("a margin lost to rounding is not blamed on overlap", () => {
  const dates = [
    [1.7e9, 0],
    [1.7e9 + 60, 1],
  ];
  for (const estimator of [new NuSVC(), new SVC({ C: Infinity, kernel: "poly", gamma: 1 })]) {
    expectRefusal(() => estimator.fit(dates, [0, 1]), "MARGIN_TOO_THIN", /Scale the features/);
  }
});

test("where a range of intercepts is optimal, every route gives its middle", () => {
  const [rows, values] = [
    [[1], [3], [9], [7], [1]],
    [-1, 2, -4, -9, 0],
  ];
  const warmStart = new NuSVR({ nu: 0.5, C: 0.1 }).fit(rows, values);
  for (const solver of ["smo", "active-set"]) {
    const svr = new NuSVR({ nu: 0.8, C: 0.3, solver });
    // scikit-learn's value.
    expectClose(
      [{}, { warmStart }].map((options) => svr.fit(rows, values, options).intercept),
      [-1.747, -1.747],
      1e-3,
    );
  }
});

test("one far row does not flatten the probabilities", () => {
  const labels = X.map((_, row) => +(row >= 60));
  const rows = labels.map((label, row) => [row === 0 ? -9999 : 4 * label + (row % 10) / 10]);
  expect(new SVC({ kernel: "linear", probability: true }).fit(rows, labels).score(rows, labels)).toBe(1);
});

test("a column that is constant to rounding is constant to a scaler", () => {
  expect(
    new StandardScaler()
      .fit([[0.3], [0.1 + 0.2]])
      .transform([[0.31]])
      .toRows(),
  ).toEqual([[0.31 - (0.1 + 0.2)]]);
});

test("a class of weight 0 is dropped, and a misspelt one refused", () => {
  const three = y.map((label, row) => (row % 10 ? ["a", "b"][label] : "c"));
  expect(new SVC({ classWeight: { c: 0 } }).fit(X, three).classes).toEqual(["a", "b"]);
  expectRefusal(() => new SVC({ classWeight: { d: 2 } }).fit(X, three), "INVALID_OPTION", /"d".*"a", "b", "c"/);
  expectRefusal(() => new SVC({ classWeight: new Map([["a", 2]]) }), "INVALID_OPTION", /pairs/);
});

test("a function kernel is checked, and must be the same at load", () => {
  const kernel = (a, b) => (1 + a[0] * b[0] + a[1] * b[1]) ** 2;
  const saved = JSON.stringify(new SVC({ kernel }).fit(X, y));
  expectRefusal(() => loadModel(saved), "INVALID_KERNEL", /loadModel\(saved, { kernel }\)/);
  expectRefusal(
    () => loadModel(saved, { kernel: (a, b) => kernel(a, b) + 0.1 }),
    "INVALID_KERNEL",
    /not the kernel function/,
  );
  expectRefusal(() => new SVC({ kernel: () => Number.NaN }).fit(X, y), "INVALID_KERNEL", /NaN/);
  expectRefusal(() => new SVC({ kernel: (a, b) => a[0] - b[0] }).fit(X, y), "INVALID_KERNEL", /symmetric/);
  expectRefusal(
    () =>
      new SVC({ kernel: "precomputed" }).fit(
        [
          [1, 0.5],
          [0, 1],
        ],
        [0, 1],
      ),
    "INVALID_KERNEL",
    /symmetric/,
  );
  expect(codes(new SVC({ kernel: (a, b) => Math.tanh(a[0] * b[0] - 1) }).fit(X, y))).toEqual(["INDEFINITE_KERNEL"]);
});

test("what a model lacks is an error that names the way out", () => {
  expectRefusal(() => new SVC().fit(X, y).weights, "NOT_AVAILABLE", /linear kernel/);
  expectRefusal(() => new SVC({ kernel: "sigmoid" }).fit(X, y).margin, "NOT_AVAILABLE", /positive semidefinite/);
  expectRefusal(
    () => new SVC({ kernel: "sigmoid", C: Infinity }).fit(X, y),
    "INDEFINITE_KERNEL",
    /finite penalty.*\(C\)/,
  );
});
