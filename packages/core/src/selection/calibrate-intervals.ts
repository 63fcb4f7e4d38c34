import { range } from "@svm/linalg";
import { build } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { checkIntervalRows, withIntervals } from "../estimators/intervals.js";
import { recipeOf, withOptions } from "../estimators/recipe.js";
import { SVR } from "../estimators/regressors.js";
import { internalsOf, prepareInput } from "../models/fitted-model.js";
import type { Rows } from "../models/input.js";
import type { Regressor } from "../models/regressor.js";
import type { Warning } from "../models/report.js";
import type { Label } from "../multiclass/labels.js";
import { outOfFold } from "./cross-validate.js";
import type { SearchOptions } from "./plan.js";
import { selectRows } from "./split.js";

export function wantsIntervals({ options }: Estimator): boolean {
  return "intervals" in options && options.intervals === true;
}

/** The estimator that fits the same model, and calibrates no intervals. */
export function withoutIntervals(estimator: Estimator): Estimator {
  return wantsIntervals(estimator) ? build(withOptions(recipeOf(estimator), { intervals: false })) : estimator;
}

/** Gives `estimator`'s model its intervals from a search's own folds, which may run forward or keep groups together. */
export async function calibrateIntervals(
  model: Regressor,
  estimator: Estimator,
  X: Rows,
  y: ArrayLike<Label | null | undefined>,
  options: SearchOptions,
): Promise<{ model: Regressor; warnings: readonly Warning[] }> {
  checkIntervalRows(y.length);
  const { predictions, warnings } = await outOfFold(estimator, X, y, options);
  const scored = range(y.length).filter((row) => predictions[row] !== null);
  const { state, runtime } = internalsOf(model);
  const rows = {
    X: prepareInput(state, selectRows(X, scored), runtime),
    actual: Float64Array.from(scored, (row) => y[row] as number),
    predicted: Float64Array.from(scored, (row) => predictions[row] as number),
  };
  return { model: withIntervals(model, rows, SVR, estimator.options), warnings };
}
