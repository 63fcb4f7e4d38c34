// The values that a search tries unless it is given others.

import { sum } from "@svm/linalg";
import type { Grid } from "../selection/grid.js";
import type { Problem } from "./plan.js";
import type { Subset } from "./subset.js";

/** 2 to the powers from `first` to `last`, in steps of 4×. */
function powers(first: number, last: number): number[] {
  return Array.from({ length: (last - first) / 2 + 1 }, (_, k) => 2 ** (first + 2 * k));
}

function standardDeviation(values: readonly number[]): number {
  const mean = sum(values) / values.length;
  return Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
}

/** Adds the default lists. They start with the simplest models, which therefore win a tie. */
export function completeGrid({ estimator, encoder }: Problem, fixed: object, given: Grid, { X, y }: Subset): Grid {
  const { name, options, kind } = estimator();
  const isOpen = (...names: string[]): boolean => !names.some((option) => option in given || option in fixed);
  const kernels = Array.from(given.kernel ?? ("kernel" in options ? [options.kernel] : []));
  const isNonlinear = kernels.some((kernel) => kernel !== "linear");
  const defaults: Record<string, number[]> = {};
  // C and ε are in the target's units, and their defaults suit a standard deviation of 1.
  const spread = (kind === "regressor" && !encoder?.options.scaleTarget && standardDeviation(y as number[])) || 1;
  const unit = 2 ** Math.round(Math.log2(spread));
  const unitOfC = "loss" in options && options.loss === "squaredEpsilonInsensitive" ? 1 : unit;
  if (("C" in options || name === "SGDClassifier") && isOpen("C", "lambda"))
    defaults.C = (isNonlinear ? powers(-3, kind === "regressor" ? 7 : 11) : powers(-9, 5)).map((C) => C * unitOfC);
  if ("epsilon" in options && unit !== 1 && isOpen("epsilon"))
    defaults.epsilon = [Number((0.1 * spread).toPrecision(1))];
  if ("nu" in options && !("C" in options) && isOpen("nu"))
    defaults.nu = kind === "one-class" ? [0.01, 0.02, 0.05, 0.1, 0.2, 0.3] : [0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02];
  if (isNonlinear && isOpen("gamma")) {
    // The list is centred on gamma "scale", whose value a fit of one step works out.
    const probe = {
      kernel: "rbf",
      maxIterations: 1,
      ...("probability" in options && { probability: false }),
      ...("intervals" in options && { intervals: false }),
      ...("nu" in options && { nu: 1e-6 }),
      ...("C" in options && { C: 1 }),
    };
    const { gamma } = estimator(probe).fit(X, y).kernel as { gamma: number };
    const middle = Math.round(Math.log2(gamma));
    defaults.gamma = kernels.includes("poly") ? powers(middle - 4, middle) : powers(middle - 6, middle + 4);
  }
  const { gamma, ...first }: Grid = { ...defaults, ...given };
  return gamma ? { ...first, gamma } : first;
}
