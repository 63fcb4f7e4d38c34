// The theorems, on random data.
import { toyData } from "@svm/data";
import { Random } from "@svm/linalg";
import { solveQP } from "@svm/qp";
import { expect, test } from "vitest";
import { expectClose, expectRefusal } from "../../../test-support/checks.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { randomClasses, randomRows } from "../../../test-support/samples.js";
import { certify, NuSVC, NuSVR, OneClassSVM, SVC, SVR } from "../src/index.js";

const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);
const sizes = { rows: between(6, 80), cols: between(1, 5) };
const soft = {
  ...sizes,
  C: anyOf(0.1, 1, 30),
  kernel: anyOf("linear", "rbf", "poly"),
  solver: anyOf("auto", "active-set"),
};

/** Rows on the two sides of a random hyperplane. */
function separable({ seed, rows, cols }) {
  const random = new Random(seed);
  const [normal] = randomRows(random, 1, cols);
  const X = randomRows(random, rows, cols).map((row) => row.map((value) => value + 3));
  const heights = X.map((row) => dot(row, normal));
  const sorted = heights.toSorted((a, b) => a - b);
  const cut = sorted[1 + random.integer(rows - 1)];
  return { X, y: heights.map((height) => (height >= cut ? 1 : -1)) };
}

function softFit(input) {
  const { X, y } = randomClasses(new Random(input.seed), input.rows, input.cols);
  const svc = new SVC({ C: input.C, kernel: input.kernel, solver: input.solver, gamma: 0.5, coef0: 1, tol: 1e-9 });
  return { X, y, signs: y.map((label) => 2 * label - 1), svc, model: svc.fit(X, y) };
}

test("the hard-margin primal, solved directly, is the dual by active set and by SMO", () => {
  forAll(sizes, 60, (input) => {
    const { X, y } = separable(input);
    const variables = [...Array(input.cols + 1).keys()];
    const primal = solveQP({
      P: variables.map((i) => variables.map((j) => +(i === j && i < input.cols))),
      q: variables.map(() => 0),
      G: X.map((row, i) => [...row, 1].map((value) => -y[i] * value)),
      h: X.map(() => -1),
    });
    expect(primal.status).toBe("optimal");
    for (const solver of ["smo", "active-set"]) {
      const model = new SVC({ C: Infinity, kernel: "linear", solver, tol: 1e-7 }).fit(X, y);
      expectClose([...model.weights, model.intercept], primal.x, 1e-5);
      expectClose(model.report.primalObjective, primal.objective, 1e-5);
    }
  });
});

test("both classes touch a hard margin, and no row is inside it", () => {
  forAll({ ...sizes, kernel: anyOf("linear", "rbf", "poly") }, 60, (input) => {
    const { X, y } = separable(input);
    const model = new SVC({ C: Infinity, kernel: input.kernel, coef0: 1, tol: 1e-6 }).fit(X, y);
    const distances = model.distance(X);
    expect(model.predict(X)).toEqual(y);
    for (const side of [-1, 1])
      expectClose(Math.min(...distances.filter((_, row) => y[row] === side)), model.margin, 1e-5);
    if (input.kernel === "linear") expectClose(model.margin, 1 / Math.hypot(...model.weights), 1e-6);
  });
});

test("inseparable data is refused with a point that lies in both hulls", () => {
  forAll({ ...sizes, solver: anyOf("auto", "smo", "active-set"), stretch: anyOf(1, 1e4) }, 60, (input) => {
    const { X, y } = separable(input);
    // The mean of one class, given to the other.
    const positives = X.filter((_, row) => y[row] > 0);
    X.push(X[0].map((_, column) => positives.reduce((sum, row) => sum + row[column], 0) / positives.length));
    y.push(-1);
    for (const row of X) row[0] *= input.stretch;
    const { rows, weights } = expectRefusal(
      () => new SVC({ C: Infinity, kernel: "linear", solver: input.solver }).fit(X, y),
      "NOT_SEPARABLE",
    );
    expect(rows.length).toBeLessThanOrEqual(input.cols + 2);
    expect(weights.every((weight) => weight > 0)).toBe(true);
    const meanOf = (side) =>
      [...X[0].keys(), input.cols].map((column) =>
        dot(
          weights,
          rows.map((row) => (y[row] === side ? [...X[row], 1][column] : 0)),
        ),
      );
    expectClose(meanOf(1), meanOf(-1), 1e-9);
    expectClose(meanOf(1).at(-1), 1, 1e-9);
  });
});

