// A margin or a dual objective that rounding has swallowed is not given as if it were known.
import { toyData } from "@svm/data";
import { expect, test } from "vitest";
import { LinearSVC, SVC } from "../src/index.js";

const { X, y } = toyData("spirals", { size: 120, noise: 0.1, seed: 2 });

test.each([
  { C: 1e-200, gamma: 1 },
  { C: 1e-18, gamma: 1 },
  { C: 1e6, gamma: 30, degree: 3 },
  { C: 1e14, gamma: 0.032, maxIterations: 20_000 },
])("the margin is finite with %o", (options) => {
  const model = new SVC({ kernel: "poly", degree: 1, coef0: 1, ...options }).fit(X, y);
  expect(model.margin).toBeLessThan(Infinity);
  expect(model.distance(X).every(Number.isFinite)).toBe(true);
});

test("a linear model's margin is finite where ‖w‖² underflows", () => {
  expect(new LinearSVC({ C: 1e-200 }).fit(X, y).margin).toBeLessThan(Infinity);
});

test("a fit that float64 cannot finish claims no dual objective above the optimum", () => {
  const C = 1e6;
  const huge = X.map((row) => row.map((value) => 1e6 * value));
  const { report } = new SVC({ kernel: "linear", C, maxIterations: 20_000 }).fit(huge, y);
  expect(report.converged).toBe(false);
  // With w = 0 and b = 0 each row pays C, so the optimum is no more than that.
  expect(report.dualObjective ?? 0).toBeLessThanOrEqual(C * y.length);
});
