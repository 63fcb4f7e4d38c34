// The unit of a search: one fold, and a path of C with every other option fixed. It is plain data, and its result is the
// same on any thread or machine.

import type { Rows } from "@svm/features";
import type { CsrMatrix, Warning } from "@svm/linalg";
import { gather, type Matrix, type MatrixLike, range } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { encodeLabels } from "@svm/metrics/internal";
import type { AnyModel, Model } from "@svm/model";
import { runSteps, type Steps } from "@svm/qp/internal";
import { calibrate, needsFolds } from "../calibration/calibrate.js";
import { buildParts } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { fitPath, type PathFit } from "../estimators/path.js";
import { type Recipe, withOptions } from "../estimators/recipe.js";
import { fitSteps, joinSteps, type Staged } from "../estimators/stages.js";
import type { Folds } from "../folds/listed.js";
import { rowsOfFold } from "../folds/listed.js";
import { checkedRows, selectRows } from "../folds/rows.js";
import type { Splitting } from "../folds/splitter.js";
import { splittingOfRows } from "../folds/splitter.js";
import type { GpuSession } from "../runtime/gpu.js";
import { type PackedError, packError } from "../runtime/messages.js";
import type { FitRuntime } from "../runtime/runtime.js";
import { fitRuntime, withHeldOutDecisions } from "../runtime/runtime.js";
import { FitSeries } from "../training/series.js";
import { type Output, type OutputValue, outputOf } from "./outputs.js";
import { withSharedDecisions } from "./shared-decisions.js";
import type { Weighting } from "./weighting.js";
import { influenceOf, weighColumns } from "./weighting.js";

/** What all the tasks of a search share. */
export interface SearchData extends Folds {
  /** For the folds within a fold, which calibrate its probabilities. */
  readonly splitting: Pick<Splitting, "groups" | "times">;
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
  readonly weighting?: Weighting;
}

/** One fit of a task: its output for the held-out rows, or why there is none. */
export type FitOutcome = FoldOutput | { readonly error: PackedError };

export interface FoldOutput {
  readonly values: readonly OutputValue[];
  readonly converged: boolean;
  readonly warnings: readonly Warning[];
  /** By column, if the task's weighting asked for it. */
  readonly influence?: readonly number[];
}

/** A task as a worker is sent it. One without `data` uses the last that was sent. */
export interface TaskCall {
  readonly kind: "task";
  readonly data: SearchData | undefined;
  readonly task: SearchTask;
  readonly threads: number;
}

/** A fold whose steps have been fitted. */
export interface StagedFold {
  readonly staged: Staged;
  readonly splitting: Splitting;
  /** The held-out rows after the steps, and their places among all the rows. */
  readonly heldOut: Matrix;
  readonly places: Int32Array;
}

export function runTask(data: SearchData, task: SearchTask, threads: number, onFit: () => void): FitOutcome[] {
  return runSteps(fitTask(data, task, { threads, onFit }));
}

interface TaskHost {
  readonly threads: number;
  readonly onFit: () => void;
  readonly session?: GpuSession;
  /** May answer with the fold that an earlier task staged. */
  readonly reuse?: (stage: () => StagedFold) => StagedFold;
}

