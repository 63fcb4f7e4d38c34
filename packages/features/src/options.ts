// What each transformer's options may be.

import { PARAMETER_RULES } from "@svm/kernels/internal";
import {
  checkOptions,
  either,
  LIST,
  type Matrix,
  numberRule,
  OBJECT,
  oneOf,
  type Rule,
  toSampleWeights,
  WHOLE,
} from "@svm/linalg";
import { type Rows, toTrainingMatrix } from "./input.js";
import type { TransformerFitOptions } from "./step.js";

/** The checked rows and weights of a fit on numbers. */
export function checkFitInput(X: Rows, options: TransformerFitOptions): [Matrix, Float64Array] {
  const { sampleWeight } = checkOptions("A transformer's fit", options, { sampleWeight: LIST });
  const rows = toTrainingMatrix(X);
  return [rows, toSampleWeights(sampleWeight, rows.rows)];
}

export const RANGE: Rule = {
  expected: "two finite numbers, the lower first",
  accepts: (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isFinite) && value[0] < value[1],
};

/** Time and memory grow with the square of the components, and Nystroem's fit with their cube. */
export const COMPONENTS: Rule = numberRule(
  "a whole number from 1 to 10000",
  (n) => Number.isInteger(n) && n >= 1 && n <= 10_000,
);

// Functions, so that a bundler can leave them out of an app that only predicts.
export const nystroemRules = (): Record<"kernel" | keyof typeof PARAMETER_RULES | "components" | "seed", Rule> => ({
  kernel: either(oneOf("rbf", "linear", "poly", "laplacian", "exponential"), OBJECT),
  ...PARAMETER_RULES,
  components: COMPONENTS,
  seed: WHOLE,
});

export const fourierRules = (): Omit<ReturnType<typeof nystroemRules>, "degree" | "coef0"> => ({
  kernel: oneOf("rbf", "laplacian", "exponential"),
  gamma: PARAMETER_RULES.gamma,
  components: COMPONENTS,
  seed: WHOLE,
});
