// What `trainModel` takes.

import type { Rows, TableEncoderOptions } from "@svm/features";
import type { EncodingChoices } from "@svm/features/internal";
import {
  checkOptions,
  FUNCTION,
  numberRule,
  OBJECT,
  oneOf,
  POSITIVE,
  type Rule,
  type Warning,
  WHOLE,
} from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { THRESHOLD_RULES } from "@svm/metrics/internal";
import { GPU, SIGNAL } from "@svm/model/internal";
import type { NamedRows } from "@svm/table/internal";
import { ESTIMATORS, type EstimatorName } from "../estimators/build.js";
import type { OrderBy } from "../folds/times.js";
import { ORDER_BY_OR_NONE } from "../folds/times.js";
import type { Gpu } from "../runtime/gpu.js";
import type { Grid, GridPoint } from "../selection/grid.js";
import type { GridSearchResult, ScoredPoint } from "../selection/grid-search.js";
import { FOLDS, type SearchOptions } from "../selection/plan.js";

/** Rows of named cells, one of which is the target. The result of `parseCsv` is one. */
export interface Table<Row extends object = NamedRows["rows"][number]> extends Omit<NamedRows, "rows"> {
  readonly rows: readonly Row[];
  readonly dialect?: TableEncoderOptions["dialect"] & { readonly header?: boolean };
}

/** One row's class, quantity or set of labels, or `null` if it has none. */
export type Target = Label | readonly Label[] | null;

/** Rows of numbers, and a target for each. The result of `parseLibsvm` is one. */
export interface LabelledRows<Y extends Target = Target> {
  readonly X: Rows;
  readonly y: ArrayLike<Y>;
  /** The index base of the file, which the model keeps. */
  readonly zeroBased?: boolean;
  /** Rows of one group stay together, in folds and when held out. */
  readonly groups?: ArrayLike<Label>;
  /** How much each row counts in the fits. A row of weight 0 is left out. */
  readonly sampleWeight?: ArrayLike<number>;
  /** Each row's line in its file, which errors then name. */
  readonly lines?: readonly number[];
}

