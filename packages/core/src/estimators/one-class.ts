import { runSteps, type Steps } from "@svm/qp/internal";
import type { Rows } from "../models/input.js";
import type { OneClassModel } from "../models/one-class.js";
import type { GpuSession } from "../runtime/gpu.js";
import type { TrainingTask } from "../training/fit.js";
import type { FitOptions, KernelEstimatorOptions, KernelSettings } from "../training/options.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { fitModels, onlyModel } from "./kernel-fit.js";
import { kernelSettings, NU, optionsAmong } from "./options.js";
import { checkFitInput, singleTask, warmStartsFrom } from "./start.js";

/** For `OneClassSVM`. */
export interface OneClassSVMOptions extends KernelEstimatorOptions {
  /** At most this share of the training rows are outliers, and at least this share support vectors. 0.5 unless given. */
  readonly nu?: number;
}

/** Finds a region that holds most of the rows, and classifies new rows as inliers or outliers. */
export class OneClassSVM extends Estimator {
  readonly name = "OneClassSVM";
  readonly kind = "one-class";
  declare readonly fitAsync: AsyncFits["one-class"];
  readonly options: KernelSettings & { readonly nu: number };

  constructor(options: OneClassSVMOptions = {}) {
    super();
    this.options = kernelSettings(this.name, options, { nu: 0.5 }, { nu: NU });
    Object.freeze(this);
  }

  /** Takes `(X, options)`, or `(X, y, options)` like every other estimator. `y` is ignored. */
  readonly fit = (X: Rows, second?: FitOptions | ArrayLike<unknown> | null, third?: FitOptions): OneClassModel =>
    runSteps(this.internalFit(X, null, optionsAmong(second, third)));

  override *internalFit(X: Rows, _y: unknown, options: FitOptions, session?: GpuSession): Steps<OneClassModel> {
    const input = checkFitInput(X, options);
    const task: TrainingTask = {
      ...singleTask(input, new Float64Array(input.X.rows)),
      path: [{ type: "one-class", nu: this.options.nu }],
      warmStarts: warmStartsFrom(options.warmStart, "one-class"),
    };
    return onlyModel(yield* fitModels(task, { kind: "one-class" }, this.options, options, session));
  }
}
