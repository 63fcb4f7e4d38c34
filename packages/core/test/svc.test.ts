import { spawnSync } from "node:child_process";
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { randomClasses } from "../../../test-support/samples.js";
import { CsrMatrix, certify, loadModel, SVC } from "../src/index.js";

const { X, y } = randomClasses(new Random(1), 120, 3);
const three = randomClasses(new Random(2), 120, 3, 3);
const large = randomClasses(new Random(3), 4500, 3);

test.each([
  [
    [10, 9],
    [9, 10],
  ],
  [
    [true, false],
    [false, true],
  ],
  [
    ["😀", "～"],
    ["～", "😀"],
  ],
  [
    ["b", "__proto__"],
    ["__proto__", "b"],
  ],
])("the labels %j are sorted and come back as given", (labels, sorted) => {
  const model = loadModel(JSON.stringify(new SVC().fit([[0], [1]], labels)));
  expect(model.classes).toEqual(sorted);
  expect(model.predict([[0], [1]])).toEqual(labels);
  expect(model.decisionFunction([[0]])[0] > 0).toBe(labels[0] === sorted[1]);
});

test("with more classes, each pair is a model of its own", () => {
  const model = new SVC({ gamma: 0.5, tol: 1e-9 }).fit(three.X, three.y);
  const rows = [...three.y.keys()].filter((row) => three.y[row] !== 1);
  const alone = new SVC({ gamma: 0.5, tol: 1e-9 }).fit(
    rows.map((row) => three.X[row]),
    rows.map((row) => three.y[row]),
  );
  const machine = model.machines[1];
  expect(machine.classes).toEqual([0, 2]);
  expect(machine.supportIndices).toEqual(alone.supportIndices.map((k) => rows[k]));
  expectClose(machine.decisionFunction(X), alone.decisionFunction(X), 1e-7);
  expectClose(
    machine.decisionFunction(X),
    model.pairwiseDecisions(X).map((row) => row[1]),
    1e-12,
  );
  expect(certify(machine, three.X, three.y).kktViolation).toBeLessThan(1e-8);
  expect(model.classScores(X).map((votes) => votes.indexOf(Math.max(...votes)))).toEqual(model.predict(X));
  for (const call of [() => model.intercept, () => model.dualCoef, () => model.decisionFunction(X)])
    expectRefusal(call, "NOT_AVAILABLE", /machines/);
});

test("a model cannot be changed through its input or what it hands out", () => {
  const rows = structuredClone(X);
  const model = new SVC().fit(rows, y);
  const saved = JSON.stringify(model);
  rows[model.supportIndices[0]].fill(0);
  model.dualCoef.fill(0);
  model.supportVectors.data.fill(0);
  model.toJSON().report.warnings.push(1);
  expect(() => model.classes.reverse()).toThrow(TypeError);
  expect(JSON.stringify(model)).toBe(saved);
});

test("a billion hashed columns stay sparse", () => {
  const hashed = new CsrMatrix(4, 1e9, [0, 1, 3, 4, 5], [0, 0, 999999999, 7, 7], [1, 2, 1, 1, 2]);
  for (const kernel of ["rbf", "linear"]) {
    expect(
      loadModel(JSON.stringify(new SVC({ kernel, gamma: 0.5 }).fit(hashed, [1, 1, 0, 0]))).predict(hashed),
    ).toEqual([1, 1, 0, 0]);
  }
});

test("limits end a fit with a warning and true figures", () => {
  for (const [stopReason, limit] of [
    ["maxIterations", 300],
    ["timeLimit", 1e-9],
  ]) {
    const model = new SVC({ [stopReason]: limit, precision: "f64" }).fit(large.X, large.y);
    expect(model.report).toMatchObject({ converged: false, stopReason, warnings: [{ code: "NOT_CONVERGED" }] });
    expectClose(certify(model, large.X, large.y).dualityGap, model.report.dualityGap, 1e-9);
  }
});

test("float32 is kept only where it is good enough, and forcing it warns", () => {
  const precisionOf = (options) => new SVC(options).fit(large.X, large.y).toJSON().precision;
  expect([precisionOf({}), precisionOf({ tol: 1e-7 })]).toEqual(["f32", "f64"]);
  const forced = new SVC({ precision: "f32", tol: 1e-9 }).fit(X, y);
  expect(forced.report).toMatchObject({ converged: false, warnings: [{ code: "PRECISION_LOSS" }] });
});

