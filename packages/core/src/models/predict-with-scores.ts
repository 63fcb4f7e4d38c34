import { couple } from "../calibration/coupling.js";
import { probabilityAt } from "../calibration/sigmoid.js";
import type { Label } from "../multiclass/labels.js";
import { firstLargest } from "../multiclass/pairs.js";
import { checkOneLabel, internalsOf } from "./fitted-model.js";
import type { Rows } from "./input.js";
import type { Model } from "./model.js";
import { type AnyState, isImported } from "./state.js";
import { labelAt } from "./threshold.js";

/** An entry for each row. */
export interface ScoredPredictions {
  readonly predictions: readonly Label[];
  /** As from `decisionFunction`, for two classes or one. */
  readonly decisions?: Float64Array;
  /** As from `predictProba`, for a classifier that has them. */
  readonly probabilities?: number[][];
}

/** A model's predictions with its decisions and probabilities, for the cost of one of them. */
export function predictWithScores(model: Model, X: Rows): ScoredPredictions {
  const { state } = internalsOf<AnyState>(model);
  const { machines } = state;
  checkOneLabel(state, "predictWithScores");
  if (model.kind === "regressor") return { predictions: model.predict(X) };
  const decisions = machines.length === 1 ? model.decisionFunction(X) : undefined;
  const sigmoid = machines[0]?.sigmoid;
  // Another format may have its own rules for ties and for probabilities.
  if (isImported(state))
    return {
      predictions: model.predict(X),
      decisions,
      probabilities: sigmoid ? model.predictProba(X) : undefined,
    };
  if (model.kind === "one-class")
    return { predictions: Array.from(decisions ?? [], (f) => (f >= 0 ? 1 : -1)), decisions };
  const { classes, threshold } = model;
  const coupled = sigmoid && decisions && Array.from(decisions, (f) => couple([probabilityAt(sigmoid, f)], 2));
  const probabilities = sigmoid ? (coupled ?? model.predictProba(X)) : undefined;
  const predictions =
    probabilities && !threshold
      ? probabilities.map((row) => classes[firstLargest(row)])
      : decisions &&
        Array.from(decisions, (f) => labelAt(threshold ?? { decision: 0, positive: classes[0] }, classes, f));
  return { predictions: predictions ?? model.predict(X), decisions, probabilities };
}
