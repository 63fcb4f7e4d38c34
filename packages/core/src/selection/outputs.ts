import type { Rows } from "@svm/features";
import type { Label } from "@svm/metrics";
import { codesOf } from "@svm/metrics/internal";
import type { Model } from "@svm/model";

/** What a metric needs from a model. */
export type Output = "predictions" | "decisions" | "probabilities";

/** For one row: a prediction, a decision, or a probability for each class. */
export type OutputValue = Label | readonly number[];

/** Probabilities are for `classes`, and are 0 for one that the model lacks. */
export function outputOf(model: Model, X: Rows, output: Output, classes: () => readonly Label[]): OutputValue[] {
  if (output === "predictions" || model.kind === "regressor") return model.predict(X);
  if (output === "decisions" || model.kind === "one-class") return Array.from(model.decisionFunction(X));
  const columns = codesOf(classes(), model.classes);
  return model.predictProba(X).map((row) => Array.from(columns, (column) => row[column] ?? 0));
}