test("separable data is never called inseparable, however thin its margin", () => {
  const thin = (gap) => [
    [0, 0],
    [1, 0],
    [2, -1],
    [0, gap],
    [1, gap],
    [2, 1],
  ];
  const y = [0, 0, 0, 1, 1, 1];
  expectClose(new SVC({ C: Infinity, kernel: "linear" }).fit(thin(1e-6), y).margin, 5e-7, 1e-2);
  for (const kernel of ["linear", "rbf"])
    expectRefusal(() => new SVC({ C: Infinity, kernel }).fit(thin(1e-9), y), "MARGIN_TOO_THIN");
  expect(expectRefusal(() => new SVC({ C: Infinity }).fit(thin(0), y), "NOT_SEPARABLE").rows).toEqual([0, 3]);
});

const spirals = toyData("spirals", { size: 120, noise: 0.1, seed: 2 });

test("a proof is given for a polynomial of too low a degree, whatever γ and the scale, and for no other", () => {
  const { X, y } = spirals;
  const fit = (degree, gamma, rows = X) =>
    new SVC({ C: Infinity, kernel: "poly", degree, gamma, coef0: 1 }).fit(rows, y);
  expect(Array.from(fit(6, 0.32).predict(X))).toEqual(Array.from(y));
  for (const gamma of [0.003, 0.032]) expectRefusal(() => fit(6, gamma), "MARGIN_TOO_THIN");
  for (const [gamma, scale] of [
    [0.003, 1],
    [3, 1],
    [1, 1e-4],
    [1, 1e3],
  ]) {
    const scaled = X.map((row) => row.map((value) => scale * value));
    const { rows, weights } = expectRefusal(() => fit(3, gamma, scaled), "NOT_SEPARABLE");
    for (let i = 0; i <= 3; i++) {
      for (let j = 0; i + j <= 3; j++) {
        const monomial = rows.map((row) => (y[row] === y[0] ? 1 : -1) * X[row][0] ** i * X[row][1] ** j);
        expectClose(dot(weights, monomial), 0, 1e-12, Math.max(...monomial));
      }
    }
  }
});

test.each([
  ["linear", "linear"],
  ["a function", dot],
  ["a sum", { type: "sum", kernels: ["linear", { type: "poly", degree: 1, coef0: 2 }] }],
])("under %s, XOR and equal rows have their proofs, and a slanting gap of 1e-9 has none", (_name, kernel) => {
  const fit = (X) => () => new SVC({ C: Infinity, kernel }).fit(X, [0, 0, 1, 1]);
  const hulls = (third) => [[0, 0], [2, 2], third, [0, 2]];
  expectClose(expectRefusal(fit(hulls([2, 0])), "NOT_SEPARABLE").weights, [0.5, 0.5, 0.5, 0.5], 1e-12);
  expect(expectRefusal(fit(hulls([2, 2])), "NOT_SEPARABLE").rows).toEqual([1, 2]);
  expectRefusal(fit(hulls([1, 1 + 1e-9])), "MARGIN_TOO_THIN");
});

test("a column that is the sum of two others, but for rounding, does not spoil the proof", () => {
  for (const offset of [0, 30, 1e3, 1e6]) {
    for (const digits of [6, 9, 16]) {
      const X = spirals.X.map(([a, b]) => [a, b, a + b].map((value) => +(value + offset).toFixed(digits)));
      expectRefusal(() => new SVC({ C: Infinity, kernel: "linear" }).fit(X, spirals.y), "NOT_SEPARABLE");
    }
  }
});

test("Σαy = 0, complementary slackness holds, and slack is the hinge loss", () => {
  forAll(soft, 80, (input) => {
    const { X, y, signs, model } = softFit(input);
    const rows = model.explain(X, y);
    const margins = model.decisionFunction(X).map((f, row) => signs[row] * f);
    expectClose(
      dot(
        rows.map(({ alpha }) => alpha),
        signs,
      ),
      0,
      1e-10,
      input.C,
    );
    expectClose(
      rows.map(({ slack }) => slack),
      margins.map((margin) => Math.max(0, 1 - margin)),
      1e-12,
      1,
    );
    for (const [row, { alpha, slack, state }] of rows.entries()) {
      expect(state).toBe(alpha === 0 ? "inactive" : alpha === input.C ? "bounded" : "free");
      expectClose([alpha * (margins[row] - 1 + slack), (input.C - alpha) * slack], [0, 0], 1e-8, input.C);
    }
    const totalSlack = rows.reduce((sum, { slack }) => sum + slack, 0);
    expectClose(0.5 / model.margin ** 2 + input.C * totalSlack, model.report.dualObjective, 1e-6);
  });
});

