import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { BACKEND_NAMES, lacksNative } from "../../../test-support/backends.js";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import {
  CsrMatrix,
  certify,
  DenseMatrix,
  gridSearch,
  LinearSVC,
  LinearSVR,
  loadModel,
  Perceptron,
  SGDClassifier,
  SVC,
  SVR,
} from "../src/index.js";

const random = new Random(3);
const dot = (a, b) => a.reduce((total, value, j) => total + value * b[j], 0);
/** Correlated columns, one far from 0, one mostly 0, and a pair that adds up to 1. */
const X = Array.from({ length: 600 }, () => {
  const [shared, flag] = [random.normal(), random.integer(2)];
  const near = Array.from({ length: 4 }, () => shared + 0.2 * random.normal());
  return [...near, 5 + random.normal(), random.integer(10) === 0 ? 1 : 0, flag, 1 - flag, random.normal()];
});
const targets = X.map((row) => 2 * row[0] - row[1] + row[6] - 0.5 + 0.7 * random.normal());
const y = targets.map((target) => (target > 0 ? 1 : -1));
const withoutTimes = (model) =>
  JSON.stringify(model, (key, value) => (key === "seconds" || key === "backend" ? 0 : value));

describe("the L1 penalty", () => {
  const sampleWeight = y.map((_, row) => row % 3);

  test.each([
    [{}, 0],
    [{ penalizeIntercept: true }, 1],
    [{ fitIntercept: false }, Infinity],
  ])("with %j meets its optimality conditions, and its certificate says so", (options, interceptBound) => {
    const C = 0.02;
    const model = loadModel(
      JSON.stringify(new LinearSVC({ penalty: "l1", C, tol: 1e-9, ...options }).fit(X, y, { sampleWeight })),
    );
    const w = Array.from(model.weights);
    const misses = X.map((row, k) => Math.max(1 - y[k] * (dot(row, w) + model.intercept), 0));
    const beta = misses.map((miss, k) => 2 * C * sampleWeight[k] * y[k] * miss);
    for (const [j, weight] of w.entries()) {
      const pull = dot(
        beta,
        X.map((row) => row[j]),
      );
      if (weight === 0) expect(Math.abs(pull)).toBeLessThan(1 + 1e-6);
      else expect(pull).toBeCloseTo(Math.sign(weight), 5);
    }
    expect(
      Math.abs(
        dot(
          beta,
          y.map(() => 1),
        ),
      ),
    ).toBeLessThan(interceptBound + 1e-6);
    expect(w.filter(Boolean).length).toBeLessThan(7);

    const penalty = dot(w, w.map(Math.sign)) + (interceptBound === 1 ? Math.abs(model.intercept) : 0);
    const objective =
      penalty +
      C *
        dot(
          misses.map((miss) => miss * miss),
          sampleWeight,
        );
    const { primalObjective, dualObjective, kktViolation, infeasibility } = certify(model, X, y);
    expectClose([primalObjective, dualObjective, model.report.dualObjective], [objective, objective, objective], 1e-8);
    expect(Math.max(kktViolation, infeasibility)).toBeLessThan(1e-5);
    expect(model.toJSON().linear.penalty).toBe("l1");
  });

  test("the certificate of an unfinished fit brackets the optimum", () => {
    const optimum = new LinearSVC({ penalty: "l1", tol: 1e-9 }).fit(X, y).report.primalObjective;
    const model = new LinearSVC({ penalty: "l1", maxIterations: 2 }).fit(X, y);
    const { primalObjective, dualObjective, kktViolation, infeasibility } = certify(model, X, y);
    expect([model.report.converged, dualObjective < optimum, optimum < primalObjective]).toEqual([false, true, true]);
    expect([kktViolation > 0.1, infeasibility < 1e-9]).toEqual([true, true]);
  });

  test("a tiny C leaves the best constant, a search can vary C, and the plain hinge is refused", async () => {
    const model = new LinearSVC({ penalty: "l1", C: 1e-5 }).fit(X, y);
    expect(model.weights.filter(Boolean)).toHaveLength(0);
    expect(model.intercept).toBeCloseTo(
      dot(
        y,
        y.map(() => 1),
      ) / y.length,
      6,
    );
    expect((await gridSearch(new LinearSVC({ penalty: "l1" }), { C: [1e-5, 1] }, X, y)).best.options).toEqual({ C: 1 });
    expectRefusal(() => new LinearSVC({ penalty: "l1", loss: "hinge" }), "INVALID_OPTION", /squaredHinge/);
  });
});