test("a warm start saves steps and keeps the answer", () => {
  const svc = new SVC({ C: 1.1, tol: 1e-6 });
  const [cold, warm] = [undefined, new SVC({ tol: 1e-6 }).fit(X, y)].map((warmStart) => svc.fit(X, y, { warmStart }));
  expectClose(warm.decisionFunction(X), cold.decisionFunction(X), 1e-4);
  expect(svc.fit(X, y, { warmStart: cold }).report.iterations).toBe(0);
  expectRefusal(() => svc.fit(three.X, three.y, { warmStart: cold }), "INVALID_OPTION", /other classes/);
});

test.each([2, 4])("progress rises to 1, and an exception from it leaves the threads usable (%i classes)", (classes) => {
  const data = randomClasses(new Random(4), 4500, 3, classes);
  const svc = new SVC({ threads: 2 });
  const stop = ({ fraction }) => {
    if (fraction > 0.3) throw new Error("enough");
  };
  expect(() => svc.fit(data.X, data.y, { onProgress: stop })).toThrow("enough");
  const fractions = [];
  expect(svc.fit(data.X, data.y, { onProgress: ({ fraction }) => fractions.push(fraction) }).report.converged).toBe(
    true,
  );
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
});

test("a certificate exposes a model that was tampered with, and needs the training data", () => {
  const saved = new SVC().fit(X, y).toJSON();
  saved.machines[0].intercept += 0.3;
  const model = loadModel(saved);
  expect(certify(model, X, y).kktViolation).toBeGreaterThan(0.29);
  expect(certify(model, X, y).dualityGap).toBeGreaterThan(0.5);
  expectRefusal(() => certify(model, X.slice(1), y.slice(1)), "SHAPE_MISMATCH", /119 rows/);
  expectRefusal(() => certify(model, X.toReversed(), y), "INVALID_DATA", /not the support vector/);
});

test.each([
  [() => new SVC({ gama: 1 }), "UNKNOWN_OPTION", /"gamma"/],
  [() => new SVC({ C: "1" }), "INVALID_OPTION", /C must be.*"1"/],
  [() => new SVC({ kernel: "gauss" }), "INVALID_OPTION", /"rbf".*"gauss"/],
  [() => new SVC(null), "INVALID_OPTION", /null/],
  [() => new SVC().fit(X, y, { progress: 1 }), "UNKNOWN_OPTION", /onProgress/],
  [() => new SVC().fit([], []), "INVALID_DATA", /no rows/],
  [() => new SVC().fit(X), "INVALID_DATA", /y must be an array/],
  [() => new SVC().fit(X, y.slice(1)), "SHAPE_MISMATCH", /120 rows but y has 119/],
  [() => new SVC().fit(X, y.with(7, null)), "INVALID_DATA", /row 7.*null/],
  [() => new SVC().fit(X, y.with(7, "1")), "INVALID_DATA", /row 7.*one type/],
  [
    () =>
      new SVC().fit(
        X,
        y.map(() => "a"),
      ),
    "TOO_FEW_CLASSES",
    /got 1/,
  ],
  [() => new SVC().fit(large.X, [...large.y.keys()]), "TOO_LARGE", /regression/],
  [() => new SVC({ kernel: "poly", gamma: 1e200 }).fit(X, y), "NUMERIC_OVERFLOW", /Scale/],
  [() => new SVC().fit(X, y).score(X, y.map(String)), "INVALID_DATA", /strings/],
])("bad input is refused: %#", (call, code, pattern) => {
  expectRefusal(call, code, pattern);
});

test("a large fit in WebAssembly starts a worker, a small one doesn't, and the process exits by itself", () => {
  const program = `
    import { SVC } from ${JSON.stringify(new URL("../dist/index.js", import.meta.url).href)};
    let workers = 0;
    process.on("worker", () => workers++);
    for (const rows of [200, 5000]) {
      const X = Array.from({ length: rows }, (_, k) => [Math.sin(k), Math.cos(3 * k)]);
      new SVC({ threads: 2, backend: "wasm" }).fit(X, X.map(([a, b]) => a > b));
      await new Promise(setImmediate);
      console.log(workers);
    }`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--input-type=module", "-e", program], {
    encoding: "utf8",
    timeout: 60_000,
  });
  expect({ status, stdout, stderr }).toEqual({ status: 0, stdout: "0\n1\n", stderr: "" });
});
