import { BOOLEAN, NON_NEGATIVE, POSITIVE, type SvmError } from "@svm/linalg";
import { runSteps, type Steps } from "@svm/qp/internal";
import type { Formulation } from "../formulations/formulation.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { Regressor } from "../models/regressor.js";
import { toTargets } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import type { FitOptions, KernelEstimatorOptions, KernelSettings } from "../training/options.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { fitWithIntervals, type IntervalsOption } from "./intervals.js";
import { fitModels, onlyModel } from "./kernel-fit.js";
import { kernelSettings, NU } from "./options.js";
import { checkFitInput, singleTask, warmStartsFrom } from "./start.js";

/** For `SVR`. */
export interface SVROptions extends KernelEstimatorOptions, IntervalsOption {
  /** The penalty for each unit of error outside the tube. 1 unless given. */
  readonly C?: number;
  /** The tube's half width, in the target's units. 0.1 unless given. */
  readonly epsilon?: number;
}

/** For `NuSVR`. */
export interface NuSVROptions extends Omit<SVROptions, "epsilon"> {
  /** At least this share of rows are support vectors, and at most this share lie outside the tube. 0.5 unless given. */
  readonly nu?: number;
}

/** Support vector regression: errors up to `epsilon` are free, and larger ones cost in proportion. */
export class SVR extends Estimator {
  readonly name = "SVR";
  readonly kind = "regressor";
  declare readonly fitAsync: AsyncFits["regressor"];
  readonly options: KernelSettings & IntervalsOption & { readonly C: number; readonly epsilon: number };

  constructor(options: SVROptions = {}) {
    super();
    this.options = kernelSettings(
      this.name,
      options,
      { C: 1, epsilon: 0.1 },
      { C: POSITIVE, epsilon: NON_NEGATIVE, intervals: BOOLEAN },
    );
    Object.freeze(this);
  }

  readonly fit = (X: Rows, y: ArrayLike<number>, options: FitOptions = {}): Regressor =>
    runSteps(this.internalFit(X, y, options));

  override *internalFit(X: Rows, y: ArrayLike<number>, options: FitOptions, session?: GpuSession): Steps<Regressor> {
    const { intervals, C, epsilon } = this.options;
    if (intervals) return yield* fitWithIntervals<SVROptions>([SVR, SVR], this.options, X, y, options, session);
    return onlyModel(yield* fitRegressors([{ type: "svr", C, epsilon }], this.options, X, y, options, session));
  }
}

/** The regression that finds its own tube, given ν. */
export class NuSVR extends Estimator {
  readonly name = "NuSVR";
  readonly kind = "regressor";
  declare readonly fitAsync: AsyncFits["regressor"];
  readonly options: KernelSettings & IntervalsOption & { readonly C: number; readonly nu: number };

  constructor(options: NuSVROptions = {}) {
    super();
    this.options = kernelSettings(this.name, options, { C: 1, nu: 0.5 }, { C: POSITIVE, nu: NU, intervals: BOOLEAN });
    Object.freeze(this);
  }

  readonly fit = (X: Rows, y: ArrayLike<number>, options: FitOptions = {}): Regressor =>
    runSteps(this.internalFit(X, y, options));

  override *internalFit(X: Rows, y: ArrayLike<number>, options: FitOptions, session?: GpuSession): Steps<Regressor> {
    const { intervals, C, nu } = this.options;
    if (intervals) return yield* fitWithIntervals<NuSVROptions>([NuSVR, SVR], this.options, X, y, options, session);
    return onlyModel(yield* fitRegressors([{ type: "nu-svr", C, nu }], this.options, X, y, options, session));
  }
}

export function fitRegressors(
  path: readonly Formulation[],
  settings: KernelSettings,
  X: Rows,
  y: ArrayLike<unknown>,
  options: FitOptions,
  session: GpuSession | undefined,
): Steps<(Model | SvmError)[]> {
  const input = checkFitInput(X, options);
  const warmStarts = warmStartsFrom(options.warmStart, "regressor");
  return fitModels(
    { ...singleTask(input, toTargets(y, input.X.rows)), path, warmStarts },
    { kind: "regressor" },
    settings,
    options,
    session,
  );
}
