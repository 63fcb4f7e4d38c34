import { type ClassScores, type Evaluation, evaluateModel, type Model } from "@svm/core";
import { checkHasTarget, type Dataset, withLineNumbers } from "../input/dataset.js";
import { type Fact, percent, printTable, printWarnings, rounded } from "../terminal/print.js";

export type Scores = Evaluation["scores"];

/** Past this, a confusion matrix is too wide for a terminal. */
const SHOWN_CLASSES = 30;

/** Scores a model on a file, and prints the warnings other than those whose codes are `known`. */
export function evaluate(model: Model, data: Dataset, known: readonly string[] = []): Scores {
  checkHasTarget(data);
  const { scores, warnings } = withLineNumbers(data, () => evaluateModel(model, data.X, data.y));
  printWarnings(warnings.filter(({ code }) => !known.includes(code)));
  return scores;
}

/** The main scores. Each name is lower case, or an abbreviation. */
export function evaluationFacts(evaluation: Scores): Fact[] {
  if ("accuracy" in evaluation)
    return [["accuracy", `${percent(evaluation.accuracy)} (${evaluation.correct}/${evaluation.rows})`]];
  return [
    ["RMSE", rounded(evaluation.rmse)],
    ["MAE", rounded(evaluation.mae)],
    ["R²", rounded(evaluation.r2)],
  ];
}

export function detailFacts(evaluation: Scores): Fact[] {
  if ("accuracy" in evaluation) {
    return [
      ["Balanced accuracy", percent(evaluation.balancedAccuracy)],
      ["Macro F1", evaluation.macroF1.toFixed(3)],
    ];
  }
  return [
    ["Median error", rounded(evaluation.medianError)],
    ["Largest error", rounded(evaluation.maxError)],
    ["Bias", `${rounded(evaluation.meanError)} (predicted minus true, over ${evaluation.rows} rows)`],
  ];
}

export function printClassTables({ classes, confusion, perClass }: ClassScores): void {
  const names = classes.map(String);
  if (classes.length <= SHOWN_CLASSES)
    printTable("Confusion matrix", [
      ["true \\ predicted", ...names],
      ...confusion.map((counts, k) => [names[k], ...counts.map(String)]),
    ]);
  const share = (value: number | null): string => (value === null ? "-" : value.toFixed(3));
  printTable("By class", [
    ["class", "precision", "recall", "F1", "rows"],
    ...perClass.map(({ precision, recall, f1, support }, k) => [
      names[k],
      ...[precision, recall, f1].map(share),
      String(support),
    ]),
  ]);
}
