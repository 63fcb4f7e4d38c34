// Every route to a model gives the same model.
import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, withoutWasm } from "../../../test-support/checks.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { csrParts, randomClasses, textbookKernel } from "../../../test-support/samples.js";
import { CsrMatrix, certify, loadModel, SVC } from "../src/index.js";
import { loadModel as loadAlone } from "../src/predict.js";

const problems = {
  rows: between(5, 130),
  cols: between(1, 9),
  classes: between(2, 4),
  density: anyOf(0.3, 1),
  kernel: anyOf("linear", "poly", "rbf", "laplacian", "exponential"),
};
const dataOf = ({ seed, rows, cols, classes, density }) =>
  randomClasses(new Random(seed), rows, cols, classes, density);
const timeless = (model) => JSON.stringify(model, (key, value) => (key === "seconds" ? 0 : value));

test("dense and sparse input give the same bits", () => {
  forAll(problems, 60, (problem) => {
    const { X, y } = dataOf(problem);
    const sparse = new CsrMatrix(...csrParts(X));
    const svc = new SVC({ kernel: problem.kernel });
    expect(svc.fit(sparse, y).pairwiseDecisions(X)).toEqual(svc.fit(X, y).pairwiseDecisions(sparse));
  });
});

test("SIMD and plain code agree, with cached or fused kernel values", () => {
  forAll({ ...problems, memoryMb: anyOf(0.001, 200) }, 60, (problem) => {
    const { X, y } = dataOf(problem);
    const decide = () =>
      new SVC({ kernel: problem.kernel, memoryMb: problem.memoryMb, tol: 1e-10 }).fit(X, y).pairwiseDecisions(X);
    expectClose(decide(), withoutWasm(decide), 1e-7, 1);
  });
});

test("a reloaded model gives the same bits, through either entry, one row at a time too", () => {
  forAll({ ...problems, precision: anyOf("f32", "f64"), sparse: anyOf(true, false) }, 60, (problem) => {
    const { X, y } = dataOf(problem);
    const model = new SVC({ kernel: problem.kernel, precision: problem.precision }).fit(
      problem.sparse ? new CsrMatrix(...csrParts(X)) : X,
      y,
    );
    const text = JSON.stringify(model);
    const probes = [...X.slice(0, 40), X[0].map(() => 1e3)];
    expect(loadModel(text).pairwiseDecisions(probes)).toEqual(model.pairwiseDecisions(probes));
    const alone = loadAlone(JSON.parse(text));
    expect(probes.map((row) => alone.pairwiseDecisions([row])[0])).toEqual(model.pairwiseDecisions(probes));
    expect(JSON.stringify(loadModel(text))).toBe(text);
  });
});

test.each([
  ["rows of a fused product", { cols: 7, classes: 2, rows: between(4100, 5000) }],
  ["rows of cached columns", { cols: 61, classes: 2, rows: between(2100, 2500) }],
  ["whole pairs of classes", { cols: 53, classes: 5, rows: between(2300, 2700) }],
])("one thread, two and three give the same bits when they share %s", (_, { cols, classes, rows }) => {
  forAll({ rows, precision: anyOf("auto", "f64") }, 3, ({ seed, rows, precision }) => {
    const { X, y } = randomClasses(new Random(seed), rows, cols, classes);
    const [one, ...more] = [1, 2, 3].map((threads) => new SVC({ threads, precision, memoryMb: 20 }).fit(X, y));
    const probes = [...X, ...X, ...X];
    for (const model of more) {
      expect(timeless(model) === timeless(one)).toBe(true);
      expectClose(model.pairwiseDecisions(probes), one.pairwiseDecisions(probes), 0);
    }
  });
});

test("a decision is the textbook sum over the support vectors, and the certificate confirms the report", () => {
  forAll({ ...problems, classes: anyOf(2) }, 60, (problem) => {
    const { X, y } = dataOf(problem);
    const model = new SVC({ kernel: problem.kernel, C: 3 }).fit(X, y);
    const sum = (x) =>
      model.supportIndices.reduce(
        (f, row, k) => f + model.dualCoef[k] * textbookKernel(model.kernel, X[row], x),
        model.intercept,
      );
    expectClose(model.decisionFunction(X), X.map(sum), 1e-9, 1);
    const certificate = certify(model, X, y);
    expect(certificate.kktViolation).toBeLessThanOrEqual(1e-3);
    expect(certificate.infeasibility).toBeLessThan(1e-12);
    for (const figure of ["primalObjective", "dualObjective", "dualityGap"])
      expectClose(certificate[figure], model.report[figure], 1e-8, 1);
  });
});
