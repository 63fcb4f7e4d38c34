import type { KernelSpec } from "@svm/kernels";
import { completeKernel, KERNEL_PARAMETERS, PARAMETER_RULES } from "@svm/kernels/internal";
import {
  BOOLEAN,
  COUNT,
  checkOptions,
  either,
  FUNCTION,
  frozenCopy,
  isRecord,
  LIST,
  numberRule,
  OBJECT,
  oneOf,
  POSITIVE,
  POSITIVE_OR_INFINITE,
  type Rule,
  type Rules,
  WHOLE,
} from "@svm/linalg/internal";
import type { KernelFunction } from "../models/custom-kernel.js";
import type { Model } from "../models/model.js";
import type { Progress } from "../training/progress.js";

/** The options of every estimator. */
export interface RunOptions {
  /** For each problem: a kernel solver's steps, or a linear one's passes over the rows. */
  readonly maxIterations?: number;
  /** In seconds, for the whole fit. */
  readonly timeLimit?: number;
  /** The cores available, unless given. The result is the same for any number. */
  readonly threads?: number;
  /** For the order of rows, and the folds that calibrate probabilities. 0 unless given. */
  readonly seed?: number;
}

export const RUN_RULES: Rules<RunOptions> = {
  maxIterations: COUNT,
  timeLimit: POSITIVE_OR_INFINITE,
  threads: COUNT,
  seed: WHOLE,
};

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
  /** For cached kernel values, over all threads. 200 unless given. */
  readonly memoryMb?: number;
}

type Open = "maxIterations" | "timeLimit" | "threads";

/** Checked options with their defaults filled in. */
export type KernelSettings = Required<Omit<KernelEstimatorOptions, Open>> & Pick<KernelEstimatorOptions, Open>;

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

export const NU: Rule = numberRule("a number > 0 and ≤ 1", (nu) => nu > 0 && nu <= 1);

export function kernelRules(): Rules<KernelEstimatorOptions> {
  return {
    kernel: either(oneOf(...Object.keys(KERNEL_PARAMETERS), "precomputed"), OBJECT, FUNCTION),
    ...PARAMETER_RULES,
    tol: POSITIVE,
    solver: oneOf("auto", "smo", "active-set"),
    precision: oneOf("auto", "f32", "f64"),
    memoryMb: POSITIVE,
    ...RUN_RULES,
  };
}

/** Checks an estimator's options: those of every kernel estimator, and its `own`. */
export function settle<Own extends object>(
  owner: string,
  given: KernelEstimatorOptions & Partial<Own>,
  defaults: Own,
  own: Rules<Own> & Readonly<Record<string, Rule>>,
): Readonly<KernelSettings & Own> {
  const rules = { ...own, ...kernelRules() } as Rules<typeof given>;
  const settings = { ...KERNEL_DEFAULTS, ...defaults, ...checkOptions(owner, given, rules) };
  if (isRecord(settings.kernel)) completeKernel(settings.kernel, settings, () => 1);
  return frozenCopy(settings);
}

/** The last argument of `fit`. */
export interface FitOptions {
  /** A weight ≥ 0 for each row. A weight of 2 is the row given twice, and 0 is the row left out. */
  readonly sampleWeight?: ArrayLike<number>;
  /** A model of the same kind, fitted on much the same rows, to start from. It changes the time taken, not the answer. */
  readonly warmStart?: Model;
  /** Called on this thread as the fit goes on. An exception from it ends the fit. */
  readonly onProgress?: (progress: Progress) => void;
  /** The index base of the file that `X` came from. The model keeps it, so that later files are read the same way. */
  readonly zeroBased?: boolean;
}

/** The last argument of `fitAsync`. */
export interface AsyncFitOptions extends FitOptions {
  /** Ends the fit, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

export const SIGNAL: Rule = {
  expected: "an AbortSignal",
  accepts: (value) => isRecord(value) && typeof value.throwIfAborted === "function",
};

export const FIT_RULES: Rules<FitOptions> = {
  sampleWeight: LIST,
  warmStart: OBJECT,
  onProgress: FUNCTION,
  zeroBased: BOOLEAN,
};

export function checkFitOptions(options: FitOptions): FitOptions {
  return checkOptions("fit", options, FIT_RULES);
}

/** A fit that needs no `y` may be given its options in that place. */
export function optionsAmong(second: unknown, third: FitOptions | undefined): FitOptions {
  return third ?? (isRecord(second) ? second : {});
}
