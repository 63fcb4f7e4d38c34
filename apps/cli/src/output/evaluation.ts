import {
  accuracy,
  balancedAccuracy,
  type ClassReport,
  classificationReport,
  confusionMatrix,
  type Label,
  type Model,
  macroF1,
  meanAbsoluteError,
  meanSquaredError,
  r2Score,
  SvmError,
} from "@svm/core";
import { byLines, type Dataset, listColumns } from "../input/dataset.js";
import { type Fact, percent, printTable, printWarnings, rounded } from "./terminal.js";

interface ClassScores {
  readonly rows: number;
  readonly accuracy: number;
  readonly correct: number;
  readonly balancedAccuracy: number;
  readonly macroF1: number;
  readonly classes: readonly Label[];
  /** A row for each true class, and a column for each predicted one. */
  readonly confusion: readonly (readonly number[])[];
  readonly perClass: readonly ClassReport[];
}

type Errors = Readonly<
  Record<"rows" | "rmse" | "mse" | "mae" | "r2" | "meanError" | "medianError" | "maxError", number>
>;

export type Evaluation = ClassScores | Errors;

/** Past this, a confusion matrix is too wide for a terminal. */
const SHOWN_CLASSES = 30;

export function checkHasTarget({ path, columns, target }: Dataset, expected?: string): void {
  if (!columns || target !== undefined) return;
  throw new SvmError(
    "INVALID_DATA",
    `${path} lacks the column to predict${expected ? `, ${JSON.stringify(expected)}` : ". Name it with --target"}. ${listColumns(columns)}`,
  );
}

export function checkOutlierLabels({ path, y }: Dataset): void {
  const bad = y.find((label) => label !== null && label !== 1 && label !== -1);
  if (bad === undefined) return;
  throw new SvmError(
    "INVALID_DATA",
    `${path}: expected the label 1 for an inlier or -1 for an outlier, got ${JSON.stringify(bad)}.`,
  );
}

export function evaluate(model: Model, data: Dataset): Evaluation {
  checkHasTarget(data);
  const predictions: Label[] = byLines(data, () => model.predict(data.X));
  const actual = data.y.filter((label) => label !== null);
  const predicted = predictions.filter((_, row) => data.y[row] !== null);
  const lacking = data.rows - actual.length;
  if (lacking > 0)
    printWarnings([
      { code: "MISSING_TARGET", message: `${lacking} of the rows to score have no target, and were left out.` },
    ]);
  if (model.kind === "regressor") return errorsOf(actual as number[], predicted as number[]);
  const known = new Set<Label>(model.kind === "classifier" ? model.classes : [-1, 1]);
  const strangers = actual.filter((label) => !known.has(label));
  const example = JSON.stringify(strangers[0]);
  if (model.kind === "one-class") checkOutlierLabels(data);
  if (strangers.length > 0) {
    const message = `${strangers.length} rows have a label that the model lacks, such as ${example}. They count as wrong. ${labelAdvice(strangers[0], [...known])}`;
    printWarnings([{ code: "UNSEEN_CLASS", message }]);
  }
  const { classes, counts } = confusionMatrix(actual, predicted);
  return {
    rows: actual.length,
    accuracy: accuracy(actual, predicted),
    correct: counts.reduce((total, row, k) => total + row[k], 0),
    balancedAccuracy: balancedAccuracy(actual, predicted),
    macroF1: macroF1(actual, predicted),
    classes,
    confusion: counts,
    perClass: classificationReport(actual, predicted),
  };
}

/** Names the class that differs from a label only in letter case, spaces or punctuation, or else the first few. */
function labelAdvice(label: Label, classes: readonly Label[]): string {
  const bare = (text: Label): string => `${text}`.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const near = typeof label === "string" ? classes.filter((known) => bare(known) === bare(label)) : [];
  const shown = (near.length > 0 ? near : classes).map((known) => JSON.stringify(known));
  const found =
    near.length > 0
      ? `The model has ${shown.join(" and ")}`
      : `The model's labels are ${shown.slice(0, 10).join(", ")}${shown.length > 10 ? ", …" : ""}`;
  return `${found}. If the same class is meant, spell it alike in both files.`;
}

function errorsOf(actual: number[], predicted: number[]): Errors {
  const mse = meanSquaredError(actual, predicted);
  const errors = Float64Array.from(predicted, (value, row) => value - actual[row]);
  const sizes = errors.map(Math.abs).sort();
  const rows = actual.length;
  return {
    rows,
    rmse: Math.sqrt(mse),
    mse,
    mae: meanAbsoluteError(actual, predicted),
    r2: r2Score(actual, predicted),
    meanError: errors.reduce((total, error) => total + error) / rows,
    medianError: (sizes[(rows - 1) >> 1] + sizes[rows >> 1]) / 2,
    maxError: sizes[rows - 1],
  };
}

/** The headline. Each name is lower case, or an abbreviation. */
export function evaluationFacts(evaluation: Evaluation): Fact[] {
  if ("accuracy" in evaluation)
    return [["accuracy", `${percent(evaluation.accuracy)} (${evaluation.correct}/${evaluation.rows})`]];
  return [
    ["RMSE", rounded(evaluation.rmse)],
    ["MAE", rounded(evaluation.mae)],
    ["R²", rounded(evaluation.r2)],
  ];
}

export function detailFacts(evaluation: Evaluation): Fact[] {
  if ("accuracy" in evaluation) {
    return [
      ["Balanced accuracy", percent(evaluation.balancedAccuracy)],
      ["Macro F1", evaluation.macroF1.toFixed(3)],
    ];
  }
  return [
    ["Median error", rounded(evaluation.medianError)],
    ["Largest error", rounded(evaluation.maxError)],
    ["Bias", `${rounded(evaluation.meanError)} (predicted less true, over ${evaluation.rows} rows)`],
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
