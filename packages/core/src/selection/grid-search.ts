import type { Rows } from "@svm/features";
import type { Warning } from "@svm/linalg";
import { type Diagnostic, SvmError, type SvmErrorCode, warning } from "@svm/linalg";
import type { Label, LabelSet } from "@svm/metrics";
import type { AnyModel, Classifier, Model, MultiLabelModel } from "@svm/model";
import { build } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { fitElsewhere } from "../estimators/fit-async.js";
import { recipeOf } from "../estimators/recipe.js";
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
  y: ArrayLike<L | LabelSet<L> | null | undefined>,
  options: SearchOptions<L> = {},
): Promise<GridSearchResult<ModelOf<E, L>>> {
  const plan = planSearch("gridSearch", estimator, X, y, options);
  try {
    const { best, ...others } = summarise(plan, await scoreGrid(plan, grid));
    const chosen = build(recipeAt(recipeOf(estimator), best.options));
    const request = {
      X: plan.data.rows,
      y,
      options: { sampleWeight: options.sampleWeight },
      splitting: plan.splitting,
    };
    const { model } = await fitElsewhere(chosen, request, options.signal, plan.session);
    return { best, model: model as ModelOf<E, L>, ...others };
  } finally {
    plan.session?.release();
  }
}

export async function scoreGrid(plan: Plan, grid: Grid | readonly Grid[]): Promise<(ScoredPoint | FailedPoint)[]> {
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
  return outcomes.map((outcome, place) => resultAt(points[place], outcome as FoldScores | SvmError));
}

export function resultAt(options: GridPoint, outcome: FoldScores | SvmError): ScoredPoint | FailedPoint {
  if (!(outcome instanceof SvmError)) return { options, ...outcome };
  return { options, score: null, error: warning(outcome.code, outcome.finding, ...outcome.remedies) };
}

/** A search's result without the fit that follows it. Of the points with the best score, `preferred` wins, or else the first. */
export function summarise(
  plan: Plan,
  results: GridSearchResult["results"],
  preferred?: ScoredPoint | FailedPoint,
): Omit<GridSearchResult, "model"> {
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
  const best = [...(preferred ? [preferred] : []), ...results]
    .filter((result) => result.score !== null)
    .reduce((leader, result) => (lead(result, leader) > 0 ? result : leader));
  const missed = best.warnings.filter(({ code }) => code === "NEVER_PREDICTED");
  const warnings = [...plan.warnings, ...failureWarnings(failed), ...missed];
  return { best, results, metric: plan.scorer.name, baseline: plan.baseline, warnings };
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
