import {
  type AnyModel,
  type Evaluation,
  type Model,
  planTraining,
  SvmError,
  type TrainedModel,
  type TrainOptions,
  toBytes,
  trainModel,
  weightShares,
} from "@svm/core";
import { describe, remedy } from "@svm/linalg";
import { trainingRowsNote } from "../../training-rows.js";
import type { HeldOut, TrainingResult } from "../messages.js";
import { controlsOf, type ModelSettings } from "../settings.js";
import { choicesOf } from "./choices.js";
import { curveOf } from "./curve.js";
import { onGpuIfQuicker } from "./gpu.js";
import { type Dataset, excerptOf } from "./read-file.js";
import { withControls } from "./remedies.js";

export interface Trained extends TrainedModel<AnyModel> {
  readonly data: Dataset["data"];
  readonly result: TrainingResult;
}

const SHOWN_OUTLIERS = 10;
const NO_WORKER = "The browser started no worker for the fit, so it ran on one thread and could not be cancelled.";

/** Does what `svm train` or `svm tune` does, and scores on the rows that `svm tune` would hold out. */
export async function train(
  dataset: Dataset,
  settings: ModelSettings,
  tunes: boolean,
  listeners: Pick<TrainOptions, "signal" | "onProgress"> = {},
): Promise<Trained> {
  const started = performance.now();
  const { data } = dataset;
  const { kernel, C, nu, scale, balanced, metric, budget, minAccuracy } = settings;
  const shown = controlsOf(settings.estimator);
  // A table's own default is a scaling too.
  const scaled = "X" in data ? "standard" : undefined;
  const common: TrainOptions = {
    ...dataset.options,
    estimator: settings.estimator || undefined,
    ...(scale !== undefined && { scale: scale ? scaled : "none" }),
  };
  if (settings.estimator.endsWith("SVR")) checkTargetIsNumbers(dataset);
  // "Automatic" may turn out to be a regression, which has no classes to weight or to score by.
  const needsClasses = shown.balanced && (balanced || metric !== "" || minAccuracy !== "");
  const plan = needsClasses ? planTraining(data, common) : undefined;
  const hasClasses = plan?.classes !== undefined;
  const lacksLabels = settings.estimator === "OneClassSVM" && !marksOutliers(dataset);
  const options = {
    ...(shown.kernel && kernel !== "" && { kernel }),
    ...(shown.C && !tunes && C !== undefined && { C }),
    ...(shown.nu && !(tunes && !shown.C && !lacksLabels) && { nu }),
    ...(hasClasses && balanced && { classWeight: "balanced" }),
  };
  const job = { rows: "X" in data ? data.X.rows : data.rows.length, searches: tunes };
  const [trained, gpuWarnings] = await onGpuIfQuicker(job, (gpu) =>
    trainModel<AnyModel>(lacksLabels ? allNormal(dataset) : data, {
      ...common,
      ...listeners,
      options,
      gpu,
      minAccuracy: minAccuracy && plan?.estimator.kind === "classifier" ? Number(minAccuracy) : undefined,
      search: tunes
        ? { metric: (hasClasses && metric) || undefined, budget: budget ? Number.parseInt(budget, 10) : undefined }
        : undefined,
    }),
  );
  // Nobody asked for the GPU, so a fit that has no use for it needs no word.
  const warnings = [...gpuWarnings, ...trained.warnings, ...trained.model.report.warnings].filter(
    ({ code }) => code !== "GPU_NOT_USED",
  );
  const { model, estimator, search, heldOut } = trained;
  const used = model.table?.filter(({ type }) => type !== "ignore");
  const result: TrainingResult = {
    estimator,
    options: { ...options, ...search?.best.options },
    scores: heldOut?.scores,
    ...choicesOf(trained, dataset, settings),
    isSample: trained.notes.some(({ code }) => code === "SAMPLED"),
    search: search && {
      tried: search.results.length + (search.dropped?.length ?? 0),
      rows: search.rows,
      metric: search.metric,
      weights: search.encoding && weightShares(model),
    },
    residuals: heldOut && model.kind === "regressor" ? residualsOf(heldOut as Evaluation) : undefined,
    curve: heldOut && model.kind === "classifier" ? curveOf(heldOut as Evaluation) : undefined,
    outliers: outliersOf(model, data),
    columnCount: used?.length ?? ("X" in data ? data.X.cols : 0),
    textColumns: used?.filter(({ type }) => type === "text").map(({ name }) => name) ?? [],
    downloadNote: trainingRowsNote(model.report),
    isOnGpu: model.report.backend === "gpu",
    seconds: (performance.now() - started) / 1000,
    warnings: [
      ...new Set(
        warnings.map((warning) => (warning.code === "NO_WORKER" ? NO_WORKER : withControls(warning, settings))),
      ),
    ],
  };
  return { ...trained, data, result };
}

