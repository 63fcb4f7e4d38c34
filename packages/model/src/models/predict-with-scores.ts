import type { RowFlag, Rows } from "@svm/features";
import type { Label } from "@svm/metrics";
import { checkOneLabel, hasProbabilities } from "../state/state.js";
import type { CheckOptions } from "./check-rows.js";
import { checkModel, FittedModel } from "./fitted-model.js";
import type { Model } from "./model.js";

/** An entry for each row. */
export interface ScoredPredictions {
  readonly predictions: readonly Label[];
  /** As from `decisionFunction`, for two classes or one. */
  readonly decisions?: Float64Array;
  /** As from `predictProba`, for a classifier that has them. */
  readonly probabilities?: number[][];
  /** As from `checkRows`, so with any number of entries for a row. */
  readonly flags: readonly RowFlag[];
}

/** A model's predictions with its decisions and probabilities, for the cost of one of them, and the rows' flags. */
export function predictWithScores(model: Model, X: Rows, options: CheckOptions = {}): ScoredPredictions {
  return { ...unflaggedScores(model, X), flags: model.checkRows(X, options) };
}

export function unflaggedScores(model: Model, X: Rows): Omit<ScoredPredictions, "flags"> {
  const { state } = checkModel(model);
  checkOneLabel(state, "predictWithScores");
  const hasDecisions = state.machines.length === 1;
  const isCalibrated = hasProbabilities(state);
  if (model.kind === "regressor" || !(hasDecisions || isCalibrated)) return { predictions: model.predict(X) };
  const decided = FittedModel.keepingDecisions(model, X);
  return {
    predictions: decided.predict(X),
    decisions: hasDecisions ? decided.decisionFunction(X) : undefined,
    probabilities: isCalibrated ? decided.predictProba(X) : undefined,
  };
}
