import { describe, remedy, SvmError, type Warning, warning } from "@svm/linalg";
import type { EstimatorName } from "../estimators/build.js";
import type { ChosenThreshold } from "../metrics/choose-threshold.js";
import type { AnyModel, Model } from "../models/model.js";
import type { MultiLabelModel } from "../models/multi-label.js";
import { withDecisions } from "../models/predict-async.js";
import { type LabelSet, rarestLabels } from "../multiclass/label-sets.js";
import type { Label } from "../multiclass/labels.js";
import { withoutIntervals } from "../selection/calibrate-intervals.js";
import { gridSearch } from "../selection/grid-search.js";
import { trainTestSplit } from "../selection/split.js";
import { sortedDateWarnings } from "../selection/times.js";
import type { Progress } from "../training/progress.js";
import { type Calibrated, calibrate, checkCanThreshold, wantsThreshold } from "./calibrate.js";
import { completeGrid, edgeWarnings } from "./default-grid.js";
import { checkOutlierLabels, type Evaluation, evaluateModel } from "./evaluate.js";
import type { MultiLabelEvaluation } from "./evaluate-labels.js";
import { checkTrainOptions, type LabelledRows, type Table, type TrainOptions, type Tuning } from "./options.js";
import { encodeColumns, labelledRows, type Problem, positiveIn, problemOf } from "./plan.js";
import { foldOptionsFor, located, type Subset, subsetOf } from "./subset.js";

/** What `trainModel` made. Where the target has sets of labels, the model is a `MultiLabelModel`. */
export interface TrainedModel<Fitted extends AnyModel = Model> {
  /** Fitted on all the rows, the held-out ones included. */
  readonly model: Fitted;
  readonly estimator: EstimatorName;
  /** The column that was predicted, if the data was a table. */
  readonly target: string | undefined;
  /** Of a model with the same options that was fitted without the held-out rows. Absent with `holdOut: 0`. */
  readonly heldOut: (Fitted extends MultiLabelModel ? MultiLabelEvaluation : Evaluation) | undefined;
  /** That model, for more checks on the rows in `heldOut.indices`. */
  readonly heldOutModel: Fitted | undefined;
  readonly search: Tuning | undefined;
  /** The class that the scores look for, if there are two. */
  readonly positive: Label | undefined;
  /** With `minRecall` or `minPrecision`: the model's threshold, and its out-of-fold precision and recall. */
  readonly threshold: ChosenThreshold | undefined;
  /** About the data, the search and the score. Those of the fit are in `model.report.warnings`. */
  readonly warnings: readonly Warning[];
}

const FEW_ROWS = 20;
/** A class is rare if another is this many times as large. */
const RARE_RATIO = 5;

/**
 * Takes a table or labelled rows to a fitted, scored model. It holds some rows out, searches on the rest if asked,
 * scores the chosen options on the held-out rows, and then fits them on all the rows.
 */
export function trainModel<Fitted extends AnyModel = Model>(
  data: Table | LabelledRows,
  options?: TrainOptions,
): Promise<TrainedModel<Fitted>>;
export async function trainModel(
  data: Table | LabelledRows,
  given: TrainOptions = {},
): Promise<TrainedModel<AnyModel>> {
  const options = checkTrainOptions("trainModel", given);
  const { holdOut = 0.2, gpu, signal, onProgress } = options;
  const problem = problemOf(data, options);
  const { all, target, zeroBased } = problem;
  const warnings: Warning[] = [];
  const warn = (found: readonly Warning[]): void => {
    // The search and the score can both find a class that is never predicted.
    for (const entry of found.filter(({ code }) => !warnings.some((earlier) => earlier.code === code))) {
      warnings.push(entry);
      options.onWarning?.(entry);
    }
  };
  warn(problem.warnings);

  const scored = holdOut > 0 || options.search ? rowsToScore(problem, options) : all;
  const positive = positiveIn(problem, options.positive);
  if (wantsThreshold(options)) checkCanThreshold(problem.estimator(), positive);
  const [training, heldOutRows] =
    holdOut > 0 ? split(problem, scored, holdOut, { ...options, orderBy: scored.times }) : [scored];
  if (heldOutRows && problem.encoder && !all.times) warn(sortedDateWarnings(all.X, problem.encoder.options));
  if (
    options.search &&
    options.search.metric === undefined &&
    ["classifier", "one-class"].includes(problem.estimator().kind)
  )
    warn(imbalanceWarnings(scored.y as Label[]));
  const { search, model: searchedModel } = options.search
    ? await tune({ ...problem, estimator: (more) => withoutIntervals(problem.estimator(more)) }, training, {
        ...options,
        positive,
      })
    : NO_SEARCH;
  if (search) {
    warn([...search.warnings, ...edgeWarnings(search)]);
    options.onSearch?.(search);
  }

  const estimator = problem.estimator(search?.best.options);
  const plain = withoutIntervals(estimator);
  const fit = (rows: Subset, stage: "holdOut" | "final", fitted?: Model): Promise<Calibrated> =>
    withLocation(rows, async () => {
      const fitOptions = {
        zeroBased,
        sampleWeight: rows.weights,
        onProgress: onProgress && ((progress: Progress) => onProgress({ ...progress, stage })),
      };
      const model =
        fitted ??
        (signal || gpu
          ? await plain.fitAsync(rows.X, rows.y, { ...fitOptions, gpu, signal })
          : plain.fit(rows.X, rows.y, fitOptions));
      const calibrated = await calibrate(
        model,
        estimator,
        rows,
        { ...options, positive },
        {
          ...foldOptionsFor(rows, all, options.search?.folds),
          ...{ seed: options.seed, gpu, signal, executor: options.search?.executor },
          onProgress: onProgress && ((progress) => onProgress({ ...progress, stage: "calibration" })),
        },
      );
      // The final model's own report has what the folds say of the fit and of the rows with no target.
      warn(calibrated.warnings.filter(({ code }) => !model.report.warnings.some((own) => own.code === code)));
      return calibrated;
    });
  let heldOut: Evaluation | undefined;
  let heldOutModel: Model | undefined;
  if (heldOutRows) {
    const { X, y } = heldOutRows;
    const { model } = await fit(training, "holdOut", searchedModel);
    heldOutModel = model;
    heldOut = await withLocation(heldOutRows, () =>
      withDecisions(model, X, { gpu, signal }, (decided) =>
        evaluateModel(decided, X, y, { positive: isAmongClasses(positive, model) ? positive : undefined }),
      ),
    );
    heldOut = { ...heldOut, indices: heldOutRows.indices as number[] };
    const finding = `With ${y.length} of the rows held out, their score is very rough.`;
    warn([
      ...(y.length < FEW_ROWS ? [warning("FEW_HELD_OUT", finding, remedy("Get more data"))] : []),
      ...heldOut.warnings,
    ]);
  }
  const { model, threshold } = await fit(all, "final");
  return {
    model,
    estimator: estimator.name as EstimatorName,
    target,
    heldOut,
    heldOutModel,
    search,
    positive,
    threshold,
    warnings,
  };
}

