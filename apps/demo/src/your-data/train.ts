import { type Evaluation, planTraining, type TrainOptions, trainModel } from "@svm/core";
import type { TrainingResult } from "./messages.js";
import type { Dataset } from "./read-file.js";
import { withControls } from "./remedies.js";
import { controlsOf, type ModelSettings } from "./settings.js";

/** Does what `svm train` or `svm tune` does, and scores on the rows that `svm tune` would hold out. */
export async function train(
  { data, options: columnOptions }: Dataset,
  settings: ModelSettings,
  tunes: boolean,
  listeners: Pick<TrainOptions, "signal" | "onProgress"> = {},
): Promise<TrainingResult> {
  const started = performance.now();
  const { kernel, C, scale, balanced } = settings;
  const shown = controlsOf(settings.estimator);
  const common: TrainOptions = {
    ...columnOptions,
    estimator: settings.estimator || undefined,
    scale: scale === undefined ? undefined : scale ? "standard" : "none",
  };
  // "Automatic" may turn out to be a regression, which has no classes to weight.
  const weighsClasses = balanced && planTraining(data, common).classes !== undefined;
  const options = {
    ...(shown.kernel && { kernel }),
    ...(shown.C && !tunes && { C }),
    ...(weighsClasses && { classWeight: "balanced" }),
  };
  const trained = await trainModel(data, { ...common, ...listeners, options, search: tunes ? {} : undefined });
  const { model, estimator, search } = trained;
  const { scores, actual, predicted } = trained.heldOut as Evaluation;
  return {
    estimator,
    options: { ...options, ...search?.best.options },
    scores,
    residuals:
      model.kind === "regressor"
        ? predicted.map((value, row) => [Number(value), Number(actual[row]) - Number(value)])
        : undefined,
    seconds: (performance.now() - started) / 1000,
    // The next search would try the same values, so the page has no remedy for a best value at the edge.
    warnings: [
      ...new Set(
        [...trained.warnings, ...model.report.warnings].map((warning) =>
          withControls(warning.code === "GRID_EDGE" ? { ...warning, remedies: [] } : warning, settings),
        ),
      ),
    ],
    json: JSON.stringify(model),
  };
}
