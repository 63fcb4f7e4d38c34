// Turns candidates into tasks, hands those to the executor, and scores what comes back.

import type { Warning } from "@svm/linalg";
import { describe, remedy, SvmError, sum, warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { Recipe } from "../estimators/recipe.js";
import { testRowsOf } from "../folds/listed.js";
import { unpackError } from "../runtime/messages.js";
import type { OutputValue } from "./outputs.js";
import type { Plan } from "./plan.js";
import type { FitOutcome, FoldOutput, SearchTask } from "./task.js";
import type { Weighting } from "./weighting.js";

/** Candidates that differ only in C. */
export interface Path extends Pick<SearchTask, "recipe" | "path"> {
  /** By fold. */
  readonly weightings?: readonly Weighting[];
}

/** Where a fit's output belongs: its fold, and the rows that this held out. */
interface FitPlace {
  readonly fold: number;
  readonly rows: readonly number[];
}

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

interface RunOptions {
  /** Sees each fit's output. */
  onOutput?(place: FitPlace, output: FoldOutput): void;
  /** Given, the last fold runs first. Unless one of its scores is then promising, the others are left out. */
  readonly isPromising?: (score: number) => boolean;
}

/** For each path and each of its points, the scores or the first fold's error. */
export async function runPaths(
  plan: Plan,
  paths: readonly Path[],
  { onOutput, isPromising }: RunOptions = {},
): Promise<(FoldScores | SvmError)[][]> {
  const { data, scorer, onProgress } = plan;
  const started = performance.now();
  const heldOut = testRowsOf(data);
  const classSizes = new Map<Label, number>();
  if (plan.kind === "classifier" && scorer.output === "predictions")
    for (const row of heldOut.flat()) classSizes.set(data.y[row], (classSizes.get(data.y[row]) ?? 0) + 1);
  // Fold by fold, so that quick and slow paths are mixed and the time left can be estimated.
  const tasks = heldOut.flatMap((_, fold) =>
    paths.map(
      ({ weightings, ...path }): SearchTask => ({
        ...path,
        fold,
        output: scorer.output,
        ...(weightings && { weighting: weightings[fold] }),
      }),
    ),
  );
  const sizes = tasks.map(({ path }) => path?.length ?? 1);
  const fitsDone = tasks.map(() => 0);
  const total = sum(sizes);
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
    onOutput?.({ fold, rows }, outcome);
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
  const execute = async (first: number, end: number): Promise<void> => {
    try {
      await plan.executor.run({
        data,
        tasks: tasks.slice(first, end),
        signal,
        onFit: (k) => guarded(() => advance(first + k, 1)),
        onResult: (k, outcomes) =>
          guarded(() => {
            scored[first + k] = outcomes.map((outcome) => score(tasks[first + k].fold, outcome));
            advance(first + k, Infinity);
          }),
      });
      signal.throwIfAborted();
    } catch (error) {
      // The other workers stop too.
      controller.abort(error);
      throw error;
    }
    const lost = sizes.findIndex((size, index) => index >= first && index < end && scored[index]?.length !== size);
    if (lost >= 0) throw new SvmError("WORKER_FAILED", `The executor ended without the results of task ${lost}.`);
  };
  const waiting = isPromising ? tasks.length - paths.length : 0;
  await execute(waiting, tasks.length);
  const goesOn = scored.flat().some((fit) => fit instanceof SvmError || isPromising?.(fit.score));
  if (waiting > 0 && goesOn) await execute(0, waiting);
  const run = [...heldOut.keys()].filter((fold) => scored[fold * paths.length]);
  return paths.map((_, k) =>
    scored[run[0] * paths.length + k].map((_, point) =>
      overFolds(
        run.map((fold) => scored[fold * paths.length + k][point]),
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
