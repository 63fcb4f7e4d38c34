// One of `trainModel`'s two fits, with all that is learned from its out-of-fold decisions.

import type { ChosenThreshold } from "@svm/metrics";
import type { Model } from "@svm/model";
import { withState } from "@svm/model/internal";
import { runSteps } from "@svm/qp/internal";
import type { FitRequest } from "../calibration/calibrate.js";
import { FIRST_FIT_SHARE, fitAndCalibrate, needsFolds } from "../calibration/calibrate.js";
import type { Estimator } from "../estimators/estimator.js";
import { fitElsewhere } from "../estimators/fit-async.js";
import { withGpu } from "../runtime/gpu.js";
import { fitRuntime } from "../runtime/runtime.js";
import type { Progress } from "../training/progress.js";
import type { TrainOptions } from "./options.js";
import type { Problem } from "./plan.js";
import type { Subset } from "./subset.js";
import { splittingOf } from "./subset.js";
import type { ScoredRows } from "./threshold.js";
import { promisedThreshold, scoredRows, wantsThreshold } from "./threshold.js";

export interface Fitted {
  readonly model: Model;
  readonly threshold?: ChosenThreshold;
}

/** `searched` is the threshold that a search placed, if it did. */
export async function fitStage(
  stage: "holdOut" | "final",
  estimator: Estimator,
  rows: Subset,
  { all, zeroBased }: Problem,
  options: TrainOptions,
  searched: ChosenThreshold | undefined,
): Promise<Fitted> {
  const { gpu, signal, onProgress, positive, minRecall, minPrecision } = options;
  const needsOutOfFold = wantsThreshold(options);
  const share = needsFolds(estimator, { needsOutOfFold }) ? FIRST_FIT_SHARE : 1;
  const report = (progress: Progress): void => {
    const { fraction } = progress;
    onProgress?.(
      fraction <= share
        ? { ...progress, stage, fraction: fraction / share }
        : { ...progress, stage: "calibration", fraction: (fraction - share) / (1 - share) },
    );
  };
  const request: FitRequest = {
    X: rows.X,
    y: rows.y,
    options: { zeroBased, sampleWeight: rows.weights, onProgress: onProgress && report },
    splitting: splittingOf(rows, all, options.search?.folds, options.seed ?? estimator.options.seed),
    needsOutOfFold,
  };
  const { model: fitted, outOfFold } =
    signal || gpu
      ? await withGpu(gpu, signal, (session) => fitElsewhere(estimator, request, signal, session))
      : runSteps(fitAndCalibrate(estimator, request, fitRuntime(estimator.options)));
  const model = withTarget(fitted as Model, options);
  if (model.kind !== "classifier" || model.state.positive === undefined) return { model };
  if (!needsOutOfFold || !outOfFold || positive === undefined)
    return searched ? { model: model.withThreshold(searched), threshold: searched } : { model };
  const y = rows.y.map((label, row) => (rows.weights?.[row] === 0 ? null : label));
  const scored = (decisions: Float64Array): ScoredRows => scoredRows(y, decisions, model.classes, positive);
  const wanted = { positive, minRecall, minPrecision };
  const threshold = promisedThreshold(scored(outOfFold.decisions), scored(model.decisionFunction(rows.X)), wanted);
  return { model: model.withThreshold(threshold), threshold };
}

/** The model with what is known of its target. A class may have all its rows in the held-out period. */
function withTarget(model: Model, { positive, floor }: TrainOptions): Model {
  if (model.kind === "regressor") return typeof floor === "number" ? withState(model, { floor }) : model;
  const isKnown = model.kind === "one-class" ? positive !== -1 : model.classes.length === 2;
  return positive !== undefined && isKnown ? withState(model, { positive }) : model;
}