test("dropping the rows that are not support vectors changes nothing", () => {
  let checked = 0;
  forAll(soft, 80, (input) => {
    const { X, y, svc, model } = softFit(input);
    if (!model.explain(X, y).some(({ state }) => state === "free")) return;
    const again = svc.fit(
      model.supportVectors,
      model.supportIndices.map((row) => y[row]),
    );
    expectClose(again.decisionFunction(X), model.decisionFunction(X), 1e-5);
    checked++;
  });
  expect(checked).toBeGreaterThan(40);
});

test("the polynomial kernel is the linear kernel on an explicit feature map", () => {
  forAll({ ...soft, kernel: anyOf("poly") }, 40, (input) => {
    const { X, y } = softFit(input);
    const lifted = X.map((row) => [1, ...row].flatMap((a) => [1, ...row].map((b) => a * b)));
    const options = { C: input.C, tol: 1e-9 };
    const implicit = new SVC({ ...options, kernel: "poly", degree: 2, gamma: 1, coef0: 1 }).fit(X, y);
    expectClose(
      new SVC({ ...options, kernel: "linear" }).fit(lifted, y).decisionFunction(lifted),
      implicit.decisionFunction(X),
      1e-5,
    );
  });
});

test("a weight of 2 is a repeated row, whether it is a row's or a class's", () => {
  forAll(soft, 40, (input) => {
    const { X, y, svc } = softFit(input);
    const rows = y.flatMap((label, row) => (label ? [row, row] : [row]));
    const expected = svc
      .fit(
        rows.map((row) => X[row]),
        rows.map((row) => y[row]),
      )
      .decisionFunction(X);
    expectClose(svc.fit(X, y, { sampleWeight: y.map((label) => 1 + label) }).decisionFunction(X), expected, 1e-5);
    for (const classWeight of [{ 1: 2 }, [[1, 2]]])
      expectClose(new SVC({ ...svc.options, classWeight }).fit(X, y).decisionFunction(X), expected, 1e-5);
  });
});

test("ν is at least the share of errors, and at most the share of support vectors", () => {
  forAll({ rows: between(60, 150), cols: between(2, 4), nu: anyOf(0.1, 0.25, 0.5) }, 30, ({ seed, rows, cols, nu }) => {
    const { X, y } = randomClasses(new Random(seed), rows, cols);
    const values = X.map((row, k) => row[0] + y[k]);
    const options = { nu, gamma: 2, tol: 1e-7 };
    const [classifier, regressor, region] = [
      new NuSVC(options).fit(X, y),
      new NuSVR(options).fit(X, values),
      new OneClassSVM({ nu }).fit(X),
    ];
    const errors = [
      classifier.explain(X, y).filter(({ slack }) => slack > 1e-6),
      regressor.predict(X).filter((f, row) => Math.abs(f - values[row]) > regressor.epsilon + 1e-6),
      region.predict(X).filter((side) => side < 0),
    ];
    for (const [k, model] of [classifier, regressor, region].entries()) {
      expect(errors[k].length).toBeLessThanOrEqual(nu * rows);
      expect(model.supportIndices.length).toBeGreaterThanOrEqual(nu * rows);
    }
  });
});

test("a ν model is its equivalent C model, and reports that problem", () => {
  const { X, y } = randomClasses(new Random(5), 90, 3);
  const options = { gamma: 0.5, tol: 1e-9 };
  const byNu = new NuSVC({ ...options, nu: 0.43 }).fit(X, y);
  const byC = new SVC({ ...options, C: Math.max(...byNu.dualCoef) }).fit(X, y);
  expectClose(byNu.decisionFunction(X), byC.decisionFunction(X), 1e-6);
  expectClose(byNu.report.primalObjective, byC.report.dualObjective, 1e-7);
  const tube = new NuSVR({ ...options, nu: 0.43 }).fit(X, y);
  const fixed = new SVR({ ...options, epsilon: tube.epsilon }).fit(X, y);
  expectClose(tube.predict(X), fixed.predict(X), 1e-6);
  expectClose(certify(tube, X, y).primalObjective, fixed.report.dualObjective, 1e-7);
});
