import { type Diagnostic, SvmError, type SvmErrorCode, warning } from "@svm/linalg";
import { build } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { fitInSession } from "../estimators/fit-async.js";
import { recipeOf } from "../estimators/recipe.js";
import type { Classifier } from "../models/classifier.js";
import type { Rows } from "../models/input.js";
import type { AnyModel, Model } from "../models/model.js";
import type { MultiLabelModel } from "../models/multi-label.js";
import type { Warning } from "../models/report.js";
import type { LabelSet } from "../multiclass/label-sets.js";
import type { Label } from "../multiclass/labels.js";
import { calibrateIntervals, wantsIntervals, withoutIntervals } from "./calibrate-intervals.js";
import { type Grid, type GridPoint, pathsAmong, pointsOf, recipeAt } from "./grid.js";
import { type Plan, planSearch, type SearchOptions } from "./plan.js";
import { type FoldScores, runPaths } from "./run.js";

export interface ScoredPoint extends FoldScores {
  readonly options: GridPoint;
  readonly error?: undefined;
}

export interface FailedPoint {
  readonly options: GridPoint;
  readonly score: null;
  readonly error: Diagnostic & { readonly code: SvmErrorCode };
}

/** What `gridSearch` found. */
export interface GridSearchResult<Fitted extends AnyModel = Model> {
  /** The first point with the best score. That score is optimistic, so also score the model on a separate test set. */
  readonly best: ScoredPoint;
  /** Fitted on all the rows with the best options. */
  readonly model: Fitted;
  /** In the grid's order, with the last option changing fastest. */
  readonly results: readonly (ScoredPoint | FailedPoint)[];
  readonly metric: string;
  /** The score of the best constant answer for each fold. `null` for a metric of your own. */
  readonly baseline: number | null;
  readonly warnings: readonly Warning[];
}

type ModelOf<E extends Estimator, L extends Label> = E["kind"] extends "classifier"
  ? Classifier<L>
  : E["kind"] extends "multi-label"
    ? MultiLabelModel<L>
    : Extract<Model, { kind: E["kind"] }>;

/** Cross-validates every point of a grid on the same folds, then fits the best. A point that fails is recorded as such. */
export async function gridSearch<E extends Estimator, L extends Label>(
  estimator: E,
  grid: Grid | readonly Grid[],
  X: Rows,
  targets: ArrayLike<L | LabelSet<L> | null | undefined>,
  options: SearchOptions<L> = {},
): Promise<GridSearchResult<ModelOf<E, L>>> {
  const y = targets as ArrayLike<L>;
  const plan = planSearch("gridSearch", estimator, X, y, options);
  const result = await searchAndFit(plan, estimator, grid, y, options).finally(() => plan.session?.release());
  return result as GridSearchResult<ModelOf<E, L>>;
}

async function searchAndFit<L extends Label>(
  plan: Plan,
  estimator: Estimator,
  grid: Grid | readonly Grid[],
  y: ArrayLike<L>,
  options: SearchOptions<L>,
): Promise<GridSearchResult> {
  const points = pointsOf(grid);
  const recipes = points.map((point) => recipeAt(plan.recipe, point));
  const outcomes: (FoldScores | SvmError | undefined)[] = recipes.map(refusalOf);
  const paths = pathsAmong(
    points,
    [...points.keys()].filter((place) => !outcomes[place]),
  );
  const tasks = paths.map((places) => ({
    recipe: recipes[places[0]],
    path: places.length > 1 ? places.map((place) => points[place].C as number) : null,
  }));
  const scored = paths.length > 0 ? await runPaths(plan, tasks) : [];
  for (const [k, places] of paths.entries())
    for (const [step, place] of places.entries()) outcomes[place] = scored[k][step];

  const results = (outcomes as (FoldScores | SvmError)[]).map((outcome, place): ScoredPoint | FailedPoint =>
    outcome instanceof SvmError
      ? { options: points[place], score: null, error: warning(outcome.code, outcome.finding, ...outcome.remedies) }
      : { options: points[place], ...outcome },
  );
  const failed = results.filter((result) => result.score === null);
  if (failed.length === results.length)
    throw new SvmError(
      failed[0].error.code,
      `Every point of the grid failed. The first: ${failed[0].error.finding ?? failed[0].error.message}`,
      failed[0].error,
    );
  // Equal counts can sum to means that differ in the last bit.
  const lead = (a: ScoredPoint, b: ScoredPoint): number =>
    plan.scorer.direction * (a.score - b.score) - 1e-12 * Math.abs(b.score);
  const best = results
    .filter((result) => result.score !== null)
    .reduce((leader, result) => (lead(result, leader) > 0 ? result : leader));
  const { sampleWeight, signal } = options;
  const chosen = build(recipeAt(recipeOf(estimator), best.options));
  const fitted = await fitInSession(
    withoutIntervals(chosen),
    plan.data.rows,
    y,
    { sampleWeight, signal },
    plan.session,
  );
  plan.session?.release();
  const { model } =
    fitted.kind === "regressor" && wantsIntervals(chosen)
      ? await calibrateIntervals(fitted, chosen, plan.data.rows, y, {
          ...options,
          metric: undefined,
          onProgress: undefined,
        })
      : { model: fitted };
  const missed = best.warnings.filter(({ code }) => code === "NEVER_PREDICTED");
  const warnings = [...plan.warnings, ...failureWarnings(failed), ...missed];
  return { best, model, results, metric: plan.scorer.name, baseline: plan.baseline, warnings };
}

/** A value out of range fails its own points, but a misspelt option fails the whole search. */
function refusalOf(recipe: Parameters<typeof build>[0]): SvmError | undefined {
  try {
    build(recipe);
    return undefined;
  } catch (error) {
    if (error instanceof SvmError && error.code !== "UNKNOWN_OPTION") return error;
    throw error;
  }
}

function failureWarnings(failed: readonly FailedPoint[]): Warning[] {
  if (failed.length === 0) return [];
  const [{ options, error }] = failed;
  const place = Object.entries(options).map(
    ([name, value]) => `${name} = ${typeof value === "object" ? JSON.stringify(value) : value}`,
  );
  const found = `${failed.length} of the grid's points failed, the first at ${place.join(", ")}.`;
  return [warning("POINTS_FAILED", `${found} ${error.finding ?? error.message}`, ...(error.remedies ?? []))];
}