export function* fitTask(data: SearchData, task: SearchTask, host: TaskHost): Steps<FitOutcome[]> {
  const { threads, onFit, session, reuse = (stage) => stage() } = host;
  const changes = task.path?.map((C) => ({ threads, C })) ?? [{ threads }];
  const runtimeOf = ({ options }: Estimator): FitRuntime => fitRuntime(options, session);
  const outcomes: FitOutcome[] = [];
  const record = (outcome: FitOutcome): void => {
    outcomes.push(outcome);
    onFit();
  };
  try {
    const parts = changes.map((change) => buildParts(withOptions(task.recipe, change)));
    const estimators = parts.map(({ estimator }) => estimator);
    const fold = reuse(() => stageFold(data, task, parts[0], runtimeOf(estimators[0])));
    yield* fitPath(estimators, fold.staged, runtimeOf, function* (fits) {
      const models: PathFit["fitted"][] = [];
      for (const fit of fits) models.push(yield* heldOutModel(fit, fold, runtimeOf(fit.estimator)));
      const sound = models.filter((model): model is AnyModel => !("error" in model));
      // A GPU has already decided.
      const ready = session ? sound : withSharedDecisions(sound, fold.staged.rows as MatrixLike, fold.heldOut);
      for (const [k, model] of models.entries())
        record(
          "error" in model
            ? { error: packError(model.error) }
            : outcomeOf(ready[sound.indexOf(model)], fits[k].fitted as Model, fold.heldOut, task, data),
        );
    });
  } catch (error) {
    while (outcomes.length < changes.length) record({ error: packError(error) });
  }
  return outcomes;
}

/** The model that answers for the fold's held-out rows, in the target's own units. */
function* heldOutModel(
  { fitted, estimator }: PathFit,
  fold: StagedFold,
  runtime: FitRuntime,
): Steps<PathFit["fitted"]> {
  if ("error" in fitted) return fitted;
  const { staged, splitting, heldOut, places } = fold;
  const request = { X: staged.rows, y: staged.y, options: { sampleWeight: staged.sampleWeight }, splitting };
  try {
    const { model } = needsFolds(estimator, {})
      ? yield* calibrate(estimator, fitted, request, new FitSeries(undefined, runtime))
      : { model: fitted };
    const joined = joinSteps({ ...staged, steps: [], warnings: [] }, model);
    return yield* withHeldOutDecisions(joined, heldOut, places, runtime);
  } catch (error) {
    return { error };
  }
}

/** `fitted` is `model` before it was calibrated, and put in the target's units. */
function outcomeOf(model: AnyModel, fitted: Model, heldOut: Matrix, task: SearchTask, data: SearchData): FitOutcome {
  try {
    const values = outputOf(model as Model, heldOut, task.output, () => classesOf(data));
    const { converged, warnings } = model.report;
    const measured = task.weighting?.measures && {
      influence: influenceOf(fitted, heldOut as CsrMatrix, task.weighting),
    };
    return { values, converged, warnings: warnings.filter(isAboutTheFit), ...measured };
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

function stageFold(
  data: SearchData,
  { fold, weighting }: SearchTask,
  { transformers, estimator }: ReturnType<typeof buildParts>,
  runtime: FitRuntime,
): StagedFold {
  const { y, weights } = data;
  const given = checkedRows(data.rows);
  const rows = weighting ? weighColumns(given as CsrMatrix, weighting) : given;
  const { train, test } = rowsOfFold(data, fold);
  const own = new Float64Array(y.length);
  for (const row of train) own[row] = weights[row];
  // Other rows may stay, with weight 0. A kernel table's columns need them all, and so does a GPU, which then gets them
  // only once. classWeight may name a class that the fold lacks, so such a class's rows stay too.
  const keepsAll =
    runtime.gpu !== undefined || ("kernel" in estimator.options && estimator.options.kernel === "precomputed");
  const present = estimator.options.classWeight ? new Set(Array.from(train, (row) => y[row])) : undefined;
  const kept = range(y.length).filter((row) => keepsAll || own[row] > 0 || present?.has(y[row]) === false);
  const training = {
    rows: keepsAll ? rows : selectRows(rows, kept),
    y: Array.from(kept, (row) => y[row]),
    sampleWeight: gather(own, kept),
  };
  const staged = fitSteps(transformers, estimator, training, runtime);
  const heldOut = staged.steps.reduce<Rows>(
    (X, step) => step.transform(X, runtime.cpu),
    selectRows(rows, test),
  ) as Matrix;
  return { staged, splitting: splittingOfRows(data.splitting, kept, y.length), heldOut, places: test };
}
