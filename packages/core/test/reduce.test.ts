import { ColumnTransform } from "@svm/kernels/internal";
import { dot, Random, toMatrix } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { csrParts, randomRows, textbookKernel } from "../../../test-support/samples.js";
import { Centres } from "../../model/src/reduction/centres.js";
import { kernelRows } from "../../model/src/reduction/kernel-rows.js";
import {
  accuracy,
  CsrMatrix,
  certify,
  fromLibsvmModel,
  LinearSVC,
  loadModel,
  MultiLabel,
  OneClassSVM,
  Pipeline,
  r2Score,
  reduceModel,
  SVC,
  SVR,
  supportCount,
  TableEncoder,
  toBytes,
  toLibsvmModel,
} from "../src/index.js";

const random = new Random(3);
const [X, fresh] = [400, 500].map((rows) => randomRows(random, rows, 2));
const noisy = X.map(([a, b]) => a * b + 0.3 * random.normal());
const y = noisy.map((value) => +(value > 0));
const sectors = X.map(([a, b]) => Math.floor((Math.atan2(b, a + 0.3 * random.normal()) / Math.PI + 1) * 2));
const QUICK = { vectors: 12, iterations: 100 };
const full = new SVC({ probability: true }).fit(X, y);
const reduced = reduceModel(full, X, { ...QUICK, iterations: 400 });
const agreement = (a, b, rows) => accuracy(...[a, b].map((model) => model.predict(rows).map(String)));

const RBF = { type: "rbf", gamma: 0.3 };
const POLY = { type: "poly", gamma: 0.5, degree: 3, coef0: 1 };
const LAPLACIAN = { type: "laplacian", gamma: 0.3 };
const combined = (kernel, a, b) => {
  if (!kernel.kernels) return textbookKernel(kernel, a, b);
  const parts = kernel.kernels.map((part) => combined(part, a, b));
  return kernel.type === "sum" ? dot(parts, kernel.weights) : parts.reduce((product, value) => product * value);
};

test.each([
  RBF,
  POLY,
  LAPLACIAN,
  { type: "sigmoid", gamma: 0.2, coef0: -0.3 },
  { type: "exponential", gamma: 0.7 },
  { type: "sum", weights: [2, 0.5], kernels: [LAPLACIAN, { type: "product", kernels: [RBF, POLY] }] },
])("the gradient of $type in the vectors is that of finite differences", (kernel) => {
  const row = [0.5, 0, -1.5, 2];
  const vectors = [
    [1, 2, 0, -0.4],
    [0, -1, 0.3, 0.9],
  ];
  const slopes = Float64Array.of(0.7, -1.2);
  const rows = new ColumnTransform({ type: "linear" }, toMatrix([row])).apply(toMatrix([row]));
  const stored = vectors.map((vector) => [...vector.keys()].filter((column) => vector[column] !== 0));
  const centres = new Centres(
    stored.map((columns, j) => ({ columns, values: columns.map((column) => vectors[j][column]) })),
    rows.cols,
  );
  const own = kernelRows(kernel, centres);
  expectClose(own.values(rows, 0), [combined(kernel, row, vectors[0]), combined(kernel, row, vectors[1])], 1e-14);
  const gradient = new Float64Array(centres.values.length);
  own.addGradient(rows, 0, slopes, gradient);
  own.finishGradient(gradient);
  const expected = row.flatMap((_, column) =>
    vectors.flatMap((vector, j) => {
      const [above, below] = [1e-6, -1e-6].map((h) => combined(kernel, row, vector.with(column, vector[column] + h)));
      return vector[column] === 0 ? [] : (slopes[j] * (above - below)) / 2e-6;
    }),
  );
  expectClose(gradient, expected, 1e-8);
});

