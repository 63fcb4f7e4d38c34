import type { RowFlag, Rows } from "@svm/features";
import type { Label } from "@svm/metrics";
import { checkOneLabel, hasProbabilities } from "../state/state.js";
import type { CheckOptions } from "./check-rows.js";
import { Classifier } from "./classifier.js";
import { checkModel, FittedModel } from "./fitted-model.js";
import type { Model } from "./model.js";

/** An entry for each row. */
export interface ScoredPredictions<Prediction extends Label = Label> {
  readonly predictions: readonly Prediction[];
  /** As from `decisionFunction`, for two classes or one. */
  readonly decisions?: Float64Array;
  /** As from `predictProba`, for a classifier that has them. */
  readonly probabilities?: number[][];
  /** As from `checkRows`, so with any number of entries for a row. */
  readonly flags: readonly RowFlag[];
  /** For a model trained with `minAccuracy`: whether the row is among those that are right that often. A flagged row is not. */
  readonly isSure?: readonly boolean[];
}

/** A model's predictions with its decisions and probabilities, for the cost of one of them, and what to doubt in them. */
export function predictWithScores<Fitted extends Model, Input extends Rows = Rows>(
  model: Fitted & Model<Input>,
  X: NoInfer<Input>,
  options?: CheckOptions,
): ScoredPredictions<ReturnType<Fitted["predict"]>[number]>;
export function predictWithScores(model: Model, X: Rows, options: CheckOptions = {}): ScoredPredictions {
  const { state } = checkModel(model);
  if (state.kind !== "classifier" || !state.sure)
    return { ...unflaggedScores(model, X), flags: model.checkRows(X, options) };
  const { cutoff } = state.sure;
  const decided = FittedModel.keepingDecisions(model as Classifier, X);
  const isSure = Classifier.answersOf(decided, X).map(({ lead }) => cutoff !== null && lead >= cutoff);
  const flags = model.checkRows(X, options);
  for (const { row } of flags) isSure[row] = false;
  return { ...unflaggedScores(decided, X), flags, isSure };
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
