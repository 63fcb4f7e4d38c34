// The unit of a search: one fold, and a path of C with every other option fixed. It is plain data, and its result is the
// same on any thread or machine.

import { type Matrix, range, toMatrix } from "@svm/linalg";
import { buildParts } from "../estimators/build.js";
import { fitPath } from "../estimators/path.js";
import { type Recipe, withOptions } from "../estimators/recipe.js";
import { fitSteps, joinSteps, type Staged } from "../estimators/stages.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { Warning } from "../models/report.js";
import { encodeLabels, type Label } from "../multiclass/labels.js";
import { type PackedError, packError } from "../runtime/messages.js";
import { type Folds, rowsOfFold } from "./listed-folds.js";
import { type Output, type OutputValue, outputOf } from "./outputs.js";
import { selectRows } from "./split.js";

/** What all the tasks of a search share. */
export interface SearchData extends Folds {
  readonly rows: Rows;
  readonly y: readonly Label[];
  readonly weights: Float64Array;
}

export interface SearchTask {
  readonly recipe: Recipe;
  readonly fold: number;
  /** Rising, so that each fit starts from the last. `null` is one fit with the recipe as it is. */
  readonly path: readonly number[] | null;
  readonly output: Output;
}

/** One fit of a task: its output for the held-out rows, or why there is none. */
export type FitOutcome =
  | { readonly values: readonly OutputValue[]; readonly converged: boolean; readonly warnings: readonly Warning[] }
  | { readonly error: PackedError };

/** A task as a worker is sent it. One without `data` uses the last that was sent. */
export interface TaskCall {
  readonly kind: "task";
  readonly data: SearchData | undefined;
  readonly task: SearchTask;
  readonly threads: number;
}

export function runTask(data: SearchData, task: SearchTask, threads: number, onFit: () => void): FitOutcome[] {
  const changes = task.path?.map((C) => ({ threads, C })) ?? [{ threads }];
  const outcomes: FitOutcome[] = [];
  const record = (outcome: FitOutcome): void => {
    outcomes.push(outcome);
    onFit();
  };
  try {
    const parts = changes.map((change) => buildParts(withOptions(task.recipe, change)));
    const { training, heldOut } = splitFold(data, task);
    const staged = fitSteps(parts[0].transformers, parts[0].estimator, training);
    for (const fitted of fitPath(
      parts.map(({ estimator }) => estimator),
      staged,
    ))
      record(
        "error" in fitted
          ? { error: packError(fitted.error) }
          : outcomeOf(fitted, staged, (model) => outputOf(model, heldOut, task.output, () => classesOf(data))),
      );
  } catch (error) {
    while (outcomes.length < changes.length) record({ error: packError(error) });
  }
  return outcomes;
}

function outcomeOf(fitted: Model, staged: Staged, valuesOf: (model: Model) => OutputValue[]): FitOutcome {
  try {
    const model = joinSteps(staged, fitted);
    const values = valuesOf(model);
    return { values, converged: model.report.converged, warnings: fitted.report.warnings.filter(isAboutTheFit) };
  } catch (error) {
    return { error: packError(error) };
  }
}

/** Only the final model warns about unscaled data, so that the warning comes once. */
function isAboutTheFit({ code }: Warning): boolean {
  return code !== "UNSCALED_FEATURES";
}

/** The sorted classes of the rows that take part. */
export function classesOf({ y, weights }: Pick<SearchData, "y" | "weights">): Label[] {
  const labels = y.filter((_, row) => weights[row] > 0);
  return encodeLabels(labels, labels.length).classes;
}

function splitFold(
  { rows: sent, y, weights, ...folds }: SearchData,
  { recipe, fold }: SearchTask,
): { training: Pick<Staged, "rows" | "y" | "sampleWeight">; heldOut: Rows } {
  const rows = Array.isArray(sent) ? sent : toMatrix(sent as Matrix);
  const all = range(y.length);
  const { train, test } = rowsOfFold(folds, fold);
  const trained = new Set(train);
  const isTraining = (row: number): boolean => trained.has(row);
  const heldOut = selectRows(rows, test);
  // The columns of a kernel table are the training rows too, so the held-out ones stay in place with weight 0.
  if (recipe.at(-1)?.options.kernel === "precomputed")
    return {
      training: { rows, y, sampleWeight: weights.map((weight, row) => (isTraining(row) ? weight : 0)) },
      heldOut,
    };
  // classWeight may name a class that these rows lack, so such a class's rows stay, with weight 0.
  const present = recipe.at(-1)?.options.classWeight ? new Set(y.filter((_, row) => isTraining(row))) : undefined;
  const kept = all.filter((row) => isTraining(row) || present?.has(y[row]) === false);
  const training = {
    rows: selectRows(rows, kept),
    y: Array.from(kept, (row) => y[row]),
    sampleWeight: Array.from(kept, (row) => (isTraining(row) ? weights[row] : 0)),
  };
  return { training, heldOut };
}
