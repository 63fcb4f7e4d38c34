// Turns candidates into tasks, hands those to the executor, and scores what comes back.

import { describe, remedy, SvmError, sum, warning } from "@svm/linalg";
import type { Recipe } from "../estimators/recipe.js";
import type { Warning } from "../models/report.js";
import type { Label } from "../multiclass/labels.js";
import { unpackError } from "../runtime/messages.js";
import { testRowsOf } from "./listed-folds.js";
import type { OutputValue } from "./outputs.js";
import type { Plan } from "./plan.js";
import type { FitOutcome, SearchTask } from "./task.js";

/** Candidates that differ only in C. */
export type Path = Pick<SearchTask, "recipe" | "path">;

export interface FoldScores {
  /** The mean over the folds. */
  readonly score: number;
  /** The folds' standard deviation. */
  readonly deviation: number;
  readonly scores: readonly number[];
  /** Whether every fit converged. */
  readonly converged: boolean;
  readonly warnings: readonly Warning[];
}

type Scored =
  { score: number; converged: boolean; warnings: readonly Warning[]; predicted: Set<OutputValue> } | SvmError;

export function onePoint(recipe: Recipe): Path {
  return { recipe, path: null };
}

/** For each path and each of its points, the scores or the first fold's error. `onValues` sees each fit's output. */
export async function runPaths(
  plan: Plan,
  paths: readonly Path[],
  onValues?: (fold: number, rows: readonly number[], values: readonly OutputValue[]) => void,
): Promise<(FoldScores | SvmError)[][]> {
  const { data, scorer, onProgress } = plan;
  const started = performance.now();
  const heldOut = testRowsOf(data);
  const classSizes = new Map<Label, number>();
  if (plan.kind === "classifier" && scorer.output === "predictions")
    for (const row of heldOut.flat()) classSizes.set(data.y[row], (classSizes.get(data.y[row]) ?? 0) + 1);
  // Fold by fold, so that quick and slow paths are mixed and the time left can be estimated.
  const tasks = heldOut.flatMap((_, fold) =>
    paths.map((path): SearchTask => ({ ...path, fold, output: scorer.output })),
  );
  const sizes = tasks.map(({ path }) => path?.length ?? 1);
  const [fitsDone, total] = [tasks.map(() => 0), sum(sizes)];
  const scored = new Array<Scored[]>(tasks.length);
  let done = 0;

  const controller = new AbortController();
  const signal = plan.signal ? AbortSignal.any([plan.signal, controller.signal]) : controller.signal;
  const guarded = (work: () => void): void => {
    try {
      if (!signal.aborted) work();
    } catch (error) {
      controller.abort(error);
    }
  };
  const advance = (index: number, fits: number): void => {
    const step = Math.min(fits, sizes[index] - fitsDone[index]);
    if (step === 0) return;
    fitsDone[index] += step;
    done += step;
    onProgress?.({ fraction: done / total, done, total, seconds: (performance.now() - started) / 1000 });
  };
  const score = (fold: number, outcome: FitOutcome): Scored => {
    if ("error" in outcome) return unpackError(outcome.error);
    const { values, converged, warnings } = outcome;
    const rows = heldOut[fold];
    onValues?.(fold, rows, values);
    return {
      score: scorer.score(
        rows.map((row) => data.y[row]),
        [...values],
      ),
      converged,
      warnings,
      predicted: new Set(classSizes.size > 0 ? values : []),
    };
  };
  try {
    await plan.executor.run({
      data,
      tasks,
      signal,
      onFit: (index) => guarded(() => advance(index, 1)),
      onResult: (index, outcomes) =>
        guarded(() => {
          scored[index] = outcomes.map((outcome) => score(tasks[index].fold, outcome));
          advance(index, Infinity);
        }),
    });
    signal.throwIfAborted();
  } catch (error) {
    // The other workers stop too.
    controller.abort(error);
    throw error;
  }
  const lost = sizes.findIndex((size, index) => scored[index]?.length !== size);
  if (lost >= 0) throw new SvmError("WORKER_FAILED", `The executor ended without the results of task ${lost}.`);
  return paths.map((_, k) =>
    scored[k].map((_, point) =>
      overFolds(
        heldOut.map((_, fold) => scored[fold * paths.length + k][point]),
        classSizes,
      ),
    ),
  );
}

/** Classes too small to be in every fold have their own warning. */
function neverPredicted(
  folds: readonly Exclude<Scored, SvmError>[],
  classSizes: ReadonlyMap<Label, number>,
): Warning[] {
  const missed = [...classSizes].filter(
    ([label, size]) => size >= folds.length && !folds.some(({ predicted }) => predicted.has(label)),
  );
  if (missed.length === 0) return [];
  const sizes = [...classSizes.values()];
  const baseline = `${((100 * Math.max(...sizes)) / sum(sizes)).toFixed(2)}%`;
  const others = missed.length > 1 ? ` and ${missed.length - 1} more are` : " is";
  const message = `The class ${describe(missed[0][0])}${others} never predicted in cross-validation. Always answering the majority class has an accuracy of ${baseline}.`;
  return [
    warning(
      "NEVER_PREDICTED",
      message,
      remedy("Weight the classes equally", "classWeight", "balanced"),
      remedy("Score them equally", "metric", "balancedAccuracy"),
    ),
  ];
}

function overFolds(all: readonly Scored[], classSizes: ReadonlyMap<Label, number>): FoldScores | SvmError {
  const failed = all.findIndex((fold) => fold instanceof SvmError);
  const error = all[failed];
  if (error instanceof SvmError)
    return new SvmError(error.code, `Fold ${failed + 1} of ${all.length}: ${error.finding}`, error);
  const folds = all as Exclude<Scored, SvmError>[];
  const scores = folds.map(({ score }) => score);
  const score = sum(scores) / scores.length;
  return {
    score,
    deviation: Math.sqrt(sum(scores.map((other) => (other - score) ** 2)) / scores.length),
    scores,
    converged: folds.every(({ converged }) => converged),
    warnings: [
      ...new Map(folds.flatMap(({ warnings }) => warnings).map((warning) => [warning.code, warning])).values(),
      ...neverPredicted(folds, classSizes),
    ],
  };
}
