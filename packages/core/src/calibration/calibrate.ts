// What is stacked on top of a fit: five more, whose out-of-fold decisions give the model probabilities or intervals.

import type { Rows } from "@svm/features";
import { TableEncoder, TextVectorizer } from "@svm/features";
import { toTrainingMatrix } from "@svm/features/internal";
import { CsrMatrix, DenseMatrix, type Matrix, nonZeros, toSampleWeights } from "@svm/linalg";
import type { AnyModel } from "@svm/model";
import { profileOf, withState } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import { checkedRows, rowCount } from "../folds/rows.js";
import type { Splitting } from "../folds/splitter.js";
import { DEFAULT_FOLDS, Splitter, strataOf } from "../folds/splitter.js";
import type { FitRuntime } from "../runtime/runtime.js";
import type { FitOptions } from "../training/options.js";
import { FitSeries } from "../training/series.js";
import { checkIntervalRows, withIntervals } from "./intervals.js";
import type { Learner } from "./learner.js";
import type { OutOfFold } from "./out-of-fold.js";
import { outOfFold } from "./out-of-fold.js";
import { canCalibrateOnFolds, withProbabilities } from "./probabilities.js";
import { settingsOf } from "./settings.js";

/** A fit's input, with checked options. */
export interface FitRequest {
  readonly X: Rows;
  readonly y: ArrayLike<unknown>;
  readonly options: FitOptions;
  /** For the folds, which are shuffled by the estimator's seed unless this says otherwise. */
  readonly splitting?: Splitting;
  /** Whether the caller wants the out-of-fold decisions, even if the estimator does not. */
  readonly needsOutOfFold?: boolean;
}

export interface FitResult {
  readonly model: AnyModel;
  readonly outOfFold?: OutOfFold;
}

/** The first fit's share of the progress. Time grows with the square of the rows, so five folds take about three times as long. */
export const FIRST_FIT_SHARE = 0.25;

function wantsProbabilities({ options }: Learner): boolean {
  return options.probability ?? options.calibration !== undefined;
}

export function needsFolds(learner: Learner, { needsOutOfFold }: Pick<FitRequest, "needsOutOfFold">): boolean {
  return Boolean(needsOutOfFold || learner.options.intervals || wantsProbabilities(learner));
}

/** The whole of a fit. `fit`, `fitAsync`, a worker and `trainModel` only drive this. */
export function* fitAndCalibrate(learner: Learner, request: FitRequest, runtime: FitRuntime): Steps<FitResult> {
  const [first] = learner.steps ?? [];
  const takesNumbers = !(first instanceof TableEncoder || first instanceof TextVectorizer);
  // All the fits get one matrix, which a GPU then holds once.
  const numbers = takesNumbers ? asMatrix(request.X) : undefined;
  const { model, outOfFold } = yield* fitWithFolds(learner, { ...request, X: numbers ?? request.X }, runtime);
  const { sampleWeight } = request.options;
  const profile =
    numbers && model.state.form !== "precomputed"
      ? profileOf(numbers, toSampleWeights(sampleWeight, numbers.rows), runtime.cpu(false).kernels)
      : undefined;
  const settings = settingsOf(learner, { lists: sampleWeight && ["sampleWeight"] });
  return { model: withState(model, { profile, settings }), outOfFold };
}

/** A matrix is left for the estimator to check, which would otherwise read it a second time. */
function asMatrix(X: Rows): Matrix {
  return X instanceof DenseMatrix || X instanceof CsrMatrix ? X : toTrainingMatrix(X);
}

function* fitWithFolds(learner: Learner, request: FitRequest, runtime: FitRuntime): Steps<FitResult> {
  const { X, y, options } = request;
  if (!needsFolds(learner, request)) return { model: yield* learner.fitInSteps(X, y, options, runtime) };
  const series = new FitSeries(options.onProgress, runtime);
  const first = series.next(FIRST_FIT_SHARE, runtime.timeLimit / (DEFAULT_FOLDS + 1));
  const model = yield* learner.fitInSteps(X, y, { ...options, onProgress: first.onProgress }, first.runtime);
  const result = yield* calibrate(learner, model, request, series);
  series.end();
  return result;
}

/** `model` is what the learner's `fitInSteps` made of the request. */
export function* calibrate(
  learner: Learner,
  model: AnyModel,
  request: FitRequest,
  series: FitSeries,
): Steps<FitResult> {
  const { runtime } = series;
  const X = checkedRows(request.X);
  const given = toSampleWeights(request.options.sampleWeight, rowCount(X));
  const { estimator, y, weights } = learner.forFolds(X, request.y, given);
  const training = { model, X, y, weights };
  if (learner.options.intervals) checkIntervalRows(nonZeros(weights).length);
  const fitFold = (sampleWeight: Float64Array, fold: number, count: number): Steps<AnyModel> => {
    const own = series.next((1 - FIRST_FIT_SHARE) / count, series.secondsLeft / (count - fold));
    return estimator.fitInSteps(X, y, { sampleWeight, onProgress: own.onProgress }, own.runtime);
  };
  const splitter = new Splitter({ seed: learner.options.seed, ...request.splitting }, strataOf(model.kind, y), weights);
  const isWorthFolds = request.needsOutOfFold || model.kind === "regressor" || canCalibrateOnFolds(training);
  const scores = isWorthFolds
    ? yield* outOfFold(training, splitter.folds(), fitFold, runtime, request.needsOutOfFold)
    : undefined;
  let calibrated = model;
  if (wantsProbabilities(learner)) calibrated = withProbabilities(training, scores, learner.options, runtime);
  if (learner.options.intervals && scores) calibrated = withIntervals(training, scores, learner.options.seed, runtime);
  const seconds = Math.max(series.seconds, model.report.seconds);
  return { model: withState(calibrated, { report: { ...calibrated.state.report, seconds } }), outOfFold: scores };
}
