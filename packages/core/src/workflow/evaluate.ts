import type { Rows } from "@svm/features";
import { checkList, checkOptions, FINITE, remedy, SvmError, sum, type Warning, warning } from "@svm/linalg";
import type { ClassReport, Label, LabelSet } from "@svm/metrics";
import {
  accuracy,
  averagePrecision,
  balancedAccuracy,
  brierScore,
  classificationReport,
  confusionMatrix,
  logLoss,
  macroF1,
  meanAbsoluteError,
  meanSquaredError,
  r2Score,
  rocAuc,
} from "@svm/metrics";
import type { ClassBaselines, RegressionBaselines } from "@svm/metrics/internal";
import { classBaselines, defaultPositive, LABEL, regressionBaselines } from "@svm/metrics/internal";
import type {
  AnyModel,
  Classifier,
  Model,
  MultiLabelModel,
  OneClassModel,
  PredictionInterval,
  Regressor,
  ScoredPredictions,
  Sureness,
} from "@svm/model";
import { predictWithScores } from "@svm/model";
import { checkModel, DEFAULT_COVERAGE, unflaggedScores } from "@svm/model/internal";
import { evaluateLabels, type MultiLabelEvaluation } from "./evaluate-labels.js";
import { outlierLabels } from "./outliers.js";
import { findPositive } from "./target.js";

/** The scores of a classifier or a one-class model. */
export interface ClassScores {
  readonly rows: number;
  readonly accuracy: number;
  readonly correct: number;
  readonly balancedAccuracy: number;
  readonly macroF1: number;
  /** Of two classes: the one looked for, and how well the decision ranks its rows. `null` unless the rows have both. */
  readonly positive?: Label;
  readonly rocAuc?: number | null;
  readonly averagePrecision?: number;
  /** Of a model with probabilities. `null` if some rows have a label that it lacks. */
  readonly brierScore?: number | null;
  readonly logLoss?: number | null;
  /** Of a model trained with `minAccuracy`: the share of rows that it calls sure, and of those that are right. */
  readonly sure?: Pick<Sureness, "minAccuracy" | "share" | "accuracy">;
  /** The accuracy of always answering the commonest class. */
  readonly baseline: number;
  /** For each of the scores above, that of the best constant answer. */
  readonly baselines: Partial<ClassBaselines>;
  readonly classes: readonly Label[];
  /** A row for each true class, and a column for each predicted one. */
  readonly confusion: readonly (readonly number[])[];
  readonly perClass: readonly ClassReport[];
}

/** The scores of a regression. `meanError` is of the prediction minus the true value; the other errors are absolute. */
export interface RegressionScores
  extends Readonly<Record<"rows" | "rmse" | "mse" | "mae" | "r2" | "meanError" | "medianError" | "maxError", number>> {
  /** The RMSE of always answering the mean. */
  readonly baseline: number;
  /** For each of these scores, that of the best constant answer. */
  readonly baselines: RegressionBaselines;
  /** Of a model with intervals: the share of true values that those for `coverage` contain, and their mean width. */
  readonly intervals?: IntervalScores;
}

type IntervalScores = Readonly<Record<"coverage" | "covered" | "meanWidth", number>>;

/** What `evaluateModel` found. */
export interface Evaluation<Scores = ClassScores | RegressionScores, L extends Label = Label> {
  readonly scores: Scores;
  /** The rows of `X` that have a target. The other lists have an entry for each. */
  readonly indices: readonly number[];
  readonly actual: readonly L[];
  readonly predicted: readonly L[];
  /** Of two classes: the decision, negated if need be so that it is higher for `scores.positive`. */
  readonly positiveScores?: readonly number[];
  /** As from `predictProba`, if the model has them. */
  readonly probabilities?: readonly (readonly number[])[];
  readonly warnings: readonly Warning[];
}

/** The evaluation of this kind of model. */
export type EvaluationOf<Fitted extends AnyModel> = [Fitted] extends [{ readonly kind: "regressor" }]
  ? Evaluation<RegressionScores, number>
  : [Fitted] extends [{ readonly kind: "classifier" | "one-class" }]
    ? Evaluation<ClassScores>
    : Fitted extends { readonly kind: "multi-label" }
      ? MultiLabelEvaluation
      : Evaluation;

