import type { Model } from "@svm/core";
import type { LibsvmData } from "@svm/data";
import { type Fact, printMessage } from "./terminal.js";

export interface Evaluation {
  readonly rows: number;
  readonly accuracy: number;
  readonly correct: number;
}

export function evaluate(model: Model, { X, y }: LibsvmData): Evaluation {
  const known = new Set(model.classes);
  const strangers = y.filter((label) => !known.has(label));
  if (strangers.length > 0) {
    printMessage(
      `warning: ${strangers.length} rows have a label that the model lacks, such as ${strangers[0]}. They count as wrong.`,
    );
  }
  const accuracy = model.score(X, y);
  return { rows: X.rows, accuracy, correct: Math.round(accuracy * X.rows) };
}

export function evaluationFacts({ rows, accuracy, correct }: Evaluation): Fact[] {
  return [["Accuracy", `${(100 * accuracy).toFixed(2)}% (${correct}/${rows})`]];
}
