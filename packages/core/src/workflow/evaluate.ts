import type { Rows } from "@svm/features";
import { checkList, remedy, SvmError, sum, type Warning, warning } from "@svm/linalg";
import {
  accuracy,
  balancedAccuracy,
  type ClassReport,
  classificationReport,
  confusionMatrix,
  macroF1,
} from "../metrics/classification.js";
import { meanAbsoluteError, meanSquaredError, r2Score } from "../metrics/regression.js";
import { internalsOf } from "../models/fitted-model.js";
import type { Model } from "../models/model.js";
import type { AnyState } from "../models/state.js";
import type { Label } from "../multiclass/labels.js";

/** The scores of a classifier or a one-class model. */
export interface ClassScores {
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

/** The scores of a regression. `meanError` is of the prediction minus the true value; the other errors are absolute. */
export type RegressionScores = Readonly<
  Record<"rows" | "rmse" | "mse" | "mae" | "r2" | "meanError" | "medianError" | "maxError", number>
>;

/** What `evaluateModel` found. */
export interface Evaluation {
  readonly scores: ClassScores | RegressionScores;
  /** For each row that has a target. */
  readonly actual: readonly Label[];
  readonly predicted: readonly Label[];
  readonly warnings: readonly Warning[];
}

/** Fewer rows of a class may all be missed by chance. */
const LEAST_CLASS_ROWS = 5;

/** Scores a model on rows with known targets. A row whose target is `null` is left out. */
export function evaluateModel(model: Model, X: Rows, y: ArrayLike<Label | null>): Evaluation {
  internalsOf<AnyState>(model);
  const predictions: Label[] = model.predict(X);
  checkList("y", y, predictions.length);
  const actual = Array.from(y).filter((label) => label !== null);
  const predicted = predictions.filter((_, row) => y[row] !== null);
  const lacking = y.length - actual.length;
  const warnings: Warning[] =
    lacking > 0
      ? [warning("MISSING_TARGET", `${lacking} of the rows to score have no target, and were left out.`)]
      : [];
  if (model.kind === "regressor")
    return { scores: regressionScores(actual as number[], predicted as number[]), actual, predicted, warnings };
  if (model.kind === "one-class") checkOutlierLabels(actual);
  const scores = classScores(actual, predicted);
  if (model.kind === "classifier")
    warnings.push(...unseenClasses(actual, model.classes), ...neverPredicted(scores, model.classes));
  return { scores, actual, predicted, warnings };
}

export function checkOutlierLabels(y: readonly (Label | null)[]): void {
  const bad = y.find((label) => label !== null && label !== 1 && label !== -1);
  if (bad === undefined) return;
  const expected = "A one-class model is scored against the label 1 for an inlier or -1 for an outlier";
  throw new SvmError("INVALID_DATA", `${expected}, got ${JSON.stringify(bad)}.`);
}

function classScores(actual: Label[], predicted: Label[]): ClassScores {
  const { classes, counts } = confusionMatrix(actual, predicted);
  return {
    rows: actual.length,
    accuracy: accuracy(actual, predicted),
    correct: sum(counts.map((row, k) => row[k])),
    balancedAccuracy: balancedAccuracy(actual, predicted),
    macroF1: macroF1(actual, predicted),
    classes,
    confusion: counts,
    perClass: classificationReport(actual, predicted),
  };
}

function regressionScores(actual: number[], predicted: number[]): RegressionScores {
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
    meanError: sum(errors) / rows,
    medianError: (sizes[(rows - 1) >> 1] + sizes[rows >> 1]) / 2,
    maxError: sizes[rows - 1],
  };
}

/** Names the class that differs from an unknown label only in letter case, spaces or punctuation, or else the first few. */
function unseenClasses(actual: readonly Label[], classes: readonly Label[]): Warning[] {
  const known = new Set(classes);
  const unseen = actual.filter((label) => !known.has(label));
  if (unseen.length === 0) return [];
  const [label] = unseen;
  const bare = (text: Label): string => `${text}`.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const near = typeof label === "string" ? classes.filter((other) => bare(other) === bare(label)) : [];
  const shown = (near.length > 0 ? near : classes).map((other) => JSON.stringify(other));
  const found =
    near.length > 0
      ? `The model has ${shown.join(" and ")}`
      : `The model's labels are ${shown.slice(0, 10).join(", ")}${shown.length > 10 ? ", …" : ""}`;
  const finding = `${unseen.length} rows have a label that the model lacks, such as ${JSON.stringify(label)}. They count as wrong. ${found}.`;
  return [warning("UNSEEN_CLASS", finding, remedy("If the same class is meant, spell it alike in both files"))];
}

/** A high accuracy can hide a class that the model never predicts. */
function neverPredicted({ classes, confusion, perClass, rows }: ClassScores, known: readonly Label[]): Warning[] {
  const missed = classes.filter(
    (label, k) =>
      perClass[k].support >= LEAST_CLASS_ROWS && known.includes(label) && confusion.every((row) => row[k] === 0),
  );
  if (missed.length === 0) return [];
  const baseline = ((100 * Math.max(...perClass.map(({ support }) => support))) / rows).toFixed(2);
  const others = missed.length > 1 ? ` and ${missed.length - 1} more are` : " is";
  return [
    warning(
      "NEVER_PREDICTED",
      `The class ${JSON.stringify(missed[0])}${others} never predicted for these rows. Always answering the majority class has an accuracy of ${baseline}%.`,
      remedy("Weight the classes equally", "classWeight", "balanced"),
      remedy("Search for better options", "search"),
    ),
  ];
}