/** For `evaluateModel`. */
export interface EvaluationOptions {
  /**
   * The class that average precision looks for, or the label of a one-class model's outliers. Unless given, the one that
   * the model was trained to look for, or else the rarer, unless the labels are a pair such as 0 and 1 or no and yes.
   */
  readonly positive?: Label;
  /** Of the intervals that are checked, if the model has them. 0.9 unless given. */
  readonly coverage?: number;
}

/** Fewer rows of a class may all be missed by chance. */
const LEAST_CLASS_ROWS = 5;

/** Scores a model on rows with known targets. A row whose target is `null` is left out. */
export function evaluateModel(
  model: Classifier | OneClassModel,
  X: Rows,
  y: ArrayLike<Label | null>,
  options?: EvaluationOptions,
): Evaluation<ClassScores>;
export function evaluateModel(
  model: Regressor,
  X: Rows,
  y: ArrayLike<Label | null>,
  options?: EvaluationOptions,
): Evaluation<RegressionScores, number>;
export function evaluateModel(
  model: Model,
  X: Rows,
  y: ArrayLike<Label | null>,
  options?: EvaluationOptions,
): Evaluation;
export function evaluateModel(model: MultiLabelModel, X: Rows, y: ArrayLike<LabelSet | null>): MultiLabelEvaluation;
export function evaluateModel(
  model: AnyModel,
  X: Rows,
  y: ArrayLike<Label | LabelSet | null>,
  options: EvaluationOptions = {},
): Evaluation | MultiLabelEvaluation {
  if (model?.kind !== "multi-label") return evaluateOneLabel(model, X, y as ArrayLike<Label | null>, options);
  checkOptions("evaluateModel of a multi-label model", options as object, {});
  return evaluateLabels(model, X, y as ArrayLike<LabelSet | null>);
}

function evaluateOneLabel(model: Model, X: Rows, y: ArrayLike<Label | null>, options: EvaluationOptions): Evaluation {
  checkModel(model);
  const { positive: given, coverage } = checkOptions("evaluateModel", options, { positive: LABEL, coverage: FINITE });
  if (coverage !== undefined && model.kind !== "regressor")
    throw new SvmError("INVALID_OPTION", "A coverage is for the intervals of a regression.");
  const checksIntervals = model.kind === "regressor" && (coverage !== undefined || model.state.intervals);
  const intervals = checksIntervals ? model.predictInterval(X, { coverage }) : undefined;
  const sure = model.kind === "classifier" ? model.sure : null;
  const outputs: Omit<ScoredPredictions, "flags"> = intervals
    ? { predictions: intervals.map(({ prediction }) => prediction) }
    : (sure ? predictWithScores : unflaggedScores)(model, X);
  checkList("y", y, outputs.predictions.length);
  const indices = [...outputs.predictions.keys()].filter((row) => y[row] !== null);
  const pick = <Value>(values: ArrayLike<Value>): Value[] => indices.map((row) => values[row]);
  const actual = pick(y) as Label[];
  const classes = classesOf(model, actual, given);
  const predicted = pick(outputs.predictions).map((label) =>
    model.kind === "one-class" ? classes[Number(label === 1)] : label,
  );
  const lacking = y.length - actual.length;
  const warnings: Warning[] =
    lacking > 0
      ? [warning("MISSING_TARGET", `${lacking} of the rows to score have no target, and were left out.`)]
      : [];
  const positive = positiveOf(model, actual, given);
  const common = { indices, actual, predicted, warnings };
  if (model.kind === "regressor") {
    const scores = regressionScores(actual as number[], predicted as number[]);
    const checked = intervals && { intervals: intervalScores(actual as number[], pick(intervals), coverage) };
    if (checked) warnings.push(...lowCoverage(checked.intervals, actual.length));
    return { scores: { ...scores, ...checked }, ...common };
  }

  const sign = positive === classes[1] ? 1 : -1;
  const positiveScores = outputs.decisions && pick(outputs.decisions).map((decision) => sign * decision);
  const probabilities = outputs.probabilities && pick(outputs.probabilities);
  const found = {
    ...labelScores(actual, predicted),
    ...(positiveScores && rankingScores(actual, positiveScores, positive as Label)),
    ...(probabilities && probabilityScores(actual, probabilities, classes)),
  };
  const baselines = classBaselines(actual, positive, classes.length);
  const scores: ClassScores = {
    ...found,
    ...(sure && { sure: sureScores(sure, actual, predicted, pick(outputs.isSure ?? [])) }),
    baseline: baselines.accuracy,
    baselines: Object.fromEntries(Object.entries(baselines).filter(([name]) => name in found)),
  };
  if (model.kind === "classifier") warnings.push(...unseenClasses(actual, classes), ...neverPredicted(scores, classes));
  return { scores, ...common, ...(positiveScores && { positiveScores }), ...(probabilities && { probabilities }) };
}

