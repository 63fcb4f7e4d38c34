import type { KernelName } from "@svm/kernels";
import { DEGREE, KERNEL_PARAMETERS } from "@svm/kernels/internal";
import {
  BOOLEAN,
  COUNT,
  checkOptions,
  either,
  FINITE,
  FUNCTION,
  OBJECT,
  oneOf,
  POSITIVE,
  POSITIVE_OR_INFINITE,
  type Rules,
  WHOLE,
} from "@svm/linalg/internal";
import type { Model } from "../models/model.js";
import type { Progress } from "../training/progress.js";

export interface KernelEstimatorOptions {
  /** "rbf" unless given. */
  readonly kernel?: KernelName;
  /** "scale" (the default) is 1 / (columns × the variance of all entries), and "auto" is 1 / columns. */
  readonly gamma?: number | "scale" | "auto";
  /** Of the "poly" kernel. 3 unless given. */
  readonly degree?: number;
  /** Of the "poly" and "sigmoid" kernels. 0 unless given. */
  readonly coef0?: number;
  /** The worst KKT violation allowed. 1e-3 unless given. */
  readonly tol?: number;
  readonly solver?: "auto" | "smo";
  /** Of kernel values. "auto" (the default) uses float32 only where its rounding is within `tol`. */
  readonly precision?: "auto" | "f32" | "f64";
  /** For cached kernel values, over all threads. 200 unless given. */
  readonly memoryMb?: number;
  /** Solver steps for each problem: ten million unless given, or a hundred per row if that is more. */
  readonly maxIterations?: number;
  /** In seconds, for the whole fit. */
  readonly timeLimit?: number;
  /** The cores available, unless given. The result is the same for any number. */
  readonly threads?: number;
  readonly seed?: number;
}

type Open = "maxIterations" | "timeLimit" | "threads";

/** Checked options with their defaults filled in. */
export type KernelSettings = Required<Omit<KernelEstimatorOptions, Open>> & Pick<KernelEstimatorOptions, Open>;

const KERNEL_DEFAULTS: KernelSettings = {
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

function kernelRules(): Rules<KernelEstimatorOptions> {
  return {
    kernel: oneOf(...Object.keys(KERNEL_PARAMETERS)),
    gamma: either(POSITIVE, oneOf("scale", "auto")),
    degree: DEGREE,
    coef0: FINITE,
    tol: POSITIVE,
    solver: oneOf("auto", "smo"),
    precision: oneOf("auto", "f32", "f64"),
    memoryMb: POSITIVE,
    maxIterations: COUNT,
    timeLimit: POSITIVE_OR_INFINITE,
    threads: COUNT,
    seed: WHOLE,
  };
}

/** Checks an estimator's options: those of every kernel estimator, and its `own`. */
export function settle<Own extends object>(
  owner: string,
  given: KernelEstimatorOptions & Partial<Own>,
  defaults: Own,
  own: Rules<Own>,
): Readonly<KernelSettings & Own> {
  const rules = { ...own, ...kernelRules() } as Rules<typeof given>;
  return Object.freeze({ ...KERNEL_DEFAULTS, ...defaults, ...checkOptions(owner, given, rules) });
}

export interface FitOptions {
  /** A model of the same kind, fitted on much the same rows, to start from. It changes the time taken, not the answer. */
  readonly warmStart?: Model;
  /** Called on this thread as the fit goes on. An exception from it ends the fit. */
  readonly onProgress?: (progress: Progress) => void;
  /** The index base of the file that `X` came from. The model keeps it, so that later files are read the same way. */
  readonly zeroBased?: boolean;
}

export function checkFitOptions(options: FitOptions): FitOptions {
  return checkOptions("fit", options, { warmStart: OBJECT, onProgress: FUNCTION, zeroBased: BOOLEAN });
}