describe("a large C converges", () => {
  test.each([
    [LinearSVR, SVR, targets],
    [LinearSVC, SVC, y],
  ])("to the linear kernel's optimum: %#", (Linear, Kernel, labels) => {
    const { report } = new Linear({ C: 100, tol: 1e-6 }).fit(X, labels);
    expect(report).toMatchObject({ converged: true, solver: "coordinate-descent+newton" });
    const exact = new Kernel({ kernel: "linear", C: 100, tol: 1e-7 }).fit(X, labels).report.dualObjective;
    expectClose([report.primalObjective, report.dualObjective], [exact, exact], 2e-6);
  });

  test.each([{}, { penalizeIntercept: true }, { fitIntercept: false }])("with a squared loss and %j", (options) => {
    for (const [estimator, labels] of [
      [new LinearSVC({ loss: "squaredHinge", C: 30, ...options }), y],
      [new LinearSVR({ loss: "squaredEpsilonInsensitive", C: 30, ...options }), targets],
    ]) {
      const model = estimator.fit(X, labels, { sampleWeight: y.map((_, row) => row % 3) });
      const { dualityGap, dualObjective, infeasibility } = certify(model, X, labels);
      expect([model.report.iterations < 200, dualityGap < 1e-3 * dualObjective, infeasibility < 1e-8]).toEqual([
        true,
        true,
        true,
      ]);
    }
  });
});

test.each([
  [LinearSVC, { C: 100 }],
  [SGDClassifier, { epochs: 5 }],
  [SGDClassifier, { epochs: 5, loss: "squaredHinge", schedule: "inverseSqrt" }],
  [SGDClassifier, { epochs: 5, loss: "log", schedule: "constant", lambda: 1 }],
])("each back end gives the plain loops' result, dense and sparse: %#", (Estimator, options) => {
  const indptr = [0, ...X.map((_, row) => 9 * (row + 1))];
  for (const rows of [
    X,
    new CsrMatrix(
      X.length,
      9,
      indptr,
      X.flatMap((row) => [...row.keys()]),
      X.flat(),
    ),
  ]) {
    const models = BACKEND_NAMES.map((backend) => new Estimator({ ...options, backend }).fit(rows, y));
    expect(models.map(({ report }) => report.backend)).toEqual(BACKEND_NAMES);
    const plain = models.pop();
    for (const fast of models) expectClose([fast.weights, fast.intercept], [plain.weights, plain.intercept], 1e-10);
  }
});

describe("many short rows", () => {
  const tall = Array.from({ length: 5 }, () =>
    X.map((row) => row.map((value) => value + 0.1 * random.normal())),
  ).flat();
  const [labels, amounts] = [y, targets].map((list) => tall.map((_, row) => list[row % X.length]));
  const sampleWeight = tall.map((_, row) => row % 4);
  /** A column in millions, a copy of it, a constant and a date. */
  const raw = tall.map((row) => [1e6 * row[0], 1e6 * row[0], 7, 1.7e9 + 1e4 * row[1], ...row.slice(2)]);

  test.each([
    [LinearSVC, {}, tall],
    [LinearSVC, { C: 1e3, tol: 1e-6 }, tall],
    [LinearSVC, { C: 1e-5 }, tall],
    [LinearSVC, { loss: "squaredHinge", fitIntercept: false }, tall],
    [LinearSVC, { penalizeIntercept: true }, tall],
    [LinearSVC, { C: 1e-3 }, raw],
    [LinearSVC, { C: 1e4, fitIntercept: false }, tall.map((row) => row.map((value) => 1e5 * value))],
    [LinearSVR, {}, tall],
    [LinearSVR, { loss: "squaredEpsilonInsensitive" }, tall],
  ])("go to Newton's method, whose answer is certified: %#", (Linear, options, rows) => {
    const own = Linear === LinearSVC ? labels : amounts;
    const model = new Linear({ ...options, backend: lacksNative ? "plain" : "native" }).fit(rows, own, {
      sampleWeight,
    });
    expect(model.report).toMatchObject({ converged: true, solver: "newton" });
    const { dualityGap, dualObjective, infeasibility } = certify(model, rows, own);
    expect(dualityGap).toBeLessThanOrEqual(1.001 * (options.tol ?? 1e-3) * dualObjective);
    expect(infeasibility).toBeLessThan(1e-9 * (options.C ?? 1) * rows.length);
  });

  test("that can be fitted with no loss, at a C too large for Newton's method, are left to descent", () => {
    const options = { C: 1e9, epsilon: 2e-9, backend: "plain" };
    const exact = tall.map((row) => 1e-9 * (3 * row[0] - row[8]));
    const { report } = new LinearSVR(options).fit(tall, exact);
    expect(report).toMatchObject({ converged: true, solver: expect.stringMatching(/^coordinate-descent/) });
    expect(report.iterations).toBeGreaterThan(100);
  });

  test("reach the linear kernel's optimum on each back end, and a warm start saves most of the work", () => {
    const exact = new SVC({ kernel: "linear", tol: 1e-6 }).fit(tall, labels).report.dualObjective;
    for (const backend of BACKEND_NAMES) {
      const warmStart = new LinearSVC({ tol: 1e-7, backend }).fit(tall, labels);
      expectClose(warmStart.report.primalObjective, exact, 1e-6);
      const [warm, cold] = [{ warmStart }, {}].map((start) => new LinearSVC({ backend }).fit(tall, labels, start));
      expect(warm.report.iterations).toBeLessThan(cold.report.iterations / 2);
    }
  });
});

