import { BOOLEAN, NON_NEGATIVE, POSITIVE } from "@svm/linalg";
import type { IntervalsOption } from "../calibration/learner.js";
import type { Formulation } from "../formulations/formulation.js";
import type { KernelEstimatorOptions, KernelSettings } from "../training/options.js";
import type { AsyncFits, Fits } from "./estimator.js";
import { KernelEstimator } from "./kernel-estimator.js";
import { kernelSettings, NU } from "./options.js";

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
export class SVR extends KernelEstimator {
  readonly name = "SVR";
  readonly kind = "regressor";
  declare readonly fit: Fits["regressor"];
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

  get formulation(): Formulation {
    return { type: "svr", C: this.options.C, epsilon: this.options.epsilon };
  }
}

/** The regression that finds its own tube, given ν. */
export class NuSVR extends KernelEstimator {
  readonly name = "NuSVR";
  readonly kind = "regressor";
  declare readonly fit: Fits["regressor"];
  declare readonly fitAsync: AsyncFits["regressor"];
  readonly options: KernelSettings & IntervalsOption & { readonly C: number; readonly nu: number };

  constructor(options: NuSVROptions = {}) {
    super();
    this.options = kernelSettings(this.name, options, { C: 1, nu: 0.5 }, { C: POSITIVE, nu: NU, intervals: BOOLEAN });
    Object.freeze(this);
  }

  get formulation(): Formulation {
    return { type: "nu-svr", C: this.options.C, nu: this.options.nu };
  }
}
