// What every estimator must do alike.
import { Random } from "@svm/linalg";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { csrParts, randomClasses, randomRows, textbookKernel } from "../../../test-support/samples.js";
import {
  CsrMatrix,
  certify,
  DenseMatrix,
  LinearSVC,
  LinearSVR,
  loadModel,
  NuSVC,
  NuSVR,
  OneClassSVM,
  Perceptron,
  Pipeline,
  SGDClassifier,
  StandardScaler,
  SVC,
  SVR,
} from "../src/index.js";

const random = new Random(1);
const { X, y: labels } = randomClasses(random, 70, 4, 3, 0.8);
const values = X.map(([a, b]) => Math.sin(a) + b + 0.3 * random.normal());
const probes = randomRows(random, 20, 4, 0.8);

const SUBJECTS = [
  { name: "SVC", make: (options) => new SVC(options), y: labels },
  { name: "hard-margin SVC", make: (options) => new SVC({ C: Infinity, ...options }), y: labels },
  { name: "balanced SVC", make: (options) => new SVC({ classWeight: "balanced", ...options }), y: labels.map(String) },
  { name: "NuSVC", make: (options) => new NuSVC({ nu: 0.47, ...options }), y: labels },
  { name: "SVR", make: (options) => new SVR(options), y: values },
  { name: "NuSVR", make: (options) => new NuSVR({ nu: 0.47, ...options }), y: values },
  { name: "OneClassSVM", make: (options) => new OneClassSVM({ nu: 0.31, ...options }), y: undefined },
  { name: "Pipeline", make: (options) => new Pipeline([new StandardScaler(), new SVR(options)]), y: values },
  { name: "LinearSVC", make: (options) => new LinearSVC(options), y: labels, family: "dual" },
  { name: "LinearSVR", make: (options) => new LinearSVR(options), y: values, family: "dual" },
  { name: "SGDClassifier", make: (options) => new SGDClassifier(options), y: labels, family: "primal" },
  { name: "Perceptron", make: (options) => new Perceptron(options), y: labels, family: "primal" },
];

/** A model's real-valued output. */
const outputs = (model, rows = probes) =>
  model.machines?.map((machine) => machine.decisionFunction(rows)) ??
  (model.decisionFunction ?? model.predict).call(model, rows);
const timeless = (model) => JSON.stringify(model, (key, value) => (key === "seconds" ? 0 : value));

