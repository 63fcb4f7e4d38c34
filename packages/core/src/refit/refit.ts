import type { TableEncoderOptions } from "@svm/features";
import { checkOptions, describe, FUNCTION, OBJECT, remedy, SvmError, type Warning } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { AnyModel, Settings } from "@svm/model";
import { checkModel, GPU, SIGNAL, withState } from "@svm/model/internal";
import { needsFolds } from "../calibration/calibrate.js";
import { settingsOf } from "../calibration/settings.js";
import { build } from "../estimators/build.js";
import type { Estimator } from "../estimators/estimator.js";
import { MULTI_LABEL } from "../estimators/recipe.js";
import { ORDER_BY_OR_NONE } from "../folds/times.js";
import { FOLDS } from "../selection/plan.js";
import { type EarlierThreshold, fitStage } from "../workflow/final-fit.js";
import type { LabelledRows, Table, TrainOptions, TuningOptions } from "../workflow/options.js";
import { checkTrainOptions } from "../workflow/options.js";
import { labelledRows, type Problem, positiveIn } from "../workflow/plan.js";
import { listsIn } from "../workflow/settings.js";
import { withSplitting } from "../workflow/splits.js";
import { withLocation } from "../workflow/subset.js";
import { neverSure } from "../workflow/sure.js";
import { wantsOutOfFold, wantsThreshold } from "../workflow/threshold.js";
import { isOftenZero, multiplied, spreadOf } from "../workflow/units.js";
import { classChanges, withClassWeightsFor } from "./classes.js";
import { readNewData } from "./new-data.js";
import { recoverSettings } from "./recover.js";
import { startFrom } from "./warm-start.js";

/** For `refit`. `orderBy` and `folds` are for a model that was trained with those as lists, which it does not keep. */
export interface RefitOptions
  extends Pick<TrainOptions, "orderBy" | "signal" | "gpu" | "onProgress">,
    Pick<TuningOptions, "folds"> {
  /** Options of the estimator that replace the model's, or that it lacks. */
  readonly options?: Readonly<Record<string, unknown>>;
  /** Told of columns and classes that have come or gone, and of settings that were assumed. The model keeps none of that. */
  readonly onWarning?: (warning: Warning) => void;
}

/** The options for which a saved "Infinity" is the number. */
const UNBOUNDED = ["C", "timeLimit", "batchSize"];

/**
 * Fits the model's estimator, with its columns and options, on `data` alone. There is no search. All that was learned
 * from the rows is learned again, from the encoding to the threshold.
 */
export function refit<Fitted extends AnyModel>(
  model: Fitted,
  data: Table<object> | LabelledRows,
  options?: RefitOptions,
): Promise<Fitted>;
export async function refit(
  model: AnyModel,
  anyData: Table<object> | LabelledRows,
  given: RefitOptions = {},
): Promise<AnyModel> {
  checkModel(model);
  const data = anyData as Table | LabelledRows;
  const {
    options: replaced = {},
    onWarning,
    folds,
    ...others
  } = checkOptions<RefitOptions>("refit", given, {
    options: OBJECT,
    orderBy: ORDER_BY_OR_NONE,
    folds: FOLDS,
    signal: SIGNAL,
    gpu: GPU,
    onProgress: FUNCTION,
    onWarning: FUNCTION,
  });
  const warn = (warnings: readonly Warning[]): void => {
    for (const entry of warnings) onWarning?.(entry);
  };
  const saved = model.settings ?? recoverSettings(model, replaced, warn);
  const { balancesThreshold, inTargetUnits = {}, folds: foldCount, ...training } = saved.training ?? {};
  // A plain `fit` looks for no groups, time order or floor.
  const trained = saved.training ? training : ({ group: false, orderBy: false, floor: false } as const);
  const search = { folds: folds ?? foldCount };
  const options = checkTrainOptions("refit", { ...trained, ...others, search });

  const read = readNewData(model, saved, data, warn);
  const { input, encoder } = read;
  warn(classChanges(model, input.all));
  const relative = Object.entries(inTargetUnits).filter(([name]) => replaced[name] === undefined);
  const scaled = relative.length > 0 ? multiplied(Object.fromEntries(relative), spreadOf(input.all.y)) : {};
  const own = withClassWeightsFor(input.all, { ...saved.options, ...scaled, ...replaced });
  const estimator = estimatorOf(model, saved, own, encoder);
  const planned: Problem = { ...input, estimator: () => estimator, relative: {}, learnsKernel: false, warnings: [] };

  const { positive, earlier } = thresholdFor(model, planned, options, balancesThreshold);
  const isSplit = needsFolds(estimator, { needsOutOfFold: wantsOutOfFold(options) || earlier === "balanced" });
  const lists = listsIn(data, options);
  checkLists(saved, lists, given, isSplit);
  const problem = withSplitting(planned, { ...options, options: own }, isSplit);
  const rows = { ...problem.all, X: read.X };
  const seeksFloor = options.floor === undefined && model.kind === "regressor";
  const floor = seeksFloor && isOftenZero(labelledRows(problem).y) ? 0 : options.floor;
  const fitted = await withLocation(rows, () =>
    fitStage("final", estimator, rows, problem, { ...options, positive, floor }, earlier, startFrom(model, rows)),
  );
  warn(fitted.threshold?.warnings ?? []);
  if (fitted.model.kind === "classifier") warn(neverSure(fitted.model.sure));

  const isKept = positive === saved.training?.positive;
  const settings = settingsOf(
    { name: estimator.name, options: estimator.options, steps: [...read.steps, estimator] },
    {
      lists: [...new Set([...(saved.lists ?? []), ...lists])],
      training: saved.training && {
        ...saved.training,
        orderBy: typeof options.orderBy === "object" ? undefined : options.orderBy,
        positive,
        balancesThreshold: isKept ? balancesThreshold : undefined,
        inTargetUnits: relative.length > 0 ? Object.fromEntries(relative) : undefined,
      },
    },
  );
  return withState(fitted.model, { settings, steps: read.withUnusedColumns(fitted.model.state.steps) });
}

