// What a search and a cross-validation both begin with: checked input, split into folds.

import type { Rows } from "@svm/features";
import { TableEncoder } from "@svm/features";
import type { Warning } from "@svm/linalg";
import {
  checkOptions,
  describe,
  either,
  FUNCTION,
  isRecord,
  LIST,
  numberRule,
  type Rule,
  range,
  remedy,
  SvmError,
  sum,
  toSampleWeights,
  WHOLE,
} from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkLabelSets, checkLabels, LABEL, toTargets } from "@svm/metrics/internal";
import { GPU, SIGNAL } from "@svm/model/internal";
import { Estimator } from "../estimators/estimator.js";
import { packRows } from "../estimators/packing.js";
import { type Recipe, recipeOf, withOptions } from "../estimators/recipe.js";
import type { Fold } from "../folds/listed.js";
import { testRowsOf } from "../folds/listed.js";
import { rowCount } from "../folds/rows.js";
import type { Splitting } from "../folds/splitter.js";
import { DEFAULT_FOLDS, Splitter, strataOf } from "../folds/splitter.js";
import type { OrderBy } from "../folds/times.js";
import { ORDER_BY_OR_NONE, timeOrderOf, toTimes } from "../folds/times.js";
import { type Gpu, GpuSession, gpuNotUsed } from "../runtime/gpu.js";
import { type Executor, threadExecutor } from "./executor.js";
import { gpuExecutor } from "./gpu-executor.js";
import { type Metric, type Scorer, scorerOf } from "./scoring.js";
import { classesOf, type SearchData } from "./task.js";

/** What `onProgress` is told during a search. */
export interface SearchProgress {
  /** From 0 to 1. */
  readonly fraction: number;
  /** Fits, one for each point and fold. */
  readonly done: number;
  readonly total: number;
  readonly seconds: number;
}

/** For `crossValidate` and `gridSearch`. */
export interface SearchOptions<L extends Label = Label> {
  /** A number of folds, 5 unless given, which are shuffled and stratified by class. Or your own folds. */
  readonly folds?: number | readonly Fold[];
  /** With the rows' times, each fold is tested on rows later than all that it was trained on. A table that is sorted by a date gives its own, unless this is `false`. */
  readonly orderBy?: OrderBy | false;
  /** A name for each row. Rows of one group stay in one fold. */
  readonly groups?: ArrayLike<Label>;
  /** "accuracy" unless given, "r2" for a regression, or "microF1" for sets of labels. */
  readonly metric?: Metric<L>;
  /** The class that "averagePrecision" looks for. Unless given, the later one, or a one-class model's outliers. */
  readonly positive?: Label;
  /** For the fits. Scores count each row once, and a row of weight 0 not at all. */
  readonly sampleWeight?: ArrayLike<number>;
  /** For the folds. 0 unless given. */
  readonly seed?: number;
  /** Unless given, as many workers as the estimator's `threads`. */
  readonly executor?: Executor;
  /** From `openGpu` of `@svm/gpu`. The fits then run on it, one after another. */
  readonly gpu?: Gpu | undefined;
  readonly signal?: AbortSignal | undefined;
  /** An exception from it ends the search. */
  readonly onProgress?: (progress: SearchProgress) => void;
}

export interface Plan extends Pick<SearchOptions, "signal" | "onProgress"> {
  readonly kind: Estimator["kind"];
  readonly recipe: Recipe;
  readonly data: SearchData;
  readonly splitting: Splitting;
  readonly scorer: Scorer;
  readonly baseline: number | null;
  readonly executor: Executor;
  /** Whoever made the plan releases it. */
  readonly session: GpuSession | undefined;
  readonly warnings: readonly Warning[];
}

export const METRIC: Rule = {
  expected: "a name or a function",
  accepts: (value) => ["string", "function"].includes(typeof value),
};

export const FOLDS: Rule = either(
  numberRule("a whole number ≥ 2", (count) => Number.isSafeInteger(count) && count >= 2),
  { expected: "an array of { train, test }", accepts: (value) => Array.isArray(value) && value.length > 0 },
);

