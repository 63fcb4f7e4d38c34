// What `trainModel` learns from out-of-fold predictions: a threshold, or intervals.

import { SvmError, type Warning } from "@svm/linalg";
import type { Estimator } from "../estimators/estimator.js";
import { type ChosenThreshold, chooseThreshold } from "../metrics/choose-threshold.js";
import type { Model } from "../models/model.js";
import type { Label } from "../multiclass/labels.js";
import { calibrateIntervals, wantsIntervals } from "../selection/calibrate-intervals.js";
import { outOfFold } from "../selection/cross-validate.js";
import type { SearchOptions } from "../selection/plan.js";
import type { TrainOptions } from "./options.js";
import type { Subset } from "./subset.js";

export interface Calibrated {
  readonly model: Model;
  readonly threshold?: ChosenThreshold;
  readonly warnings: readonly Warning[];
}

export function wantsThreshold({ minRecall, minPrecision }: TrainOptions): boolean {
  return (minRecall ?? minPrecision) !== undefined;
}

export function checkCanThreshold({ kind }: Estimator, positive: Label | undefined): void {
  if (kind === "classifier" && positive !== undefined) return;
  const found = {
    classifier: "the target does not have 2",
    regressor: "this is a regression",
    "multi-label": "the target has sets of labels",
    "one-class": "this is a one-class model",
  };
  throw new SvmError(
    "INVALID_OPTION",
    `A minimum recall or precision needs a classifier of exactly 2 classes, and ${found[kind]}.`,
  );
}

/** `model` is `estimator`'s, fitted on these rows. */
export async function calibrate(
  model: Model,
  estimator: Estimator,
  { X, y }: Subset,
  options: TrainOptions,
  foldOptions: SearchOptions,
): Promise<Calibrated> {
  if (model.kind === "regressor" && wantsIntervals(estimator))
    return calibrateIntervals(model, estimator, X, y, foldOptions);
  if (model.kind !== "classifier" || !wantsThreshold(options)) return { model, warnings: [] };
  const { positive, minRecall, minPrecision } = options;
  const { predictions: decisions, warnings } = await outOfFold(estimator, X, y, foldOptions);
  const scored = [...decisions.keys()].filter((row) => decisions[row] !== null);
  const sign = positive === model.classes[1] ? 1 : -1;
  const threshold = chooseThreshold(
    scored.map((row) => y[row] as Label),
    scored.map((row) => sign * (decisions[row] as number)),
    { positive, minRecall, minPrecision },
  );
  return { model: model.withThreshold(threshold), threshold, warnings: [...warnings, ...threshold.warnings] };
}
