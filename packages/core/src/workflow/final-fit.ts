// One of `trainModel`'s two fits, with all that is learned from its out-of-fold decisions.

import type { ChosenThreshold } from "@svm/metrics";
import type { AnyModel, Classifier, Model } from "@svm/model";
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
import { surenessOf } from "./sure.js";
import type { ScoredRows } from "./threshold.js";
import { balancedThreshold, promisedThreshold, scoredRows, wantsOutOfFold, wantsThreshold } from "./threshold.js";

export interface Fitted {
  readonly model: Model;
  /** If this fit placed one. */
  readonly threshold?: ChosenThreshold;
}

/** The threshold where no minimum sets one: as it was placed before, or placed anew where the mean F1 score is best. */
export type EarlierThreshold = Pick<ChosenThreshold, "threshold" | "positive"> | "balanced";

export async function fitStage(
  stage: "holdOut" | "final",
  estimator: Estimator,
  rows: Subset,
  { all, zeroBased }: Pick<Problem, "all" | "zeroBased">,
  options: TrainOptions,
  earlier: EarlierThreshold | undefined,
  warmStart?: AnyModel,
): Promise<Fitted> {
  const { gpu, signal, onProgress, minAccuracy } = options;
  const needsOutOfFold = wantsOutOfFold(options) || earlier === "balanced";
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
    options: { zeroBased, sampleWeight: rows.weights, warmStart, onProgress: onProgress && report },
    splitting: splittingOf(rows, all, options.search?.folds, options.seed ?? estimator.options.seed),
    needsOutOfFold,
  };
  const { model: fitted, outOfFold } =
    signal || gpu
      ? await withGpu(gpu, signal, (session) => fitElsewhere(estimator, request, signal, session))
      : runSteps(fitAndCalibrate(estimator, request, fitRuntime(estimator.options)));
  const model = withTarget(fitted as Model, options);
  if (model.kind !== "classifier") return { model };
  const hasTwo = model.state.positive !== undefined;
  const threshold =
    hasTwo && outOfFold ? placeThreshold(model, rows, outOfFold.decisions, options, earlier) : undefined;
  const placed = threshold ?? (hasTwo && earlier !== "balanced" ? earlier : undefined);
  const decided = placed ? model.withThreshold(placed) : model;
  if (minAccuracy === undefined || !outOfFold) return { model: decided, threshold };
  return { model: withState(decided, { sure: surenessOf(decided, rows, outOfFold, minAccuracy) }), threshold };
}

function placeThreshold(
  model: Classifier,
  rows: Subset,
  outOfFold: Float64Array,
  options: TrainOptions,
  earlier: EarlierThreshold | undefined,
): ChosenThreshold | undefined {
  const { positive, minRecall, minPrecision } = options;
  if (positive === undefined) return undefined;
  const y = rows.y.map((label, row) => (rows.weights?.[row] === 0 ? null : label));
  const scored = (decisions: Float64Array): ScoredRows => scoredRows(y, decisions, model.classes, positive);
  if (!wantsThreshold(options))
    return earlier === "balanced" ? balancedThreshold(scored(outOfFold), positive) : undefined;
  const wanted = { positive, minRecall, minPrecision };
  return promisedThreshold(scored(outOfFold), scored(model.decisionFunction(rows.X)), wanted);
}

/** The model with what is known of its target. A class may have all its rows in the held-out period. */
function withTarget(model: Model, { positive, floor }: TrainOptions): Model {
  if (model.kind === "regressor") return typeof floor === "number" ? withState(model, { floor }) : model;
  const isKnown = model.kind === "one-class" ? positive !== -1 : model.classes.length === 2;
  return positive !== undefined && isKnown ? withState(model, { positive }) : model;
}
