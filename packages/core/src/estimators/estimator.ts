import type { Rows, Transformer } from "@svm/features";
import { checkOptions } from "@svm/linalg";
import type { Label, LabelSet } from "@svm/metrics";
import type { AnyModel, Classifier, Model, MultiLabelModel, OneClassModel, Regressor } from "@svm/model";
import type { ModelKind } from "@svm/model/internal";
import { GPU, SIGNAL } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import { runSteps } from "@svm/qp/internal";
import { fitAndCalibrate } from "../calibration/calibrate.js";
import type { FoldSetting, Learner } from "../calibration/learner.js";
import { withGpu } from "../runtime/gpu.js";
import type { FitRuntime } from "../runtime/runtime.js";
import { fitRuntime } from "../runtime/runtime.js";
import type { FitOptions } from "../training/options.js";
import { fitElsewhere } from "./fit-async.js";
import type { AsyncFitOptions } from "./options.js";
import { FIT_RULES, optionsAmong } from "./options.js";

/** `fit` for each kind of model. `Missing` is what else a target may be. */
export interface Fits<Missing = never> {
  classifier<L extends Label>(X: Rows, y: ArrayLike<L | Missing>, options?: FitOptions): Classifier<L>;
  regressor(X: Rows, y: ArrayLike<number | Missing>, options?: FitOptions): Regressor;
  "one-class"(X: Rows, y?: FitOptions | ArrayLike<unknown> | null, options?: FitOptions): OneClassModel;
  "multi-label"<L extends Label>(
    X: Rows,
    y: ArrayLike<LabelSet<L> | Missing>,
    options?: FitOptions,
  ): MultiLabelModel<L>;
  any(X: Rows, y: ArrayLike<Label | null | undefined>, options?: FitOptions): Model;
}

export interface AsyncFits<Missing = never> {
  classifier<L extends Label>(X: Rows, y: ArrayLike<L | Missing>, options?: AsyncFitOptions): Promise<Classifier<L>>;
  regressor(X: Rows, y: ArrayLike<number | Missing>, options?: AsyncFitOptions): Promise<Regressor>;
  "one-class"(
    X: Rows,
    y?: AsyncFitOptions | ArrayLike<unknown> | null,
    options?: AsyncFitOptions,
  ): Promise<OneClassModel>;
  "multi-label"<L extends Label>(
    X: Rows,
    y: ArrayLike<LabelSet<L> | Missing>,
    options?: AsyncFitOptions,
  ): Promise<MultiLabelModel<L>>;
  any(X: Rows, y: ArrayLike<Label | null | undefined>, options?: AsyncFitOptions): Promise<Model>;
}

/** Holds checked options and never changes. Each `fit` returns a new model. */
export abstract class Estimator implements Learner {
  /** The class's name, which a minifier leaves alone. */
  abstract readonly name: string;
  /** The kind of model that it makes. */
  abstract readonly kind: ModelKind;
  abstract readonly options: Learner["options"];
  /** Of a pipeline. */
  declare readonly steps?: readonly [...Transformer[], Estimator] | undefined;

  /** Trains on `X` and `y`, and returns the model. An estimator that needs no `y` takes the options in its place. */
  readonly fit: Fits["any"] = (X, y, given) => {
    const options = checkOptions("fit", optionsAmong(y, given), FIT_RULES);
    return runSteps(fitAndCalibrate(this, { X, y, options }, fitRuntime(this.options))).model as Model;
  };

  /** `fit` on a worker, with the same result, or on a `gpu`. The event loop stays free, and `signal` ends the fit. */
  readonly fitAsync: AsyncFits["any"] = async (X, y, given) => {
    const rules = { ...FIT_RULES, signal: SIGNAL, gpu: GPU };
    const { gpu, signal, ...options } = checkOptions<AsyncFitOptions>("fitAsync", optionsAmong(y, given), rules);
    const { model } = await withGpu(gpu, signal, (session) => fitElsewhere(this, { X, y, options }, signal, session));
    return model as Model;
  };

  /** Fits the machines, as a generator that yields where a GPU may keep it waiting. @internal */
  abstract fitInSteps(X: Rows, y: ArrayLike<unknown>, options: FitOptions, runtime: FitRuntime): Steps<AnyModel>;

  /** The choices that every fold must share, made on all the rows. @internal */
  forFolds(_X: Rows, y: ArrayLike<unknown>, weights: Float64Array): FoldSetting<Estimator> {
    return { estimator: this, y: y as ArrayLike<Label>, weights, warnings: [] };
  }
}
