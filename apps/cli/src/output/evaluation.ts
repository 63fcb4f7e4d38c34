import { type ClassReport, type ClassScores, type Evaluation, evaluateModel, type Label, type Model } from "@svm/core";
import { checkHasTarget, type Dataset, withLineNumbers } from "../input/dataset.js";
import { type Fact, percent, printTable, printWarnings, rounded } from "../terminal/print.js";
import { sureText } from "./summary.js";

export type Scores = Evaluation["scores"];

/** A score and that of the best constant answer, as text. */
export interface ScoreLine {
  /** In lower case, or an abbreviation. */
  readonly name: string;
  readonly value: string;
  readonly baseline: string;
  readonly meaning: string;
  /** Whether `train` and `tune` print it too. */
  readonly isMain: boolean;
}

/** Past this, a confusion matrix is too wide to show. */
export const SHOWN_CLASSES = 30;

export const share = (value: number | null): string => (value === null ? "-" : value.toFixed(3));

/** Scores a model on a file, and prints the warnings other than those whose codes are `known`. */
export function evaluate(
  model: Model,
  data: Dataset,
  options: { readonly positive?: Label; readonly coverage?: number },
  known: readonly string[] = [],
): Evaluation {
  checkHasTarget(data);
  const evaluation = withLineNumbers(data, () => evaluateModel(model, data.X, data.y, options));
  printWarnings(evaluation.warnings.filter(({ code }) => !known.includes(code)));
  return evaluation;
}

/** Each score that can be printed: its key, its name, how it is written and what it means. */
const SCORES = [
  ["accuracy", "accuracy", percent, "The share of rows predicted right"],
  ["balancedAccuracy", "balanced accuracy", percent, "The same, with every class counting equally"],
  ["macroF1", "macro F1", share, "Precision and recall together, averaged over the classes"],
  [
    "averagePrecision",
    "average precision",
    share,
    "How well the top of the ranking is filled with the class looked for",
  ],
  ["rocAuc", "ROC AUC", share, "The chance that a row of that class is ranked above one of the other"],
  ["brierScore", "Brier score", rounded, "The squared error of the probabilities. Lower is better"],
  ["logLoss", "log loss", rounded, "Like the Brier score, but harder on confident mistakes. Lower is better"],
  ["rmse", "RMSE", rounded, "The root of the mean squared error. Lower is better"],
  ["mae", "MAE", rounded, "The mean size of an error. Lower is better"],
  ["r2", "R²", rounded, "The share of the variance that is explained"],
] as const;

export function scoreLines(scores: Scores): ScoreLine[] {
  type Figures = Partial<Record<(typeof SCORES)[number][0], number | null>>;
  const figures: Figures = scores;
  const baselines: Figures = scores.baselines;
  const notes: Partial<Record<keyof Figures, string>> =
    "accuracy" in scores
      ? {
          accuracy: ` (${scores.correct}/${scores.rows})`,
          averagePrecision: ` for class ${JSON.stringify(scores.positive)}`,
        }
      : {};
  return SCORES.flatMap(([key, name, write, meaning]) => {
    const value = figures[key];
    const baseline = baselines[key];
    if (typeof value !== "number" || typeof baseline !== "number") return [];
    const isMain = key !== "balancedAccuracy" && key !== "macroF1";
    return { name, value: write(value) + (notes[key] ?? ""), baseline: write(baseline), meaning, isMain };
  });
}

export function scoreFacts(lines: readonly ScoreLine[]): Fact[] {
  return lines.map(({ name, value, baseline }) => [name, `${value}, baseline ${baseline}`]);
}

export function precisionAndRecall({ precision, recall }: Pick<ClassReport, "precision" | "recall">): string {
  const text = (value: number | null): string => (value === null ? "-" : percent(value));
  return `recall ${text(recall)} at a precision of ${text(precision)}`;
}

/** Whether a model's threshold, cut-off or intervals do what they were set to do. */
export function decisionFacts(model: Model, scores: Scores): Fact[] {
  if ("accuracy" in scores) {
    const positive = model.kind === "classifier" ? model.threshold?.positive : undefined;
    const report = scores.perClass.find(({ label }) => label === positive);
    const facts: Fact[] = scores.sure ? [["sure", sureText(scores.sure)]] : [];
    if (report) facts.unshift(["threshold", `${precisionAndRecall(report)} for class ${JSON.stringify(positive)}`]);
    return facts;
  }
  if (!scores.intervals) return [];
  const { coverage, covered, meanWidth } = scores.intervals;
  return [
    [
      "coverage",
      `${percent(covered)} by intervals meant for ${rounded(100 * coverage)}%, of mean width ${rounded(meanWidth)}`,
    ],
  ];
}

/** What has no baseline. */
export function detailFacts(scores: Scores): Fact[] {
  if ("accuracy" in scores) return [];
  return [
    ["Median error", rounded(scores.medianError)],
    ["Largest error", rounded(scores.maxError)],
    ["Bias", `${rounded(scores.meanError)} (predicted minus true, over ${scores.rows} rows)`],
  ];
}

export function perClassRows({ perClass }: Pick<ClassScores, "perClass">): string[][] {
  return [
    ["class", "precision", "recall", "F1", "rows"],
    ...perClass.map(({ label, precision, recall, f1, support }) => [
      String(label),
      ...[precision, recall, f1].map(share),
      String(support),
    ]),
  ];
}

export function printClassTables(scores: ClassScores): void {
  const names = scores.classes.map(String);
  if (names.length <= SHOWN_CLASSES)
    printTable("Confusion matrix", [
      ["true \\ predicted", ...names],
      ...scores.confusion.map((counts, k) => [names[k], ...counts.map(String)]),
    ]);
  printTable("By class", perClassRows(scores));
}