describe("a reduced classifier", () => {
  test("has few vectors, decides as the full one does, and reports how often", () => {
    expect(supportCount(full)).toBeGreaterThan(150);
    expect(reduced.supportVectors.rows).toBe(12);
    expect(agreement(full, reduced, fresh)).toBeGreaterThan(0.97);
    expect(reduced.report.agreement).toBe(agreement(full, reduced, X));
    expect(reduced.report.heldOutAgreement).toBeGreaterThan(0.9);
    const errors = reduced.predictProba(fresh).map(([chance], row) => chance - full.predictProba([fresh[row]])[0][0]);
    expect(Math.sqrt(dot(errors, errors) / errors.length)).toBeLessThan(0.03);
  });

  test("is the sum that its vectors and coefficients say", () => {
    const [vectors, coef] = [reduced.supportVectors.toRows(), reduced.dualCoef];
    const sumAt = (row) =>
      dot(
        vectors.map((vector) => textbookKernel(reduced.kernel, row, vector)),
        coef,
      );
    const decisions = fresh.map((row) => sumAt(row) + reduced.intercept);
    expectClose(reduced.decisionFunction(fresh), decisions, 1e-4);
    expect(reduced.margin).toBeCloseTo(1 / Math.sqrt(dot(vectors.map(sumAt), coef)), 9);
  });

  test("claims no optimum, and is saved in every format", () => {
    const loaded = loadModel(toBytes(reduced));
    expect(loaded.report).toEqual(reduced.report);
    expect(loaded.report).toMatchObject({ converged: false, solver: "reduced-set", dualityGap: null });
    for (const call of [() => certify(loaded, X, y), () => loaded.explain(X, y), () => loaded.supportIndices])
      expectRefusal(call, "NOT_AVAILABLE", /reduced/);
    expectClose(fromLibsvmModel(toLibsvmModel(loaded)).decisionFunction(fresh), reduced.decisionFunction(fresh), 1e-4);
  });

  test("is the same for the same seed, and moving the vectors beats k-means", () => {
    expect(reduceModel(full, X, { ...QUICK, iterations: 400 }).dualCoef).toEqual(reduced.dualCoef);
    const [moved, still] = [200, 0].map((iterations) =>
      r2Score(full.decisionFunction(fresh), reduceModel(full, X, { vectors: 5, iterations }).decisionFunction(fresh)),
    );
    expect(1 - moved).toBeLessThan((1 - still) / 2);
  });
});

test("with very many small classes, the vectors are not moved unless that is asked for", () => {
  const centres = Array.from({ length: 120 }, (_, k) => [k % 12, Math.floor(k / 12)]);
  const labels = [...centres.keys(), ...centres.keys()];
  const rows = labels.map((label, k) => centres[label].map((value) => value + (k < 120 ? 0.1 : -0.1)));
  const { report } = reduceModel(new SVC({ gamma: 0.1 }).fit(rows, labels), rows, { vectors: 30 });
  expect(report.iterations).toBe(0);
  expect(report.agreement).toBeGreaterThan(0.9);
});

const table = (rows) => rows.map(([a, b]) => ({ a: 1000 * a, b, side: b > 0 ? "up" : "down" }));
const sparse = (rows) => new CsrMatrix(...csrParts(rows.map(([a, b]) => [0, Math.max(a, 0), Math.min(a, 0), 0, b])));
const far = (rows) => rows.map(([a, b]) => [1.7e9 + a, b]);
test.each([
  ["four classes", new SVC(), sectors],
  ["a polynomial", new SVC({ kernel: POLY }), y],
  ["a sum of kernels", new SVC({ kernel: { type: "sum", kernels: [RBF, LAPLACIAN] } }), y],
  ["one class", new OneClassSVM({ nu: 0.3 })],
  ["several labels", new MultiLabel(new SVC()), X.map(([a], k) => [y[k] && "y", a > 0 && "a"].filter(Boolean))],
  ["a table", new Pipeline([new TableEncoder(), new SVC()]), y, table],
  ["sparse rows", new SVC(), y, sparse],
  ["rows far from the origin", new SVC({ gamma: 0.5 }), y, far],
])("%s", (_name, estimator, labels, convert = (rows) => rows) => {
  const model = estimator.fit(convert(X), labels);
  const small = loadModel(JSON.stringify(reduceModel(model, convert(X), { ...QUICK, vectors: 16 })));
  expect(supportCount(small)).toBe(16);
  expect(agreement(model, small, convert(fresh))).toBeGreaterThan(0.95);
  if (model.kind === "one-class") expect(small.predict([[50, 50]])).toEqual([-1]);
});

test("a far outlier among the rows costs the others nothing", () => {
  expect(agreement(full, reduceModel(full, [...X, [1e9, 0]], QUICK), fresh)).toBeGreaterThan(0.97);
});

