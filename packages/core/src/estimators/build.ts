import type { Transformer } from "@svm/features";
import { describe, SvmError } from "@svm/linalg";
import { NuSVC, SVC } from "./classifiers.js";
import type { Estimator } from "./estimator.js";
import { LinearSVC, LinearSVR } from "./linear.js";
import { MultiLabel } from "./multi-label.js";
import { OneClassSVM } from "./one-class.js";
import { Perceptron } from "./perceptron.js";
import { Pipeline } from "./pipeline.js";
import { MULTI_LABEL, type Recipe, type RecipePart } from "./recipe.js";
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
  const isMultiLabel = recipe.at(-2)?.name === MULTI_LABEL;
  const transformers = recipe
    .slice(0, isMultiLabel ? -2 : -1)
    .map((part) => construct<Transformer>(TRANSFORMERS, part));
  const last = construct<Estimator>(ESTIMATORS, recipe[recipe.length - 1]);
  return { transformers, estimator: isMultiLabel ? new MultiLabel(last) : last };
}

export function build(recipe: Recipe): Estimator {
  const { transformers, estimator } = buildParts(recipe);
  return transformers.length > 0 ? new Pipeline([...transformers, estimator]) : estimator;
}