/** A stray word among numbers is left to the library, which gives its line. */
function checkTargetIsNumbers({ data, options: { target } }: Dataset): void {
  if (!("rows" in data) || target === undefined) return;
  const cells = data.rows.map((row) => row[target]).filter((cell) => cell !== null && cell !== undefined);
  if (cells.length === 0 || cells.some((cell) => !Number.isNaN(Number(cell)))) return;
  const finding = `A regression needs a target of numbers, but ${describe(target)} has words such as ${describe(cells[0])}.`;
  throw new SvmError("INVALID_DATA", finding, [
    remedy("Predict them as classes", "SVC"),
    remedy("Choose another column", "target"),
  ]);
}

/** Whether the target is 1 for an inlier and −1 for an outlier. */
function marksOutliers({ data, options: { target } }: Dataset): boolean {
  const y = "X" in data ? data.y : target === undefined ? [] : data.rows.map((row) => row[target]);
  return y.includes(-1) && y.every((label) => label === 1 || label === -1 || label === null);
}

/** The library refuses labels that it cannot score a one-class model on, and the page has no control to name the outliers. */
function allNormal({ data, options: { target } }: Dataset): Dataset["data"] {
  if ("X" in data) return { ...data, y: data.y.map(() => 1) };
  return target === undefined ? data : { ...data, rows: data.rows.map((row) => ({ ...row, [target]: 1 })) };
}

function residualsOf({ actual, predicted }: Evaluation): TrainingResult["residuals"] {
  return predicted.map((value, row) => [Number(value), Number(actual[row]) - Number(value)]);
}

function outliersOf(model: AnyModel, data: Dataset["data"]): TrainingResult["outliers"] {
  if (model.kind !== "one-class") return undefined;
  const decisions = model.decisionFunction("X" in data ? data.X : data.rows);
  const outliers = [...decisions.keys()]
    .filter((row) => decisions[row] < 0)
    .sort((a, b) => decisions[a] - decisions[b]);
  const lines = "X" in data ? undefined : data.lines;
  const worst = outliers.slice(0, SHOWN_OUTLIERS);
  const { columns, cells } = excerptOf(data, worst);
  return {
    count: outliers.length,
    rows: decisions.length,
    columns: [lines ? "line" : "row", ...columns],
    cells: worst.map((row, k) => [String(lines?.[row] ?? row + 1), ...cells[k]]),
  };
}

export function modelAt({ model, positive }: Trained, threshold: number | undefined): AnyModel {
  return threshold === undefined || model.kind !== "classifier" ? model : model.withThreshold({ threshold, positive });
}

/** For a model that has held-out scores. */
export function heldOutOf({ data, heldOut, heldOutModel, positive }: Trained): HeldOut {
  const { indices, actual } = heldOut as Evaluation;
  const X = "X" in data ? data.X.selectRows(indices) : indices.map((row) => data.rows[row]);
  return { model: toBytes(heldOutModel as Model), X, y: actual, positive };
}
