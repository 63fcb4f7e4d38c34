import type { Formulation } from "../formulations/formulation.js";
import type { KernelEstimatorOptions, KernelSettings } from "../training/options.js";
import type { AsyncFits, Fits } from "./estimator.js";
import { KernelEstimator } from "./kernel-estimator.js";
import { kernelSettings, NU } from "./options.js";

/** For `OneClassSVM`. */
export interface OneClassSVMOptions extends KernelEstimatorOptions {
  /** At most this share of the training rows are outliers, and at least this share support vectors. 0.5 unless given. */
  readonly nu?: number;
}

/** Finds a region that holds most of the rows, and classifies new rows as inliers or outliers. */
export class OneClassSVM extends KernelEstimator {
  readonly name = "OneClassSVM";
  readonly kind = "one-class";
  declare readonly fit: Fits["one-class"];
  declare readonly fitAsync: AsyncFits["one-class"];
  readonly options: KernelSettings & { readonly nu: number };

  constructor(options: OneClassSVMOptions = {}) {
    super();
    this.options = kernelSettings(this.name, options, { nu: 0.5 }, { nu: NU });
    Object.freeze(this);
  }

  get formulation(): Formulation {
    return { type: "one-class", nu: this.options.nu };
  }
}