/** The label of a negative decision comes first. */
function classesOf(model: Model, y: readonly (Label | null)[], given: Label | undefined): readonly Label[] {
  if (model.kind === "regressor") return [];
  return model.kind === "classifier" ? model.classes : outlierLabels(y, given ?? model.state.positive);
}

/** The class to look for, if the model has two. */
export function positiveOf(model: Model, y: readonly (Label | null)[], given: Label | undefined): Label | undefined {
  const classes = classesOf(model, y, given);
  if (model.kind === "one-class") return classes[0];
  if (given !== undefined) return findPositive(given, classes);
  const own = model.kind === "classifier" ? (model.threshold?.positive ?? model.state.positive) : undefined;
  return own ?? (classes.length === 2 ? defaultPositive(classes, y) : undefined);
}

function sureScores(
  { minAccuracy }: Sureness,
  actual: Label[],
  predicted: Label[],
  isSure: boolean[],
): ClassScores["sure"] {
  const count = isSure.filter(Boolean).length;
  const right = actual.filter((label, row) => isSure[row] && label === predicted[row]).length;
  return { minAccuracy, share: count / actual.length, accuracy: count > 0 ? right / count : null };
}

function rankingScores(actual: Label[], scores: number[], positive: Label): Partial<ClassScores> {
  const isPositive = actual.map((label) => label === positive);
  return {
    positive,
    rocAuc: new Set(isPositive).size === 2 ? rocAuc(isPositive, scores) : null,
    averagePrecision: averagePrecision(isPositive, scores),
  };
}

function probabilityScores(
  actual: Label[],
  probabilities: number[][],
  classes: readonly Label[],
): Partial<ClassScores> {
  const known = new Set(classes);
  if (actual.some((label) => !known.has(label))) return { brierScore: null, logLoss: null };
  return {
    brierScore: brierScore(actual, probabilities, { classes }),
    logLoss: logLoss(actual, probabilities, { classes }),
  };
}

function labelScores(actual: Label[], predicted: Label[]): Omit<ClassScores, "baseline" | "baselines"> {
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

function intervalScores(
  actual: number[],
  intervals: PredictionInterval[],
  coverage: number = DEFAULT_COVERAGE,
): IntervalScores {
  const covered = intervals.filter(({ lower, upper }, row) => lower <= actual[row] && actual[row] <= upper).length;
  const widths = intervals.map(({ lower, upper }) => upper - lower);
  return { coverage, covered: covered / actual.length, meanWidth: sum(widths) / actual.length };
}

/** A shortfall of three standard errors and three points more is not chance, here or in the calibration. */
function lowCoverage({ coverage, covered }: IntervalScores, rows: number): Warning[] {
  if (coverage - covered <= 0.03 + 3 * Math.sqrt((coverage * (1 - coverage)) / rows)) return [];
  const [found, meant] = [covered, coverage].map((share) => `${Number((100 * share).toFixed(1))}%`);
  const finding = `The intervals hold only ${found} of these rows' values, and are meant to hold ${meant}. These rows are unlike those that the model was calibrated on, so do not rely on its intervals for them.`;
  return [warning("LOW_COVERAGE", finding)];
}

function regressionScores(actual: number[], predicted: number[]): RegressionScores {
  const mse = meanSquaredError(actual, predicted);
  const errors = Float64Array.from(predicted, (value, row) => value - actual[row]);
  const sizes = errors.map(Math.abs).sort();
  const rows = actual.length;
  const baselines = regressionBaselines(actual);
  return {
    rows,
    rmse: Math.sqrt(mse),
    mse,
    mae: meanAbsoluteError(actual, predicted),
    r2: r2Score(actual, predicted),
    meanError: sum(errors) / rows,
    medianError: (sizes[(rows - 1) >> 1] + sizes[rows >> 1]) / 2,
    maxError: sizes[rows - 1],
    baseline: baselines.rmse,
    baselines,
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