describe.each(SUBJECTS)("$name", ({ name, make, y, family = "kernel" }) => {
  const exact = (options) => make({ tol: 1e-9, ...options });

  test("refuses bad input, saying where", () => {
    expectRefusal(() => make({ sead: 1 }), "UNKNOWN_OPTION", /"seed"/);
    expectRefusal(() => make({ timeLimit: 0 }), "INVALID_OPTION", /timeLimit/);
    expectRefusal(() => make().fit(X.with(3, [0, Number.NaN, 0, 0]), y), "INVALID_DATA", /row 3, column 1/);
    expectRefusal(() => make().fit(X.with(3, [0]), y), "SHAPE_MISMATCH", /row 3/);
    expectRefusal(() => make().fit([], []), "INVALID_DATA", /no rows/);
    expectRefusal(() => make().fit(X, y, { sampleWeight: [1] }), "SHAPE_MISMATCH", /sampleWeight/);
    expectRefusal(() => make().fit(X, y, { sampleWeight: X.map(() => 0) }), "INVALID_DATA", /sampleWeight/);
    expectRefusal(() => make().fit(X, y, { sampleWeights: [] }), "UNKNOWN_OPTION", /"sampleWeight"/);
    expectRefusal(
      () =>
        make()
          .fit(X, y)
          .predict([[1]]),
      "SHAPE_MISMATCH",
      /1 feature/,
    );
    expectRefusal(
      () =>
        make()
          .fit(X, y)
          .predict([[0, 0, null, 0]]),
      "INVALID_DATA",
      /column 2/,
    );
    if (!y) return;
    expectRefusal(() => make().fit(X, y.slice(1)), "SHAPE_MISMATCH", /70 rows but y has 69/);
    expectRefusal(() => make().fit(X, y.with(5, Number.NaN)), "INVALID_DATA", /y, (row|index) 5/);
  });

  test("leaves its inputs unchanged, and gives the same model every time", () => {
    const inputs = {
      X: new DenseMatrix(70, 4, X.flat()),
      y: y?.slice(),
      sampleWeight: Float64Array.from(X, (_, k) => 1 + (k % 2)),
    };
    const before = JSON.stringify(inputs);
    const estimator = make();
    const [first, second] = [0, 1].map(() => estimator.fit(inputs.X, inputs.y, { sampleWeight: inputs.sampleWeight }));
    first.predict(inputs.X);
    expect(JSON.stringify(inputs)).toBe(before);
    expect(timeless(second)).toBe(timeless(first));
    expect([estimator, first].every(Object.isFrozen)).toBe(true);
    expect(first.predict([])).toEqual([]);
  });

  test("dense and sparse input agree", () => {
    const [rows, sparseProbes] = [X, probes].map((dense) => new CsrMatrix(...csrParts(dense)));
    // The linear solvers add up a dense row and a sparse one in different orders.
    expectClose(outputs(make().fit(rows, y), sparseProbes), outputs(make().fit(X, y)), family === "kernel" ? 0 : 1e-9);
  });

  test("a row of weight 0 has no say", () => {
    const sampleWeight = X.map((_, k) => +(k !== 5));
    const [plain, spoilt] = [y, y?.with(5, y[0] === y[5] ? y[1] : y[0])].map((targets) =>
      make().fit(X, targets, { sampleWeight }),
    );
    expectClose(outputs(spoilt), outputs(plain), 1e-9);
  });

  if (family !== "primal")
    test("a weight of 2 is a repeated row, and 0 a dropped one", () => {
      const sampleWeight = X.map((_, k) => [1, 2, 0, 1][k % 4]);
      const rows = sampleWeight.flatMap((weight, k) => Array(weight).fill(k));
      const weighted = exact().fit(X, y, { sampleWeight });
      const repeated = exact().fit(
        rows.map((k) => X[k]),
        y && rows.map((k) => y[k]),
      );
      // A relative gap of tol leaves w uncertain by its square root.
      expectClose(outputs(weighted), outputs(repeated), family === "kernel" ? 1e-6 : 1e-3);
      expectClose(certify(weighted, X, y).dualObjective, repeated.report.dualObjective, 1e-8);
    });

  test("saves and loads whole", () => {
    const model = make().fit(X, y, { sampleWeight: X.map((_, k) => 1 + (k % 3)) });
    const again = loadModel(JSON.stringify(model));
    expect(outputs(again)).toEqual(outputs(model));
    expect(JSON.stringify(again)).toBe(JSON.stringify(model));
    if (family !== "primal") expect(certify(again, X, y)).toEqual(certify(model, X, y));
  });

  if (family === "kernel")
    test("SMO, the active set and a warm start reach one optimum, which certifies", () => {
      const smo = exact({ solver: "smo" }).fit(X, y);
      const activeSet = exact({ solver: "active-set" }).fit(X, y);
      const warm = exact().fit(X, y, { warmStart: make({ gamma: 0.7 }).fit(X, y) });
      expect([smo.report.solver, activeSet.report.solver]).toEqual(["smo", "active-set"]);
      for (const model of [smo, activeSet, warm]) {
        expectClose(outputs(model), outputs(smo), 1e-6);
        const { kktViolation, infeasibility, primalObjective, dualObjective } = certify(model, X, y);
        expect(Math.max(kktViolation, infeasibility)).toBeLessThan(1.1e-9);
        expectClose(
          [primalObjective, dualObjective],
          [model.report.primalObjective, model.report.primalObjective],
          1e-7,
        );
      }
    });

  test.each([
    { maxIterations: 2 },
    { timeLimit: 1e-9 },
    ...(family === "kernel" ? [{ maxIterations: 2, solver: "active-set" }] : []),
  ])("at %j it returns a finite model and advice", (limit) => {
    const model = loadModel(JSON.stringify(make(limit).fit(X, y)));
    expect(model.report).toMatchObject({
      converged: false,
      stopReason: Object.keys(limit)[0],
      warnings: [{ code: "NOT_CONVERGED" }],
    });
    expect([...outputs(model)].flatMap((value) => (value.length ? [...value] : value)).every(Number.isFinite)).toBe(
      true,
    );
  });

  if (family !== "kernel") return;
  test("the active set refuses a large problem at once", () => {
    const many = Array.from({ length: 100 }, () => X).flat();
    expectRefusal(
      () => make({ solver: "active-set" }).fit(many, y && many.map((_, k) => y[k % 70])),
      "TOO_LARGE",
      /at most 4000 rows/,
    );
  });

  if (name === "Pipeline") return;
  test("a kernel as data, as a function and precomputed gives one model", () => {
    const rbf = { type: "rbf", gamma: 0.4 };
    const kernel = (a, b) => 2 * textbookKernel(rbf, a, b) + 0.1 * textbookKernel({ type: "linear" }, a, b);
    const table = (rows) => rows.map((a) => X.map((b) => kernel(a, b)));
    const reloaded = (options, rows, load) => loadModel(JSON.stringify(exact(options).fit(rows, y)), load);
    const expected = outputs(
      reloaded({ kernel: { type: "sum", kernels: ["rbf", "linear"], weights: [2, 0.1] }, gamma: 0.4 }, X),
    );
    expectClose(outputs(reloaded({ kernel, memoryMb: 0.005 }, X, { kernel })), expected, 1e-6);
    expectClose(outputs(reloaded({ kernel: "precomputed" }, table(X)), table(probes)), expected, 1e-6);
  });
});
