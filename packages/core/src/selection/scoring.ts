import { describe, remedy, SvmError } from "@svm/linalg";
import { accuracy, balancedAccuracy, macroF1, rocAuc } from "../metrics/classification.js";
import { meanAbsoluteError, meanSquaredError, r2Score } from "../metrics/regression.js";
import type { ModelKind } from "../models/state.js";
import type { Label } from "../multiclass/labels.js";
import type { SearchTask } from "./task.js";

const rmse: typeof meanSquaredError = (actual, predicted) => Math.sqrt(meanSquaredError(actual, predicted));
const CLASS_METRICS = { accuracy, balancedAccuracy, macroF1, rocAuc };
const ERRORS = { rmse, mse: meanSquaredError, mae: meanAbsoluteError };
const NUMBER_METRICS = { r2: r2Score, ...ERRORS };

/** The lowest "rmse", "mse" or "mae" is best. Otherwise the highest is, of your own function too. */
export type Metric<L extends Label = Label> =
  keyof typeof CLASS_METRICS | keyof typeof NUMBER_METRICS | ((actual: L[], predicted: L[]) => number);

export interface Scorer {
  readonly name: string;
  readonly output: SearchTask["output"];
  /** 1 where higher is better, −1 where lower is. */
  readonly direction: number;
  score(actual: Label[], values: Label[]): number;
}

export function scorerOf(kind: ModelKind, given: Metric<never> | undefined): Scorer {
  const metric = given ?? (kind === "regressor" ? "r2" : "accuracy");
  const known: Readonly<Record<string, unknown>> = kind === "regressor" ? NUMBER_METRICS : CLASS_METRICS;
  if (typeof metric !== "function" && !Object.hasOwn(known, metric)) {
    const expected = `a function or one of ${Object.keys(known).map(describe).join(", ")}`;
    throw new SvmError(
      "INVALID_OPTION",
      `The metric for a ${kind} model must be ${expected}, got ${describe(metric)}.`,
      [remedy("For that one, change the kind of model", "estimator")],
    );
  }
  const name = typeof metric === "function" ? "custom" : metric;
  const measure = (typeof metric === "function" ? metric : known[metric]) as Scorer["score"];
  // The library's own errors, given as functions, must not be maximised.
  const isError = Object.values<unknown>(ERRORS).includes(measure);
  return {
    name,
    output: measure === (rocAuc as unknown) ? "decisions" : "predictions",
    direction: isError ? -1 : 1,
    score(actual, values): number {
      if (measure === (r2Score as unknown) && actual.length < 2)
        throw new SvmError("INVALID_OPTION", "R² needs at least 2 rows in each fold.", [
          remedy("Use fewer folds", "folds"),
          remedy("Score by RMSE", "metric", "rmse"),
        ]);
      const score = measure(actual, values);
      if (Number.isFinite(score)) return score;
      throw new SvmError("INVALID_OPTION", `The metric must give a finite number, got ${describe(score)}.`);
    },
  };
}