test("a threshold and a LIBSVM file's header carry over", () => {
  for (const model of [full.withThreshold(0.9), fromLibsvmModel(toLibsvmModel(full))]) {
    const small = loadModel(JSON.stringify(reduceModel(model, X, QUICK)));
    expect([small.threshold, small.libsvm]).toEqual([model.threshold, model.libsvm]);
    expect(agreement(model, small, fresh)).toBeGreaterThan(0.95);
  }
});

test("a regression reports R², and says that it lost its intervals", () => {
  const model = new SVR({ intervals: true }).fit(X, noisy);
  const small = reduceModel(model, X, QUICK);
  expect(r2Score(model.predict(fresh), small.predict(fresh))).toBeGreaterThan(0.98);
  expect(small.report.agreement).toBeCloseTo(r2Score(model.predict(X), small.predict(X)), 12);
  expect(small.report.warnings.map(({ code }) => code)).toEqual(["INTERVALS_DROPPED"]);
  expectRefusal(() => small.predictInterval(X), "NOT_AVAILABLE");
});

test("the linear kernel becomes its weights exactly", () => {
  const model = new SVC({ kernel: "linear" }).fit(far(X), sectors);
  const small = reduceModel(model, far(X), { vectors: 50 });
  expect(supportCount(small)).toBe(6);
  expectClose(small.pairwiseDecisions(far(fresh)), model.pairwiseDecisions(far(fresh)), 1e-6);
  expectRefusal(() => reduceModel(model, X, { vectors: 5 }), "INVALID_OPTION", /vectors: 6/);
});

test("too few vectors are warned of, and enough change nothing", () => {
  const poor = reduceModel(full, X.slice(0, 30), { ...QUICK, vectors: 1 });
  expect(poor.report.warnings).toMatchObject([{ code: "LOW_AGREEMENT" }]);
  expect(poor.report.heldOutAgreement).toBeUndefined();
  const same = reduceModel(full, X, { vectors: 1e6 });
  expect([same.dualCoef, same.report]).toEqual([full.dualCoef, { ...full.report, agreement: 1 }]);
  expect(reduceModel(poor, X, QUICK).report).toEqual(poor.report);
});

test("a rare class that is lost is named, though nearly all rows agree", () => {
  const labels = X.map((_, row) => (row % 40 === 0 ? "fraud" : "fine"));
  const model = new SVC({ C: 1e4, gamma: 100 }).fit(X, labels);
  const { report } = reduceModel(model, X, { vectors: 2, iterations: 20 });
  expect(report.agreement).toBeGreaterThan(0.95);
  expect(report.warnings).toMatchObject([{ message: expect.stringMatching(/"fraud" for [0-4] of the 10 rows/) }]);
});

test("the weights that a linear kernel becomes are not rounded where that would change the decisions", () => {
  for (const model of [
    new SVC({ kernel: "linear" }).fit(
      far(X),
      X.map(([a, b]) => a > b),
    ),
    new SVR({ kernel: "linear" }).fit(
      far(X),
      X.map(([a]) => a),
    ),
  ])
    expectRefusal(
      () => toBytes(reduceModel(model, far(X), { vectors: 1 }), { float32: true }),
      "NOT_AVAILABLE",
      /Rounding/,
    );
});

test.each([
  [() => reduceModel(full, X), "INVALID_OPTION", /options/],
  [() => reduceModel(full, X, {}), "INVALID_OPTION", /needs vectors/],
  [() => reduceModel(full, X, { vectors: 0 }), "INVALID_OPTION", /vectors/],
  [() => reduceModel(full, [], QUICK), "INVALID_DATA", /no rows/],
  [() => reduceModel(full, [[1, 2, 3]], QUICK), "SHAPE_MISMATCH", /3/],
  [() => reduceModel({}, X, QUICK), "INVALID_MODEL", /model/],
  [() => reduceModel(new LinearSVC().fit(X, y), X, QUICK), "NOT_AVAILABLE", /compact/],
  [() => reduceModel(new SVC({ kernel: dot }).fit([[0], [1]], [0, 1]), [[0]], QUICK), "NOT_AVAILABLE", /function/],
])("refusal %#", (call, code, pattern) => {
  expectRefusal(call, code, pattern);
});
