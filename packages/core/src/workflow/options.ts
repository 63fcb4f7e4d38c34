// What `trainModel` takes.

import type { Rows, TableEncoderOptions } from "@svm/features";
import { checkOptions, FUNCTION, numberRule, OBJECT, oneOf, type Rule, type Warning, WHOLE } from "@svm/linalg";
import { ESTIMATORS, type EstimatorName } from "../estimators/build.js";
import { THRESHOLD_RULES } from "../metrics/choose-threshold.js";
import type { Label } from "../multiclass/labels.js";
import { GPU, type Gpu } from "../runtime/gpu.js";
import { SIGNAL } from "../runtime/run-async.js";
import type { Grid } from "../selection/grid.js";
import type { GridSearchResult } from "../selection/grid-search.js";
import { FOLDS, type SearchOptions } from "../selection/plan.js";
import { ORDER_BY, type OrderBy } from "../selection/times.js";

/** Rows of named cells, one of which is the target. The result of `parseCsv` is one. */
export interface Table {
  readonly rows: readonly Readonly<Record<string, unknown>>[];
  /** In the file's order. Unless given, the keys of the rows. */
  readonly columns?: readonly string[];
  /** Each row's line in its file, which errors then name. */
  readonly lines?: readonly number[];
  /** The values of columns that hold categories, even where they are numbers, as `parseArff` gives them. */
  readonly categories?: ReadonlyMap<string, readonly Label[]>;
  readonly dialect?: TableEncoderOptions["dialect"] & { readonly header?: boolean };
}

/** Rows of numbers, and a target for each. The result of `parseLibsvm` is one. */
export interface LabelledRows {
  readonly X: Rows;
  readonly y: ArrayLike<Label | readonly Label[] | null>;
  /** The index base of the file, which the model keeps. */
  readonly zeroBased?: boolean;
  /** Rows of one group stay together, in folds and when held out. */
  readonly groups?: ArrayLike<Label>;
  /** How much each row counts in the fits. A row of weight 0 is left out. */
  readonly sampleWeight?: ArrayLike<number>;
}

/** How `trainModel` searches for the estimator's options. */
export interface TuningOptions extends Pick<SearchOptions, "folds" | "metric" | "executor"> {
  /** Values to try. C or ν, and γ, get default lists unless they are here or in `options`. */
  readonly grid?: Grid;
  /** The search runs on a sample of at most this many rows. 5,000 unless given. */
  readonly maxRows?: number;
}

/** What `onProgress` is told during `trainModel`. Each stage counts from 0. */
export interface TrainingProgress {
  /**
   * In order: the search, the fit that is scored on the held-out rows, and the fit on all the rows.
   * The folds for a threshold or for intervals, "calibration", follow each of those fits.
   */
  readonly stage: "search" | "holdOut" | "final" | "calibration";
  readonly fraction: number;
  readonly seconds: number;
  /** Of a fit. */
  readonly iterations?: number;
  /** Of a search: its fits. */
  readonly done?: number;
  readonly total?: number;
}

/** For `trainModel` and `planTraining`. The options of a `TableEncoder` apply to a table only, except `scaleTarget`. */
export interface TrainOptions extends Omit<TableEncoderOptions, "target" | "dialect" | "scale"> {
  /** The column to predict. Unless given, `defaultTarget`. */
  readonly target?: string;
  /** A column that is not learned from. Rows that agree in it stay together, in folds and when held out. */
  readonly group?: string;
  /** A column that is not learned from, and says how much each row counts in the fits. A row of weight 0 is left out. */
  readonly weight?: string;
  /** With the rows' times, the latest rows are held out, and the folds run forward. */
  readonly orderBy?: OrderBy;
  /** The one of two classes that is looked for. Unless given, as for `evaluateModel`. */
  readonly positive?: Label;
  /** With either of these, the model gets a threshold that reaches it for `positive` on out-of-fold decisions. */
  readonly minRecall?: number;
  readonly minPrecision?: number;
  /** Unless given, "SVC", or "SVR" for a target of quantities. Where text gives most of the features, their linear forms. */
  readonly estimator?: EstimatorName;
  /** The estimator's options, such as `C`. A search leaves them as they are. */
  readonly options?: Readonly<Record<string, unknown>>;
  /**
   * Unless given, "standard" for a table and "none" for labelled rows. "minmax" maps onto [−1, 1].
   * "unit" scales each row to length 1, or in a table with vector or text columns each vector.
   */
  readonly scale?: "standard" | "minmax" | "none" | "unit";
  /** The share of rows that is held out for the score. 0.2 unless given, and 0 gives no score. */
  readonly holdOut?: number;
  /** Given, even as `{}`, the estimator's options are chosen by cross-validation. */
  readonly search?: TuningOptions;
  /** For the held-out rows, the sample and the folds. 0 unless given. */
  readonly seed?: number;
  /** With a signal the fits run on a worker, and it ends them at once. Without, they run on the calling thread. */
  readonly signal?: AbortSignal;
  /** From `openGpu` of `@svm/gpu`, for the fits, the search and the held-out predictions. */
  readonly gpu?: Gpu;
  readonly onProgress?: (progress: TrainingProgress) => void;
  /** Gets each of the result's `warnings` as it arises. */
  readonly onWarning?: (warning: Warning) => void;
  /** Gets the search's result before the fits that follow it. */
  readonly onSearch?: (search: Tuning) => void;
}

/** A finished search, with its whole grid and the number of rows that it ran on. */
export interface Tuning extends Omit<GridSearchResult, "model"> {
  readonly grid: Grid;
  readonly rows: number;
  /** Whether those were a sample, because of `maxRows`. */
  readonly isSample: boolean;
}

const COLUMN: Rule = { expected: "a column's name", accepts: (value) => typeof value === "string" };
/** For an option that is passed on to a function which checks it. */
const PASSED_ON: Rule = { expected: "a value", accepts: () => true };

export function checkTrainOptions(owner: string, given: TrainOptions): TrainOptions {
  const options = checkOptions<TrainOptions>(owner, given, {
    target: COLUMN,
    group: COLUMN,
    weight: COLUMN,
    orderBy: ORDER_BY,
    ...THRESHOLD_RULES,
    estimator: oneOf(...Object.keys(ESTIMATORS)),
    options: OBJECT,
    scale: oneOf("standard", "minmax", "none", "unit"),
    holdOut: numberRule("a share of at least 0 and below 1", (share) => share >= 0 && share < 1),
    search: OBJECT,
    seed: WHOLE,
    gpu: GPU,
    signal: SIGNAL,
    onProgress: FUNCTION,
    onWarning: FUNCTION,
    onSearch: FUNCTION,
    ignore: { expected: "an array of strings", accepts: Array.isArray },
    optional: PASSED_ON,
    types: PASSED_ON,
    fill: PASSED_ON,
    missing: PASSED_ON,
    notMissing: PASSED_ON,
    scaleTarget: PASSED_ON,
    text: PASSED_ON,
  });
  checkOptions<TuningOptions>(`${owner}'s search`, options.search ?? {}, {
    grid: OBJECT,
    maxRows: numberRule("a number ≥ 10", (count) => count >= 10),
    folds: FOLDS,
    metric: PASSED_ON,
    executor: PASSED_ON,
  });
  return options;
}
