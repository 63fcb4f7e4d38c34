import { remedy, SvmError, type Warning, warning } from "@svm/linalg";
import type { ChosenThreshold, Label } from "@svm/metrics";
import type { AnyModel, Model } from "@svm/model";
import { withDecisions } from "@svm/model";
import { withState } from "@svm/model/internal";
import { needsFolds } from "../calibration/calibrate.js";
import type { EstimatorName } from "../estimators/build.js";
import type { GridPoint } from "../selection/grid.js";
import { Budget } from "./budget.js";
import { type Evaluation, type EvaluationOf, evaluateModel } from "./evaluate.js";
import type { Fitted } from "./final-fit.js";
import { fitStage } from "./final-fit.js";
import { affordableRows, withTimeLimit } from "./fit-in-time.js";
import type { CheckedOptions, InferredModel, NamedOr, Option } from "./inference.js";
import type { Note } from "./notes.js";
import { NOTES } from "./notes.js";
import {
  checkTrainOptions,
  type LabelledRows,
  type Table,
  type Target,
  type TrainOptions,
  type Tuning,
} from "./options.js";
import { DEFAULT_OUTLIER_SHARE, outlierLabels, supportShare, widenedKernel } from "./outliers.js";
import { encodeColumns, labelledRows, type Problem, positiveIn, problemOf } from "./plan.js";
import { readInTime } from "./read-in-time.js";
import { trainedSettings } from "./settings.js";
import { split, withSplitting } from "./splits.js";
import type { Subset } from "./subset.js";
import { withLocation } from "./subset.js";
import { checkCanBeSure, neverSure } from "./sure.js";
import { checkCanThreshold, wantsOutOfFold, wantsThreshold } from "./threshold.js";
import { tune } from "./tune.js";
import { isOftenZero } from "./units.js";

/** What `trainModel` made. Where the target has sets of labels, the model is a `MultiLabelModel`. */
export interface TrainedModel<Fitted extends AnyModel = Model> {
  /** Fitted on all the rows, the held-out ones included, unless a budget left no time for that. */
  readonly model: Fitted;
  readonly estimator: EstimatorName;
  /** The column that was predicted, if the data was a table. */
  readonly target: string | undefined;
  /** Of a model with the same options that was fitted without the held-out rows. Absent with `holdOut: 0`, and for outliers with no labels. */
  readonly heldOut: EvaluationOf<Fitted> | undefined;
  /** That model, for more checks on the rows in `heldOut.indices`. */
  readonly heldOutModel: Fitted | undefined;
  readonly search: Tuning | undefined;
  /** The class that the scores look for, if there are two. */
  readonly positive: Label | undefined;
  /** The model's threshold if it was given one, and its out-of-fold precision and recall. */
  readonly threshold: ChosenThreshold | undefined;
  /** The choices that were made from the data, each with its reason and the option that turns it off. */
  readonly notes: readonly Note[];
  /** About the data, the search and the score. Those of the fit are in `model.report.warnings`. */
  readonly warnings: readonly Warning[];
}

/** A `TrainedModel` in which what these options are sure to give is not `undefined`. */
export type TrainedWith<Fitted extends AnyModel, Options> = TrainedModel<Fitted> &
  (IsScored<Options> extends true
    ? { readonly heldOut: EvaluationOf<Fitted>; readonly heldOutModel: Fitted }
    : unknown) &
  (Option<Options, "search"> extends object ? { readonly search: Tuning } : unknown);

type IsScored<Options> =
  0 extends Option<Options, "holdOut"> ? false : "OneClassSVM" extends Option<Options, "estimator"> ? false : true;

const FEW_ROWS = 20;

/**
 * Takes a table or labelled rows to a fitted, scored model. It holds some rows out, searches on the rest if asked,
 * scores the chosen options on the held-out rows, and then fits them on all the rows.
 *
 * The model's kind, its labels and the rows that it takes follow from the types of the data and the options. Where those
 * say too little, name the model's type: `trainModel<Classifier<string>>(table, options)`.
 */
export function trainModel<
  Fitted extends AnyModel = never,
  Row extends object = object,
  Y extends Target = Target,
  const Options extends TrainOptions = TrainOptions,
