import type { Transformer } from "@svm/features";
import { describe, SvmError } from "@svm/linalg";
import { NuSVC, SVC } from "./classifiers.js";
import type { Estimator } from "./estimator.js";
import { LinearSVC, LinearSVR } from "./linear.js";
import { OneClassSVM } from "./one-class.js";
import { Perceptron } from "./perceptron.js";
import { Pipeline } from "./pipeline.js";
import type { Recipe, RecipePart } from "./recipe.js";
import { NuSVR, SVR } from "./regressors.js";
import { SGDClassifier } from "./sgd.js";
import { TRANSFORMERS } from "./transformers.js";

/** The name of an estimator's class. */
export type EstimatorName =
  "SVC" | "NuSVC" | "SVR" | "NuSVR" | "OneClassSVM" | "LinearSVC" | "LinearSVR" | "SGDClassifier" | "Perceptron";

export const ESTIMATORS: Readonly<Record<EstimatorName, new (options: object) => Estimator>> = {
  SVC,
  NuSVC,
  SVR,
  NuSVR,
  OneClassSVM,
  LinearSVC,
  LinearSVR,
  SGDClassifier,
  Perceptron,
};

function construct<Made>(
  types: Readonly<Record<string, new (options: never) => Made>>,
  { name, options }: RecipePart,
): Made {
  if (Object.hasOwn(types, name)) return new types[name](options as never);
  throw new SvmError("INVALID_OPTION", `Expected one of ${Object.keys(types).join(", ")}, got ${describe(name)}.`);
}

/** The constructors check every option, so a recipe need not be trusted. */
export function buildParts(recipe: Recipe): { transformers: Transformer[]; estimator: Estimator } {
  return {
    transformers: recipe.slice(0, -1).map((part) => construct<Transformer>(TRANSFORMERS, part)),
    estimator: construct<Estimator>(ESTIMATORS, recipe[recipe.length - 1]),
  };
}

export function build(recipe: Recipe): Estimator {
  const { transformers, estimator } = buildParts(recipe);
  return transformers.length > 0 ? new Pipeline([...transformers, estimator]) : estimator;
}
