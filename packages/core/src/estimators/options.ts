import { completeKernel, KERNEL_PARAMETERS, PARAMETER_RULES } from "@svm/kernels/internal";
import {
  BOOLEAN,
  COUNT,
  either,
  FUNCTION,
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
  withDefaults,
} from "@svm/linalg";
import { RUNTIME_RULES } from "@svm/model/internal";
import type { Gpu } from "../runtime/gpu.js";
import type { FitOptions, KernelEstimatorOptions, KernelSettings, RunOptions } from "../training/options.js";
import { KERNEL_DEFAULTS } from "../training/options.js";

export const RUN_RULES: Rules<RunOptions> = {
  maxIterations: COUNT,
  timeLimit: POSITIVE_OR_INFINITE,
  ...RUNTIME_RULES,
  seed: WHOLE,
};

export const NU: Rule = numberRule("a number > 0 and ≤ 1", (nu) => nu > 0 && nu <= 1);

const KERNEL_RULES: Rules<KernelEstimatorOptions> = {
  kernel: either(oneOf(...Object.keys(KERNEL_PARAMETERS), "precomputed"), OBJECT, FUNCTION),
  ...PARAMETER_RULES,
  tol: POSITIVE,
  solver: oneOf("auto", "smo", "active-set"),
  precision: oneOf("auto", "f32", "f64"),
  memoryMb: POSITIVE,
  ...RUN_RULES,
};

/** Checks an estimator's options: those of every kernel estimator, and its `own`. */
export function kernelSettings<Own extends object>(
  owner: string,
  given: KernelEstimatorOptions & Partial<Own>,
  defaults: Own,
  own: Rules<Own> & Readonly<Record<string, Rule>>,
): Readonly<KernelSettings & Own> {
  const rules = { ...own, ...KERNEL_RULES } as Rules<typeof given>;
  const settings = withDefaults(owner, given, rules, { ...KERNEL_DEFAULTS, ...defaults }) as KernelSettings & Own;
  if (isRecord(settings.kernel)) completeKernel(settings.kernel, settings, () => 1);
  return settings;
}

/** The last argument of `fitAsync`. */
export interface AsyncFitOptions extends FitOptions {
  /** Ends the fit, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** From `openGpu` of `@svm/gpu`. It computes the kernel values, and the calling thread does the rest. */
  readonly gpu?: Gpu | undefined;
}

export const FIT_RULES: Rules<FitOptions> = {
  sampleWeight: LIST,
  warmStart: OBJECT,
  onProgress: FUNCTION,
  zeroBased: BOOLEAN,
};

/** A fit that needs no `y` may be given its options in that place. */
export function optionsAmong(second: unknown, third: FitOptions | undefined): FitOptions {
  return third ?? (isRecord(second) ? second : {});
}