function estimatorOf(
  { kind, kernel }: AnyModel,
  { estimator, steps }: Settings,
  saved: Settings["options"],
  encoder: TableEncoderOptions | undefined,
): Estimator {
  const options: Record<string, unknown> = { ...(kernel.type === "function" && { kernel: kernel.evaluate }), ...saved };
  for (const name of UNBOUNDED) if (options[name] === "Infinity") options[name] = Infinity;
  const built = build([
    ...(encoder ? steps.with(0, { name: "TableEncoder", options: { ...encoder } }) : steps),
    ...(kind === "multi-label" ? [{ name: MULTI_LABEL, options: {} }] : []),
    { name: estimator, options },
  ]);
  if (built.kind === kind) return built;
  throw new SvmError("INVALID_MODEL", `The model is damaged: its settings name ${estimator}, which makes no ${kind}.`);
}

/** The class that is looked for, and the threshold that the model had unless a minimum placed it. */
function thresholdFor(
  model: AnyModel,
  problem: Problem,
  options: TrainOptions,
  isBalanced: boolean | undefined,
): { positive?: Label; earlier?: EarlierThreshold } {
  if (model.kind === "one-class") return { positive: model.state.positive };
  if (model.kind !== "classifier") return {};
  const { threshold, state } = model;
  const wanted = threshold?.positive ?? state.positive;
  const classes = new Set(labelledRows(problem).y);
  if (wanted === undefined || classes.size !== 2 || !model.classes.every((label) => classes.has(label))) {
    if (!wantsThreshold(options) && (!threshold || isBalanced))
      return { positive: model.settings?.training ? positiveIn(problem, undefined) : undefined };
    const finding = `The model has a threshold between ${model.classes.map(describe).join(" and ")}, and the new data has other classes.`;
    throw new SvmError("INVALID_DATA", finding, [remedy("Correct the labels, or train a new model")]);
  }
  if (isBalanced || !threshold) return { positive: wanted, earlier: isBalanced ? "balanced" : undefined };
  const score = wanted === model.classes[1] ? threshold.decision : 0 - threshold.decision;
  return { positive: wanted, earlier: { threshold: score, positive: wanted } };
}

/** Only the weights matter to a fit that needs no folds. */
function checkLists(saved: Settings, lists: Settings["lists"], given: RefitOptions, isSplit: boolean): void {
  const found = new Set([...(lists ?? []), ...Object.keys(given)]);
  const lacking = saved.lists?.find((name) => (isSplit || name === "sampleWeight") && !found.has(name));
  if (!lacking) return;
  const place = lacking === "orderBy" || lacking === "folds" ? "in the options" : "with the data";
  throw new SvmError(
    "INVALID_DATA",
    `The model was trained with ${lacking} for its rows, which it does not keep. Give the new rows' ${place}.`,
  );
}
