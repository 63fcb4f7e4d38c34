import { SvmError } from "@svm/linalg";
import type { Estimator } from "../estimators/estimator.js";
import type { Rows } from "../models/input.js";
import type { Label } from "../multiclass/labels.js";
import { planSearch, type SearchOptions } from "./plan.js";
import { type FoldScores, onePoint, runPaths } from "./run.js";

/** What `crossValidate` found. */
export interface CrossValidation<L extends Label = Label> extends FoldScores {
  readonly metric: string;
  /** For each row, what the fit that had not seen it gave: a decision for "rocAuc". `null` if it took no part. */
  readonly predictions: (L | null)[];
  /** For each row, the fold that held it out, or −1. */
  readonly folds: number[];
}

/** Fits the whole pipeline once for each fold, on the other folds' rows, and scores it on that fold's. */
export async function crossValidate<L extends Label>(
  estimator: Estimator,
  X: Rows,
  y: ArrayLike<L | null | undefined>,
  options: SearchOptions<L> = {},
): Promise<CrossValidation<L>> {
  const plan = planSearch("crossValidate", estimator, X, y, options);
  const predictions = new Array<L | null>(y.length).fill(null);
  const [[result]] = await runPaths(plan, [onePoint(plan.recipe)], (rows, values) => {
    for (const [k, row] of rows.entries()) predictions[row] = values[k] as L;
  });
  if (result instanceof SvmError) throw result;
  const warnings = [...plan.warnings, ...result.warnings];
  return { ...result, metric: plan.scorer.name, predictions, folds: Array.from(plan.data.foldOf), warnings };
}