/** How `trainModel` searches for the estimator's options. */
export interface TuningOptions extends Pick<SearchOptions, "folds" | "metric" | "executor"> {
  /** Values to try. C or ν, and γ, get default lists unless they are here or in `options`. Without it, a table's kernel is learned. */
  readonly grid?: Grid;
  /** The search runs on a sample of at most this many rows. 5,000 unless given, or 10,000 to learn a kernel. */
  readonly maxRows?: number;
  /** In seconds, for the whole job. The search ends early, and a fit that would not end in time gets a sample of the rows. */
  readonly budget?: number;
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
export interface TrainOptions extends Omit<TableEncoderOptions, "group" | "target" | "minCount" | "dialect" | "scale"> {
  /** The column to predict, or a column for each label, as an array or as "a,b,c". Unless given, `defaultTarget`. */
  readonly target?: string | readonly string[];
  /** A column that is not learned from. Rows that agree in it stay together, in folds and when held out. Unless given, a column of repeating identifiers. `false` finds none, and splits copies of a row too. */
  readonly group?: string | false;
  /** A column that is not learned from, and says how much each row counts in the fits. A row of weight 0 is left out. */
  readonly weight?: string;
  /** With the rows' times, the latest rows are held out, and the folds run forward. Unless given or `false`, a date that the table is sorted by. */
  readonly orderBy?: OrderBy | false;
  /** The least that a regression predicts. Unless given or `false`, 0 for a target that is often 0 and never less. */
  readonly floor?: number | false;
  /** The one of two classes that is looked for, or the label of the outliers. Unless given, as for `evaluateModel`. */
  readonly positive?: Label;
  /** With either of these, the model gets a threshold that reaches it for `positive` on out-of-fold decisions. */
  readonly minRecall?: number;
  readonly minPrecision?: number;
  /** With this share, `predictWithScores` marks as `isSure` the rows of a kind that is right so often, out of fold. */
  readonly minAccuracy?: number;
  /** Unless given, "SVC", or "SVR" for a target of quantities. Where text gives most of the features, their linear forms. */
  readonly estimator?: EstimatorName;
  /** The estimator's options, such as `C`. A search leaves them as they are. */
  readonly options?: Readonly<Record<string, unknown>>;
  /**
   * Unless given, "rank" for a table whose kernel is left open, and "standard" for any other. Labelled rows are left as they are, unless one column would drown the others. "minmax" maps onto [−1, 1].
   * "unit" scales each row to length 1, or in a table with vector or text columns each vector.
   */
  readonly scale?: "standard" | "minmax" | "none" | "unit" | "rank";
  /** The share of rows that is held out for the score. 0.2 unless given, and 0 gives no score. */
  readonly holdOut?: number;
  /** Given, even as `{}`, the estimator's options are chosen by cross-validation. */
  readonly search?: TuningOptions;
  /** For the held-out rows, the sample and the folds. 0 unless given. */
  readonly seed?: number;
  /** With a signal the fits run on a worker, and it ends them at once. Without, they run on the calling thread. */
  readonly signal?: AbortSignal | undefined;
  /** From `openGpu` of `@svm/gpu`, for the fits, the search and the held-out predictions. */
  readonly gpu?: Gpu | undefined;
  readonly onProgress?: (progress: TrainingProgress) => void;
  /** Gets each of the result's `warnings` as it arises. */
  readonly onWarning?: (warning: Warning) => void;
  /** Gets the search's result before the fits that follow it. */
  readonly onSearch?: (search: Tuning) => void;
}

/** A finished search, with its whole grid and the number of rows that it ran on. */
export interface Tuning extends Omit<GridSearchResult, "model"> {
  /** Where the kernel was learned, the values that were tried, though not in every combination. */
  readonly grid: Grid;
  /** Only where the kernel was learned: the options of the `TableEncoder` that go with `best`. */
  readonly encoding?: EncodingChoices;
  /** Likewise: the points that did so badly on one fold that they were given up. They are not in `results`. */
  readonly dropped?: readonly GridPoint[];
  /** Likewise: the best linear model, to compare with. */
  readonly linear?: ScoredPoint;
  readonly rows: number;
  /** Whether those were a sample, because of `maxRows`. */
  readonly isSample: boolean;
}

const COLUMN: Rule = { expected: "a column's name", accepts: (value) => typeof value === "string" };
/** For an option that is passed on to a function which checks it. */
const PASSED_ON: Rule = { expected: "a value", accepts: () => true };

export function checkTrainOptions(owner: string, given: TrainOptions): TrainOptions {
  const options = checkOptions<TrainOptions>(owner, given, {
    target: {
      expected: "a column's name, or an array of them",
      accepts: (value) => [value].flat().length > 0 && [value].flat().every(COLUMN.accepts),
    },
    group: { expected: "a column's name, or false", accepts: (value) => value === false || COLUMN.accepts(value) },
    floor: { expected: "a finite number, or false", accepts: (value) => value === false || Number.isFinite(value) },
    weight: COLUMN,
    orderBy: ORDER_BY_OR_NONE,
    ...THRESHOLD_RULES,
    minAccuracy: numberRule("a share above 0 and below 1, such as 0.95", (share) => share > 0 && share < 1),
    estimator: oneOf(...Object.keys(ESTIMATORS)),
    options: OBJECT,
    scale: oneOf("standard", "minmax", "none", "unit", "rank"),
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
    weights: PASSED_ON,
    trend: PASSED_ON,
    contrasts: PASSED_ON,
  });
  checkOptions<TuningOptions>(`${owner}'s search`, options.search ?? {}, {
    grid: OBJECT,
    maxRows: numberRule("a number ≥ 10", (count) => count >= 10),
    budget: POSITIVE,
    folds: FOLDS,
    metric: PASSED_ON,
    executor: PASSED_ON,
  });
  return options;
}