describe.each(BACKEND_NAMES)("predictions on the %s back end", (backend) => {
  const rows = X.map((row) => [...row, 0]);
  const models = [y, targets.map((target) => Math.sign(Math.round(target)))].map((labels) =>
    new LinearSVC({ backend }).fit(rows, labels),
  );
  const sparse = (indices, values) => new CsrMatrix(2, 12, [0, 1, 3], indices, values);

  test("are w·x + b, for dense and sparse rows", () => {
    const [, model] = models;
    const expected = rows.map((row) => model.machines.map(({ weights, intercept }) => dot(row, weights) + intercept));
    expectClose(model.classScores(new DenseMatrix(rows.length, 10, rows.flat())), expected, 1e-13);
    expect(model.predict(rows)).toEqual(expected.map((scores) => model.classes[scores.indexOf(Math.max(...scores))]));
    const wider = model.classScores(sparse([11, 2, 10], [5, 1, 5]));
    expectClose(wider, model.classScores([Array(10).fill(0), [0, 0, 1, ...Array(7).fill(0)]]), 1e-13);
  });

  test("name a bad value, even where its weight is 0, and indices that were changed", () => {
    for (const model of models) {
      const dense = new DenseMatrix(2, 10, new Float64Array(20).fill(Infinity, 19));
      expectRefusal(() => model.predict(dense), "INVALID_DATA", /row 1, column 9/);
      const unseen = sparse([0, 1, 11], Float64Array.of(1, 1, NaN));
      expectRefusal(() => model.predict(unseen), "INVALID_DATA", /row 1, column 11/);
      for (const [column, message] of [
        [1, /twice/],
        [12, /outside/],
        [-1, /outside/],
      ]) {
        const changed = sparse([0, 1, 2], [1, 1, 1]);
        changed.indices[2] = column;
        expectRefusal(() => model.predict(changed), "INVALID_DATA", message);
      }
      expectRefusal(
        () => model.predict([Array(10).fill(1.7e308)].map((row) => row.map((value, j) => (j === 1 ? -value : value)))),
        "NUMERIC_OVERFLOW",
        /row 0/,
      );
    }
  });
});

describe("many classes", () => {
  const labels = Array.from({ length: 4000 }, (_, row) => row % 40);
  const centres = Array.from({ length: 40 }, () => Array.from({ length: 40 }, () => random.normal()));
  const rows = labels.map((label) => centres[label].map((centre) => centre + random.normal()));

  test.each([
    [LinearSVC, { C: 0.1, probability: true }],
    [LinearSVC, { C: 0.1, penalty: "l1" }],
    [SGDClassifier, { epochs: 10 }],
    [Perceptron, { epochs: 20 }],
  ])("give the same bits on any number of threads: %#", (Estimator, options) => {
    const fractions = [];
    const onProgress = ({ fraction }) => fractions.push(fraction);
    const shared = new Estimator({ ...options, threads: 3 }).fit(rows, labels, { onProgress });
    expect(withoutTimes(shared)).toBe(withoutTimes(new Estimator({ ...options, threads: 1 }).fit(rows, labels)));
    expect(fractions.at(-1)).toBe(1);
  });

  test("are shared with a worker, which reports no epochs", () => {
    let own = 0;
    const onProgress = ({ epoch }) => (own += epoch === 1 ? 1 : 0);
    new SGDClassifier({ epochs: 40, threads: 2 }).fit(rows, labels, { onProgress });
    expect(own).toBeLessThan(40);
  });
});
