import { Random } from "@svm/linalg";
import { expect, test } from "vitest";
import { expectClose, expectRefusal, withoutWasm } from "../../../test-support/checks.js";
import { anyOf, between, forAll } from "../../../test-support/properties.js";
import { csrParts, randomClasses, randomRows } from "../../../test-support/samples.js";
import { shuffle } from "../src/backends/plain-order.js";
import {
  CsrMatrix,
  fitCoordinateDescent,
  fitPerceptron,
  fitSGD,
  hingeObjective,
  hingeSubgradient,
} from "../src/index.js";

const dot = (a, b) => a.reduce((sum, value, k) => sum + value * b[k], 0);

function signed(seed, rows, cols, density = 1) {
  const { X, y } = randomClasses(new Random(seed), rows, cols, 2, density);
  return { X, y: y.map((label) => 2 * label - 1) };
}

const LOSSES = {
  hinge: (f, t) => Math.max(0, 1 - t * f),
  squaredHinge: (f, t) => Math.max(0, 1 - t * f) ** 2,
  log: (f, t) => Math.log(1 + Math.exp(-t * f)),
  epsilonInsensitive: (f, t) => Math.max(0, Math.abs(f - t) - 0.1),
  squaredEpsilonInsensitive: (f, t) => Math.max(0, Math.abs(f - t) - 0.1) ** 2,
};
const objective = (X, y, loss, C, { weights, intercept }) =>
  dot(weights, weights) / 2 + C * X.reduce((sum, row, i) => sum + LOSSES[loss](dot(row, weights) + intercept, y[i]), 0);

test("the hinge objective is the textbook's, and its subgradient's plane lies below it", () => {
  forAll({}, 50, ({ seed }) => {
    const { X, y } = signed(seed, 30, 3);
    const [here, there] = randomRows(new Random(seed + 1), 2, 4).map(([intercept, ...weights]) => ({
      weights,
      intercept,
      C: 2,
    }));
    expectClose(hingeObjective(X, y, here), objective(X, y, "hinge", 2, here), 1e-12);
    const slope = hingeSubgradient(new CsrMatrix(...csrParts(X)), y, here);
    const rise =
      dot(slope.weights, there.weights) -
      dot(slope.weights, here.weights) +
      slope.intercept * (there.intercept - here.intercept);
    expect(hingeObjective(X, y, there)).toBeGreaterThanOrEqual(hingeObjective(X, y, here) + rise);
    const nudged = hingeObjective(X, y, { ...here, weights: here.weights.with(0, here.weights[0] + 1e-7) });
    expectClose((nudged - hingeObjective(X, y, here)) / 1e-7, slope.weights[0], 1e-4, 1);
  });
});

test("coordinate descent reports its true objective, and no nearby point is better, for every loss and intercept", () => {
  const options = {
    loss: anyOf("hinge", "squaredHinge", "epsilonInsensitive", "squaredEpsilonInsensitive"),
    C: anyOf(1e-3, 1, 10),
    fitIntercept: anyOf(true, true, false),
    penalizeIntercept: anyOf(true, false),
  };
  forAll({ ...options, rows: between(2, 60), density: anyOf(0.3, 1) }, 400, ({ seed, rows, density, ...given }) => {
    const { X, y } = signed(seed, rows, 3, density);
    const fit = fitCoordinateDescent(X, y, { ...given, tol: 1e-8 });
    const cost = (point) =>
      objective(X, y, given.loss, given.C, point) + (given.penalizeIntercept ? point.intercept ** 2 / 2 : 0);
    expect(fit.stopReason).toBe("converged");
    expectClose([fit.primalObjective, fit.dualObjective], [cost(fit), cost(fit)], 2e-8);
    if (given.fitIntercept && !given.penalizeIntercept)
      expectClose(
        fit.dualCoef.reduce((a, b) => a + b),
        0,
        1e-10,
        given.C,
      );
    for (const [shift, ...turn] of randomRows(new Random(seed), 20, 4)) {
      const near = {
        weights: fit.weights.map((value, j) => value + 0.01 * turn[j]),
        intercept: fit.intercept + 0.01 * shift * given.fitIntercept,
      };
      expect(cost(near)).toBeGreaterThanOrEqual(fit.dualObjective * (1 - 1e-12));
    }
  });
});

