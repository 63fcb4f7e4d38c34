import type { Rows } from "@svm/features";
import type { Targets } from "@svm/features/internal";
import type { Rule } from "@svm/linalg";
import { oneOf } from "@svm/linalg";
import type { AnyModel } from "@svm/model";
import type { ModelKind } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import type { FitRuntime } from "../runtime/runtime.js";
import type { ClassWeight } from "../training/class-weights.js";
import type { FitOptions, RunOptions } from "../training/options.js";

/** The option of every classifier that can have probabilities. */
export interface CalibrationOption {
  /**
   * With "observed" (the default), probabilities are real rates, and any `classWeight` still decides the prediction. With
   * "weighted", they are for classes as common as the weights make them. Giving it turns `probability` on.
   */
  readonly calibration?: "weighted" | "observed";
}

export const CALIBRATION: Rule = oneOf("weighted", "observed");

/** The option of every regression. */
export interface IntervalsOption {
  /** Whether to calibrate `predictInterval`, which takes five more fits. */
  readonly intervals?: boolean;
}

/** An estimator, as calibration sees it. */
export interface Learner {
  readonly name: string;
  readonly kind: ModelKind;
  readonly options: RunOptions &
    CalibrationOption &
    IntervalsOption & { readonly probability?: boolean; readonly classWeight?: ClassWeight };
  /** Of a pipeline. Without them, rows are numbers. */
  readonly steps?: readonly { readonly name: string; readonly options: object }[] | undefined;
  /** Fits the machines, and calibrates nothing. It yields wherever it may have to wait for a GPU. */
  fitInSteps(X: Rows, y: ArrayLike<unknown>, options: FitOptions, runtime: FitRuntime): Steps<AnyModel>;
  /** Makes, on all the rows, the choices that every fold must share. */
  forFolds(X: Rows, y: ArrayLike<unknown>, weights: Float64Array): FoldSetting<Learner>;
}

/** A row that lacks its target has weight 0 here. */
export interface FoldSetting<Settled> extends Targets {
  readonly estimator: Settled;
}
