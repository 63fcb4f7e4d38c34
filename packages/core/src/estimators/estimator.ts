import type { Transformer } from "@svm/features";
import type { Steps } from "@svm/qp/internal";
import type { Classifier } from "../models/classifier.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { MultiLabelModel } from "../models/multi-label.js";
import type { OneClassModel } from "../models/one-class.js";
import type { Regressor } from "../models/regressor.js";
import type { ModelKind } from "../models/state.js";
import type { LabelSet } from "../multiclass/label-sets.js";
import type { Label } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import type { FitOptions, RunOptions } from "../training/options.js";
import { fitAsync } from "./fit-async.js";
import type { AsyncFitOptions } from "./options.js";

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
export abstract class Estimator {
  /** The class's name, which a minifier leaves alone. */
  abstract readonly name: string;
  /** The kind of model that it makes. */
  abstract readonly kind: ModelKind;
  abstract readonly options: RunOptions;
  /** Of a pipeline. */
  declare readonly steps?: readonly [...Transformer[], Estimator];
  /** Each estimator narrows `y` and the model. */
  abstract readonly fit: Fits["any"];
  /** `fit` on a worker, with the same result, or on a `gpu`. The event loop stays free, and `signal` ends the fit. */
  readonly fitAsync: AsyncFits["any"] = (X, y, options) => fitAsync(this, X, y, options);
  /** `fit` as a computation that can wait for a GPU, where one can serve it. It is no promise. */
  internalFit?(X: Rows, y: ArrayLike<unknown>, options: FitOptions, session?: GpuSession): Steps<Model>;
}