test.each([
  ["hinge", 1, "inverse"],
  ["hinge", 16, "inverse"],
  ["hinge", Infinity, "inverse"],
  ["hinge", 1, "inverseSqrt"],
  ["squaredHinge", 1, "inverse"],
  ["squaredHinge", Infinity, "inverse"],
  ["log", 1, "inverse"],
  ["log", Infinity, "constant"],
])(
  "SGD on the %s loss, in batches of %d, with the %s schedule, closes its gap around the optimum",
  (loss, batchSize, schedule) => {
    const { X, y } = signed(1, 300, 5, 0.6);
    const seen = [];
    const fit = fitSGD(X, y, { loss, batchSize, schedule, onProgress: (progress) => seen.push(progress) });
    expect(fit.stopReason).toBe("converged");
    expect(fitSGD(X, y, { loss, batchSize, schedule })).toEqual(fit);
    expect(seen.map(({ epoch }) => epoch)).toEqual(Array.from({ length: fit.epochs }, (_, k) => k + 1));
    expectClose(fit.primalObjective, objective(X, y, loss, 1, fit), 1e-10);
    const best =
      loss === "log" ? fitSGD(X, y, { loss, epochs: 2000 }) : fitCoordinateDescent(X, y, { loss, tol: 1e-9 });
    expect(Math.max(...seen.map(({ dualObjective }) => dualObjective))).toBeLessThanOrEqual(best.primalObjective);
    expectClose(fit.primalObjective, best.primalObjective, 0.02);
  },
);

test("on sparse rows, WebAssembly and plain code take the same steps", () => {
  const loss = anyOf("hinge", "squaredHinge", "epsilonInsensitive", "squaredEpsilonInsensitive");
  forAll({ loss, penalizeIntercept: anyOf(true, false), rows: between(5, 700) }, 40, ({ seed, rows, ...options }) => {
    const { X, y } = signed(seed, rows, 6, 0.5);
    const fit = () =>
      fitCoordinateDescent(new CsrMatrix(...csrParts(X)), y, {
        ...options,
        sampleWeight: y.map((_, row) => (row + 1) % 3),
      });
    expect(fit()).toEqual(withoutWasm(fit));
  });
});

test("an offset in a column changes only the intercept, in dense and sparse rows", () => {
  const { X, y } = signed(2, 80, 3);
  const far = X.map(([a, b, c]) => [a + 1.7e9, b, c]);
  const expected = fitCoordinateDescent(X, y, { tol: 1e-9 }).weights;
  for (const rows of [far, new CsrMatrix(...csrParts(far))])
    expectClose(fitCoordinateDescent(rows, y, { tol: 1e-9 }).weights, expected, 1e-3);
});

test("no scale of input makes SGD diverge", () => {
  forAll(
    {
      scale: anyOf(1e-30, 1e-6, 1e6, 1e30),
      loss: anyOf("hinge", "squaredHinge", "log"),
      batchSize: anyOf(1, 7, Infinity),
    },
    200,
    ({ seed, scale, ...options }) => {
      const { X, y } = signed(seed, 40, 2);
      const fit = fitSGD(
        X.map(([a, b]) => [scale * a, b]),
        y,
        { ...options, epochs: 30 },
      );
      expect(fit.primalObjective).toBeLessThan(3 * 40);
    },
  );
});

test("the perceptron parts separable classes, with a margin no wider than the SVM's", () => {
  forAll({ scale: anyOf(1e-4, 1, 1e4) }, 40, ({ seed, scale }) => {
    const plain = randomRows(new Random(seed), 60, 3).filter(([a, b]) => Math.abs(a + b) > 0.3);
    const y = plain.map(([a, b]) => Math.sign(a + b));
    const X = plain.map((row) => row.map((value) => scale * (value + 5)));
    const margin = ({ weights, intercept }) =>
      Math.min(...X.map((row, i) => y[i] * (dot(row, weights) + intercept))) / Math.hypot(...weights);
    const fit = fitPerceptron(X, y);
    expect([fit.stopReason, margin(fit) > 0]).toEqual(["converged", true]);
    expect(margin(fit)).toBeLessThan(margin(fitCoordinateDescent(X, y, { C: 1e3 / scale ** 2, tol: 1e-6 })));
  });
});

test("a shuffle in runs visits every row once", () => {
  const rows = Int32Array.from({ length: 9001 }, (_, k) => 2 * k);
  const order = new Int32Array(rows.length);
  shuffle(rows, 5, order);
  expect(order).not.toEqual(rows);
  expect(order.sort()).toEqual(rows);
});

test("bad input is refused", () => {
  expectRefusal(() => fitSGD([[1], [2]], [0, 1]), "INVALID_DATA", /index 0: expected 1 or -1/);
  expectRefusal(() => fitSGD([[1], [2]], [-1, 1], { C: 1, lambda: 1 }), "INVALID_OPTION", /one of them/);
  expectRefusal(() => fitCoordinateDescent([[1e200], [-1e200]], [-1, 1]), "NUMERIC_OVERFLOW", /Row 0/);
  expectRefusal(() => fitPerceptron([[1], [2]], [-1, 1], { epoch: 1 }), "UNKNOWN_OPTION", /"epochs"/);
});