/** A class may have all its rows in the held-out period. */
function isAmongClasses(label: Label | undefined, model: Model): boolean {
  return model.kind !== "classifier" || model.classes.includes(label as Label);
}

/** Accuracy is decided by the common classes. */
function imbalanceWarnings(y: readonly Label[]): Warning[] {
  const counts = new Map<Label, number>();
  for (const label of y) counts.set(label, (counts.get(label) ?? 0) + 1);
  const bySize = [...counts].sort(([, a], [, b]) => a - b);
  const [[label, fewest], [, most]] = [bySize[0], bySize[bySize.length - 1]];
  if (RARE_RATIO * fewest > most) return [];
  const [share, baseline] = [fewest, most].map((count) => `${((100 * count) / y.length).toFixed(2)}%`);
  return [
    warning(
      "IMBALANCED_CLASSES",
      `Only ${share} of the rows are of the class ${describe(label)}, so accuracy says little about it: always answering the majority class scores ${baseline}.`,
      ...(counts.size === 2
        ? [remedy("To rank its rows first, search by average precision", "metric", "averagePrecision")]
        : []),
      remedy("To count the classes equally, search by balanced accuracy", "metric", "balancedAccuracy"),
    ),
  ];
}

const NO_SEARCH = { search: undefined, model: undefined };

async function withLocation<Result>(rows: Subset, work: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw located(rows, error);
  }
}

/** The rows with a target, after the checks that a split needs. */
function rowsToScore(problem: Problem, { options }: TrainOptions): Subset {
  if (options?.kernel === "precomputed")
    throw new SvmError("INVALID_OPTION", "Rows cannot be held out of a precomputed kernel.", [
      remedy("Fit it without a score", "holdOut", 0),
      remedy("Tune it by cross-validation", "gridSearch"),
    ]);
  if (problem.encoder && problem.target === undefined)
    throw new SvmError("INVALID_DATA", "A one-class model can be scored only against a column of 1 and -1.", [
      remedy("Name that column", "target"),
    ]);
  if (problem.estimator().kind === "one-class") checkOutlierLabels(problem.all.y);
  encodeColumns(problem);
  return labelledRows(problem);
}

/** The second part has about `share` of the rows: the latest, if they have times. */
function split({ estimator }: Problem, rows: Subset, share: number, { seed, orderBy }: TrainOptions): [Subset, Subset] {
  const { kind } = estimator();
  const stratify = kind !== "regressor";
  const strata = kind === "multi-label" ? rarestLabels(rows.y as unknown as LabelSet[]) : rows.y;
  const parts = trainTestSplit(rows.X, strata, { testSize: share, stratify, groups: rows.groups, orderBy, seed });
  return [subsetOf(rows, parts.trainIndices), subsetOf(rows, parts.testIndices)];
}

/** `model` is the best point fitted on all of `training`, unless the search ran on a sample. */
async function tune(
  problem: Problem,
  training: Subset,
  options: TrainOptions,
): Promise<{ search: Tuning; model: Model | undefined }> {
  const { seed, gpu, signal, positive, onProgress } = options;
  const { maxRows = 5000, grid: given = {}, ...searchOptions } = options.search ?? {};
  const count = training.y.length;
  const rows = count > maxRows ? split(problem, training, maxRows / count, { seed })[1] : training;
  return withLocation(rows, async () => {
    const grid = completeGrid(problem, options.options ?? {}, given, rows);
    const { model, ...result } = await gridSearch(problem.estimator(), grid, rows.X, rows.y, {
      ...searchOptions,
      seed,
      gpu,
      signal,
      positive,
      ...foldOptionsFor(rows, problem.all, searchOptions.folds),
      onProgress: onProgress && ((progress) => onProgress({ ...progress, stage: "search" })),
    });
    const isSample = rows !== training;
    return { search: { ...result, grid, rows: rows.y.length, isSample }, model: isSample ? undefined : model };
  });
}
