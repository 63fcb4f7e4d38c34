// The unit of a search: one fold, and a path of C with every other option fixed. It is plain data, and its result is the
// same on any thread or machine.

import { type Matrix, range, toMatrix } from "@svm/linalg";
import { runSteps, type Steps } from "@svm/qp/internal";
import { buildParts } from "../estimators/build.js";
import { fitPath } from "../estimators/path.js";
import { type Recipe, withOptions } from "../estimators/recipe.js";
import { fitSteps, joinSteps, type Staged } from "../estimators/stages.js";
import { heldOutModel } from "../models/gpu-decisions.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { Warning } from "../models/report.js";
import { encodeLabels, type Label } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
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

/** A fold's rows as the estimator gets them, and the way to a fitted model's output for its held-out rows. */
export interface StagedFold {
  readonly staged: Staged;
  /** The model that is to answer, and the rows to ask it about. */
  heldOut(fitted: Model): { readonly model: Model; readonly rows: Rows };
  /** With a GPU, the held-out rows are among the staged ones, at `places`. */
  readonly onGpu?: { readonly session: GpuSession; readonly places: Int32Array };
}

export function runTask(data: SearchData, task: SearchTask, threads: number, onFit: () => void): FitOutcome[] {
  const stage = ({ transformers, estimator }: ReturnType<typeof buildParts>): StagedFold => {
    const { training, heldOut } = splitFold(data, task);
    const staged = fitSteps(transformers, estimator, training);
    return { staged, heldOut: (fitted) => ({ model: joinSteps(staged, fitted), rows: heldOut }) };
  };
  return runSteps(fitTask(data, task, threads, stage, onFit));
}

export function* fitTask(
  data: SearchData,
  task: SearchTask,
  threads: number,
  stage: (parts: ReturnType<typeof buildParts>) => StagedFold,
  onFit: () => void,
): Steps<FitOutcome[]> {
  const changes = task.path?.map((C) => ({ threads, C })) ?? [{ threads }];
  const outcomes: FitOutcome[] = [];
  const record = (outcome: FitOutcome): void => {
    outcomes.push(outcome);
    onFit();
  };
  try {
    const parts = changes.map((change) => buildParts(withOptions(task.recipe, change)));
    const fold = stage(parts[0]);
    const estimators = parts.map(({ estimator }) => estimator);
    yield* fitPath(estimators, fold.staged, fold.onGpu?.session, function* (fitted) {
      record("error" in fitted ? { error: packError(fitted.error) } : yield* outcomeOf(fitted, fold, data, task));
    });
  } catch (error) {
    while (outcomes.length < changes.length) record({ error: packError(error) });
  }
  return outcomes;
}

function* outcomeOf(fitted: Model, fold: StagedFold, data: SearchData, { output }: SearchTask): Steps<FitOutcome> {
  try {
    const { model, rows } = fold.heldOut(fitted);
    const decided = fold.onGpu
      ? yield* heldOutModel(model, rows as Matrix, fold.onGpu.places, fold.onGpu.session)
      : model;
    const values = outputOf(decided, rows, output, () => classesOf(data));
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
