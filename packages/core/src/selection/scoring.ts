import { describe, remedy, SvmError } from "@svm/linalg";
import type { Label, LabelSet } from "@svm/metrics";
import {
  accuracy,
  averagePrecision,
  balancedAccuracy,
  brierScore,
  logLoss,
  macroF1,
  meanAbsoluteError,
  meanSquaredError,
  microF1,
  multiLabelReport,
  r2Score,
  rocAuc,
} from "@svm/metrics";
import { checkPositive, classBaselines, multiLabelBaselines, regressionBaselines } from "@svm/metrics/internal";
import type { ModelKind } from "@svm/model/internal";
import type { Output, OutputValue } from "./outputs.js";

const rmse: typeof meanSquaredError = (actual, predicted) => Math.sqrt(meanSquaredError(actual, predicted));
const RANKING_METRICS = { rocAuc, averagePrecision };
const PROBABILITY_METRICS = { brierScore, logLoss };
const OUTLIER_METRICS = { accuracy, balancedAccuracy, macroF1, ...RANKING_METRICS };
const CLASS_METRICS = { ...OUTLIER_METRICS, ...PROBABILITY_METRICS, microF1 };
const LABEL_SET_METRICS = {
  microF1,
  macroF1: (actual: LabelSet[], predicted: LabelSet[]): number => multiLabelReport(actual, predicted).macroF1,
  accuracy: (actual: LabelSet[], predicted: LabelSet[]): number => multiLabelReport(actual, predicted).accuracy,
};
const ERRORS = { rmse, mse: meanSquaredError, mae: meanAbsoluteError };
const NUMBER_METRICS = { r2: r2Score, ...ERRORS };
const METRICS = {
  classifier: CLASS_METRICS,
  "one-class": OUTLIER_METRICS,
  regressor: NUMBER_METRICS,
  "multi-label": LABEL_SET_METRICS,
};

/**
 * The lowest "rmse", "mse", "mae", "brierScore" or "logLoss" is best. Otherwise the highest is, of your own function too.
 */
export type Metric<L extends Label = Label> =
  keyof typeof CLASS_METRICS | keyof typeof NUMBER_METRICS | ((actual: L[], predicted: L[]) => number);

export interface Scorer {
  readonly name: string;
  readonly output: Output;
  /** 1 where higher is better, −1 where lower is. */
  readonly direction: number;
  score(actual: Label[], values: OutputValue[]): number;
  /** The score of the best constant answer. `null` for the user's own function. */
  baseline(actual: Label[]): number | null;
}

type Measure = (actual: Label[], values: OutputValue[], options?: object) => number;

/** `classes` are sorted. `given` is the class that average precision looks for: unless given the later one, or the outliers. */
export function scorerOf(
  kind: ModelKind,
  chosen: Metric<never> | undefined,
  classes: readonly Label[],
  given?: Label,
): Scorer {
  const metric = chosen ?? (kind === "regressor" ? "r2" : kind === "multi-label" ? "microF1" : "accuracy");
  const known: Readonly<Record<string, unknown>> = METRICS[kind];
  if (typeof metric !== "function" && !Object.hasOwn(known, metric)) {
    const expected = `a function or one of ${Object.keys(known).map(describe).join(", ")}`;
    throw new SvmError(
      "INVALID_OPTION",
      `The metric for a ${kind} model must be ${expected}, got ${describe(metric)}.`,
      [remedy("For that one, change the kind of model", "estimator")],
    );
  }
  const measure = (typeof metric === "function" ? metric : known[metric]) as Measure;
  // The library's own metrics may be given as functions, and are then treated as if by name.
  const name = Object.keys(known).find((other) => known[other] === measure) ?? "custom";
  const output = name in RANKING_METRICS ? "decisions" : name in PROBABILITY_METRICS ? "probabilities" : "predictions";
  if (output === "decisions" && classes.length !== 2)
    throw new SvmError(
      classes.length > 2 ? "NOT_AVAILABLE" : "INVALID_DATA",
      `${name} needs rows of exactly 2 classes, got ${classes.length}.`,
      [remedy("Use another metric", "metric", "balancedAccuracy")],
    );
  const positive = given === undefined ? classes[kind === "one-class" ? 0 : 1] : checkPositive(given, classes);
  const measured: Measure = (actual, values) => {
    if (output === "probabilities") return measure(actual, values, { classes });
    if (name !== "averagePrecision") return measure(actual, values);
    return measure(actual, positive === classes[1] ? values : values.map((decision) => -decision), { positive });
  };
  return {
    name: typeof metric === "function" ? "custom" : metric,
    output,
    direction: name in ERRORS || output === "probabilities" ? -1 : 1,
    score(actual, values): number {
      if (name === "r2" && actual.length < 2)
        throw new SvmError("INVALID_OPTION", "R² needs at least 2 rows in each fold.", [
          remedy("Use fewer folds", "folds"),
          remedy("Score by RMSE", "metric", "rmse"),
        ]);
      const score = measured(actual, values);
      if (Number.isFinite(score)) return score;
      throw new SvmError("INVALID_OPTION", `The metric must give a finite number, got ${describe(score)}.`);
    },
    baseline(actual): number | null {
      if (kind === "multi-label")
        return new Map(Object.entries(multiLabelBaselines(actual as unknown as LabelSet[]))).get(name) ?? null;
      const baselines: Readonly<Record<string, number>> =
        kind === "regressor"
          ? regressionBaselines(actual as number[])
          : classBaselines(actual, positive, classes.length);
      return baselines[name === "microF1" ? "accuracy" : name] ?? null;
    },
  };
}