export function planSearch(
  owner: string,
  estimator: Estimator,
  X: Rows,
  given: ArrayLike<unknown>,
  options: SearchOptions<never>,
): Plan {
  if (!(estimator instanceof Estimator))
    throw new SvmError(
      "INVALID_OPTION",
      `${owner} takes an estimator first, such as new SVC(), got ${describe(estimator)}.`,
    );
  const {
    folds = DEFAULT_FOLDS,
    groups,
    orderBy,
    metric,
    positive,
    sampleWeight,
    seed = 0,
    executor,
    gpu,
    signal,
    onProgress,
  } = checkOptions(owner, options, {
    folds: FOLDS,
    groups: LIST,
    orderBy: ORDER_BY_OR_NONE,
    metric: METRIC,
    positive: LABEL,
    sampleWeight: LIST,
    seed: WHOLE,
    executor: { expected: "an executor", accepts: (value) => isRecord(value) && typeof value.run === "function" },
    gpu: GPU,
    signal: SIGNAL,
    onProgress: FUNCTION,
  });
  signal?.throwIfAborted();
  if (gpu && executor) throw new SvmError("INVALID_OPTION", "A search runs on a GPU or on an executor, not on both.");
  const session = gpu && new GpuSession(gpu, signal);
  const { kind } = estimator;
  const rows = packRows(recipeOf(estimator), X);
  const count = rowCount(rows);
  if (typeof folds === "number" && folds > count)
    throw new SvmError("INVALID_DATA", `${count} rows cannot be split into ${folds} folds.`, [
      remedy("Use fewer", "folds"),
    ]);
  const encoder = estimator.steps?.[0] instanceof TableEncoder ? estimator.steps[0] : undefined;
  const targets = estimator.forFolds(rows, given, toSampleWeights(sampleWeight, count));
  const { y, weights } = targets;
  (kind === "regressor" ? toTargets : kind === "multi-label" ? checkLabelSets : checkLabels)(y, count);
  const included = range(count).filter((row) => weights[row] > 0);
  const hasClasses = kind === "classifier" || kind === "one-class";
  const labels = Array.from(y);
  const scorer = scorerOf(kind, metric, hasClasses ? classesOf({ y: labels, weights }) : [], positive);
  const times =
    orderBy === undefined
      ? encoder && timeOrderOf(rows, encoder.options, folds)?.times
      : orderBy === false
        ? undefined
        : toTimes(orderBy, rows, count, (row) => weights[row] > 0, encoder?.options);
  const splitting = { groups: groups && Array.from(groups), times, folds, seed };
  const split = new Splitter(splitting, strataOf(kind, y), weights).folds();
  const tests = testRowsOf(split).map((test) => test.map((row) => y[row]));
  const rarity = hasClasses ? rareClassWarnings(y, included, tests.length) : [];
  if (scorer.output === "decisions") checkBothClasses(tests, scorer, rarity);
  const notUsed = gpu && gpuNotUsed(estimator.options);
  const baselines = tests.map((actual) => scorer.baseline(actual));
  return {
    recipe: recipeForFolds(recipeOf(targets.estimator), scorer),
    data: { rows, y: labels, weights, splitting: { groups: splitting.groups, times }, ...split },
    splitting,
    baseline: baselines.includes(null) ? null : sum(baselines as number[]) / tests.length,
    executor:
      executor ??
      (session ? gpuExecutor(session, estimator.options.threads) : threadExecutor(estimator.options.threads)),
    warnings: [...targets.warnings, ...rarity, ...(notUsed ? [notUsed] : [])],
    kind,
    scorer,
    session,
    signal,
    onProgress,
  };
}

/** Without the calibrations that the score does not depend on, each of which takes five more fits. */
function recipeForFolds(recipe: Recipe, { output }: Scorer): Recipe {
  const unneeded = { intervals: false, ...(output === "decisions" && { probability: false, calibration: undefined }) };
  const { options } = recipe[recipe.length - 1];
  return withOptions(recipe, Object.fromEntries(Object.entries(unneeded).filter(([name]) => name in options)));
}

function checkBothClasses(tests: readonly Label[][], { name }: Scorer, rarity: readonly Warning[]): void {
  const fold = tests.findIndex((actual) => new Set(actual).size < 2);
  if (fold < 0) return;
  const found =
    rarity[0]?.message ?? `Every row that fold ${fold + 1} is tested on is of the class ${describe(tests[fold][0])}.`;
  const metric = name === "averagePrecision" ? "Average precision" : "ROC AUC";
  throw new SvmError("INVALID_DATA", `${found} ${metric} needs both classes in each.`, [
    remedy("Use fewer folds", "folds"),
  ]);
}

function rareClassWarnings(y: ArrayLike<Label>, rows: Int32Array, folds: number): Warning[] {
  const counts = new Map<Label, number>();
  for (const row of rows) counts.set(y[row], (counts.get(y[row]) ?? 0) + 1);
  const [label, count] = [...counts].reduce((rarest, entry) => (entry[1] < rarest[1] ? entry : rarest));
  if (count >= folds || folds === rows.length) return [];
  const message = `The class ${describe(label)} has only ${count} of the rows, so some of the ${folds} folds lack it and its score is unreliable.`;
  return [{ code: "RARE_CLASS", message }];
}
