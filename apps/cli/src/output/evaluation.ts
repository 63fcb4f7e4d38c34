import type { Model, Regressor } from "@svm/core";
import type { LibsvmData } from "@svm/data";
import { type Fact, printMessage, rounded } from "./terminal.js";

export type Evaluation =
  | { readonly rows: number; readonly accuracy: number; readonly correct: number }
  | { readonly rows: number; readonly rmse: number; readonly mse: number; readonly mae: number; readonly r2: number };

export function evaluate(model: Model, data: LibsvmData): Evaluation {
  if (model.kind === "regressor") return regressionErrors(model, data);
  const { X, y } = data;
  const accuracy = model.score(X, y);
  const known = new Set(model.kind === "classifier" ? model.classes : y);
  const strangers = y.filter((label) => !known.has(label));
  if (strangers.length > 0) {
    printMessage(
      `warning: ${strangers.length} rows have a label that the model lacks, such as ${strangers[0]}. They count as wrong.`,
    );
  }
  return { rows: X.rows, accuracy, correct: Math.round(accuracy * X.rows) };
}

function regressionErrors(model: Regressor, { X, y }: LibsvmData): Evaluation {
  const errors = model.predict(X).map((predicted, row) => Math.abs(predicted - y[row]));
  const mse = errors.reduce((sum, error) => sum + error * error, 0) / X.rows;
  const mae = errors.reduce((sum, error) => sum + error, 0) / X.rows;
  return { rows: X.rows, rmse: Math.sqrt(mse), mse, mae, r2: model.score(X, y) };
}

/** Each name is lower case, or an abbreviation. */
export function evaluationFacts(evaluation: Evaluation): Fact[] {
  if ("accuracy" in evaluation) {
    const { rows, accuracy, correct } = evaluation;
    return [["accuracy", `${(100 * accuracy).toFixed(2)}% (${correct}/${rows})`]];
  }
  return [
    ["RMSE", rounded(evaluation.rmse)],
    ["MAE", rounded(evaluation.mae)],
    ["R²", rounded(evaluation.r2)],
  ];
}
