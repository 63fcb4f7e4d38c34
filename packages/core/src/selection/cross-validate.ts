import type { Rows } from "@svm/features";
import { SvmError } from "@svm/linalg";
import type { Label, LabelSet } from "@svm/metrics";
import type { Estimator } from "../estimators/estimator.js";
import type { Plan } from "./plan.js";
import { planSearch, type SearchOptions } from "./plan.js";
import { type FoldScores, onePoint, runPaths } from "./run.js";

/** What `crossValidate` found. */
export interface CrossValidation<Prediction = Label> extends FoldScores {
  readonly metric: string;
  /** The score of the best constant answer for each fold. `null` for a metric of your own. */
  readonly baseline: number | null;
  /**
   * For each row, what the fit that had not seen it gave, or `null` if no fold held it out. For "rocAuc" and
   * "averagePrecision" that is a decision, and for "brierScore" and "logLoss" an array of probabilities.
   */
  readonly predictions: (Prediction | null)[];
  /** For each row, the last fold that held it out, or −1. */
  readonly folds: number[];
}

/** Fits the whole pipeline once for each fold, on the other folds' rows, and scores it on that fold's. */
export function crossValidate<L extends Label>(
  estimator: Estimator & { readonly kind: "multi-label" },
  X: Rows,
  y: ArrayLike<LabelSet<L> | null | undefined>,
  options?: SearchOptions<L>,
): Promise<CrossValidation<L[]>>;
export function crossValidate(
  estimator: Estimator,
  X: Rows,
  y: ArrayLike<Label | null | undefined>,
  options: SearchOptions & { readonly metric: "rocAuc" | "averagePrecision" },
): Promise<CrossValidation<number>>;
export function crossValidate(
  estimator: Estimator,
  X: Rows,
  y: ArrayLike<Label | null | undefined>,
  options: SearchOptions & { readonly metric: "brierScore" | "logLoss" },
): Promise<CrossValidation<number[]>>;
export function crossValidate<L extends Label>(
  estimator: Estimator,
  X: Rows,
  y: ArrayLike<L | null | undefined>,
  options?: SearchOptions<L>,
): Promise<CrossValidation<L>>;
export async function crossValidate<L extends Label>(
  estimator: Estimator,
  X: Rows,
  y: ArrayLike<unknown>,
  options: SearchOptions<L> = {},
): Promise<CrossValidation<unknown>> {
  return runFolds(planSearch("crossValidate", estimator, X, y, options));
}

export async function runFolds<L extends Label>(plan: Plan): Promise<CrossValidation<L>> {
  const { scorer, baseline } = plan;
  const folds = Array.from(plan.data.foldOf);
  const predictions = new Array<L | null>(folds.length).fill(null);
  const [[result]] = await runPaths(plan, [onePoint(plan.recipe)], {
    onOutput({ fold, rows }, { values }): void {
      for (const [k, row] of rows.entries()) if (folds[row] === fold) predictions[row] = values[k] as L;
    },
  }).finally(() => plan.session?.release());
  if (result instanceof SvmError) throw result;
  const warnings = [...plan.warnings, ...result.warnings];
  return { ...result, metric: scorer.name, baseline, predictions, folds, warnings };
}
