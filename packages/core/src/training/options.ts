// What a fit is given. The estimators check it.

import type { KernelSpec } from "@svm/kernels";
import type { Matrix } from "@svm/linalg";
import type { AnyModel, BackendOption, KernelFunction } from "@svm/model";
import type { Progress } from "./progress.js";

/** The options of every estimator. */
export interface RunOptions {
  /** For each problem: a kernel solver's steps, or a linear one's passes over the rows. */
  readonly maxIterations?: number;
  /** In seconds, for the whole fit. */
  readonly timeLimit?: number;
  /** The cores available, unless given. The result is the same for any number. */
  readonly threads?: number;
  /** What does the arithmetic. "auto" (the default) is the fastest that is there. `report.backend` says which ran. */
  readonly backend?: BackendOption;
  /** For the order of rows, and the folds that calibrate probabilities. 0 unless given. */
  readonly seed?: number;
}

/** The options of every kernel estimator. */
export interface KernelEstimatorOptions extends RunOptions {
  /** "rbf" unless given. With "precomputed", `X` holds the kernel between its rows and the training rows. */
  readonly kernel?: KernelSpec | "precomputed" | KernelFunction;
  /** "scale" (the default) is 1 / (columns × the variance of all entries), and "auto" is 1 / columns. */
  readonly gamma?: number | "scale" | "auto";
  /** Of the "poly" kernel. 3 unless given. */
  readonly degree?: number;
  /** Of the "poly" and "sigmoid" kernels. 0 unless given. */
  readonly coef0?: number;
  /** The worst KKT violation allowed. 1e-3 unless given. */
  readonly tol?: number;
  /** "auto" (the default) is SMO, finished by the active set if it stalls. */
  readonly solver?: "auto" | "smo" | "active-set";
  /** Of kernel values. "auto" (the default) uses float32 only where its rounding is within `tol`. */
  readonly precision?: "auto" | "f32" | "f64";
  /** For cached kernel values. 200 unless given. */
  readonly memoryMb?: number;
}

type WithoutDefault = "maxIterations" | "timeLimit" | "threads" | "backend";

/** Checked options with their defaults filled in. */
export type KernelSettings = Required<Omit<KernelEstimatorOptions, WithoutDefault>> &
  Pick<KernelEstimatorOptions, WithoutDefault>;

export const KERNEL_DEFAULTS: KernelSettings = {
  kernel: "rbf",
  gamma: "scale",
  degree: 3,
  coef0: 0,
  tol: 1e-3,
  solver: "auto",
  precision: "auto",
  memoryMb: 200,
  seed: 0,
};

/** The last argument of `fit`. */
export interface FitOptions {
  /** A weight ≥ 0 for each row. A weight of 2 is the row given twice, and 0 is the row left out. */
  readonly sampleWeight?: ArrayLike<number>;
  /** A model of the same kind, fitted on much the same rows, to start from. It changes the time taken, not the answer. */
  readonly warmStart?: AnyModel;
  /** Called on this thread as the fit goes on. An exception from it ends the fit. */
  readonly onProgress?: (progress: Progress) => void;
  /** The index base of the file that `X` came from. The model keeps it, so that later files are read the same way. */
  readonly zeroBased?: boolean;
}

/** The checked input of a fit. */
export interface FitInput {
  readonly X: Matrix;
  readonly sampleWeights: Float64Array;
  readonly started: number;
}