>(
  data: Table<Row> | LabelledRows<Y>,
  options: CheckedOptions<Options, Row> | undefined,
): Promise<TrainedWith<NamedOr<Fitted, InferredModel<Row, Y, Options>>, Options>>;
/** The same with every option at its default. */
export function trainModel<Fitted extends AnyModel = never, Row extends object = object, Y extends Target = Target>(
  data: Table<Row> | LabelledRows<Y>,
): Promise<TrainedWith<NamedOr<Fitted, InferredModel<Row, Y, unknown>>, unknown>>;
export async function trainModel(
  data: Table | LabelledRows,
  given: TrainOptions = {},
): Promise<TrainedModel<AnyModel>> {
  const checked = checkTrainOptions("trainModel", given);
  const budget = checked.search?.budget === undefined ? undefined : new Budget(checked.search.budget);
  const { data: read, options, placed } = readInTime(data, checked);
  const { gpu, signal, seed } = options;
  const planned = placed(problemOf(read, options));
  const first = planned.estimator();
  const positive = positiveIn(planned, options.positive);
  const hasLabels = first.kind !== "one-class" || positive !== undefined;
  const holdOut = hasLabels ? (options.holdOut ?? 0.2) : 0;
  // Labels that were to be scored on must not be passed over in silence.
  if (!hasLabels && (options.search || options.holdOut !== 0) && new Set(planned.all.y).size > 1)
    outlierLabels(planned.all.y, undefined);
  const isScored = holdOut > 0 || options.search !== undefined;
  const problem = withSplitting(
    planned,
    options,
    isScored || needsFolds(first, { needsOutOfFold: wantsOutOfFold(options) }),
  );
  const { all, target } = problem;
  const warnings: Warning[] = [];
  const warn = (found: readonly Warning[]): void => {
    // The search and the score can both find a class that is never predicted.
    for (const entry of found.filter(({ code }) => !warnings.some((earlier) => earlier.code === code))) {
      warnings.push(entry);
      options.onWarning?.(entry);
    }
  };
  warn(problem.warnings);

  const scored = isScored ? rowsToScore(problem, options, hasLabels) : all;
  if (wantsThreshold(options)) checkCanThreshold(first, positive);
  if (options.minAccuracy !== undefined) checkCanBeSure(first);
  const [training, heldOutRows] =
    holdOut > 0 ? split(problem, scored, holdOut, { groups: scored.groups, times: scored.times, seed }) : [scored];
  const tuned = options.search && (await tune(problem, training, { ...options, positive }, budget));
  if (tuned) {
    warn(tuned.search.warnings);
    options.onSearch?.(tuned.search);
  }

  const { nu, gamma, kernel } = options.options ?? {};
  const hasDefaultShare = first.kind === "one-class" && (nu ?? tuned?.options.nu) === undefined;
  const fitTrial = (more: GridPoint): Promise<Model> =>
    withLocation(all, async () => {
      const trial = await fitStage("final", problem.estimator(more), all, problem, { gpu, signal, seed }, undefined);
      return trial.model;
    });
  const widens = hasDefaultShare && !tuned && (gamma ?? kernel) === undefined;
  const chosen = widens ? await widenedKernel(all.y.length, fitTrial) : tuned?.options;
  const estimator = problem.estimator(chosen, tuned?.learned);
  const hasFloor = options.floor === undefined && first.kind === "regressor" && isOftenZero(labelledRows(problem).y);
  const floor = hasFloor ? 0 : options.floor;
  const settings = trainedSettings(data, options, problem, estimator, tuned, positive);
  const fit = async (rows: Subset, stage: "holdOut" | "final"): Promise<Fitted> => {
    const own = { ...options, positive, floor };
    const timed = budget ? withTimeLimit(problem, tuned, options, budget) : estimator;
    const fitted = await withLocation(rows, () => fitStage(stage, timed, rows, problem, own, tuned?.threshold));
    warn(fitted.threshold?.warnings ?? []);
    const model = withState(fitted.model, { settings });
    if (model.kind !== "classifier") return { model };
    return { model, threshold: model.threshold ? (fitted.threshold ?? tuned?.threshold) : undefined };
  };
  // Where there is no time for both fits, the one that is scored is kept.
  const sample = budget && (await affordableRows(problem, estimator, training, { ...options, holdOut }, budget));
  let heldOut: Evaluation | undefined;
  let scoredFit: Fitted | undefined;
  if (heldOutRows) {
    const { X, y } = heldOutRows;
    scoredFit = await fit(sample ?? training, "holdOut");
    const { model } = scoredFit;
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
  const { model, threshold } = (sample && scoredFit) ?? (await fit(sample ?? all, "final"));
  if (model.kind === "classifier") warn(neverSure(model.sure));
  const fittedRows = (sample ?? all).y.length;
  const givenRows = "X" in data ? data.y.length : data.rows.length;
  const notes = [
    ...problem.notes,
    ...(tuned?.notes ?? []),
    ...(fittedRows < givenRows ? [NOTES.sample(fittedRows, givenRows)] : []),
    ...(hasFloor ? [NOTES.floor()] : []),
    ...(hasDefaultShare ? [NOTES.outlierShare(DEFAULT_OUTLIER_SHARE, supportShare(model, fittedRows))] : []),
  ];
  return {
    model,
    notes,
    estimator: estimator.name as EstimatorName,
    target,
    heldOut,
    heldOutModel: scoredFit?.model,
    search: tuned?.search,
    positive,
    threshold,
    warnings,
  };
}

/** A class may have all its rows in the held-out period. */
function isAmongClasses(label: Label | undefined, model: Model): boolean {
  return model.kind !== "classifier" || model.classes.includes(label as Label);
}

/** The rows with a target, after the checks that a split needs. */
function rowsToScore(problem: Problem, { options }: TrainOptions, hasLabels: boolean): Subset {
  if (options?.kernel === "precomputed")
    throw new SvmError("INVALID_OPTION", "Rows cannot be held out of a precomputed kernel.", [
      remedy("Fit it without a score", "holdOut", 0),
      remedy("Tune it by cross-validation", "gridSearch"),
    ]);
  encodeColumns(problem);
  return hasLabels ? labelledRows(problem) : problem.all;
}
