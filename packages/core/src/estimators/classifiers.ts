import { BOOLEAN, POSITIVE_OR_INFINITE } from "@svm/linalg";
import type { CalibrationOption } from "../calibration/learner.js";
import { CALIBRATION } from "../calibration/learner.js";
import { type Formulation, svcFormulation } from "../formulations/formulation.js";
import type { ClassWeight } from "../training/class-weights.js";
import { CLASS_WEIGHT } from "../training/class-weights.js";
import type { KernelEstimatorOptions, KernelSettings } from "../training/options.js";
import type { AsyncFits, Fits } from "./estimator.js";
import { KernelEstimator } from "./kernel-estimator.js";
import { kernelSettings, NU } from "./options.js";

interface ClassifierOptions extends KernelEstimatorOptions, CalibrationOption {
  /** Multiplies the weight of each class's rows. */
  readonly classWeight?: ClassWeight;
  /** Whether to calibrate probabilities, which takes five more fits. `predict` then gives the most probable class. */
  readonly probability?: boolean;
}

/** For `SVC`. */
export interface SVCOptions extends ClassifierOptions {
  /** The penalty for each unit of slack. 1 unless given. `Infinity` is a hard margin. */
  readonly C?: number;
}

/** For `NuSVC`. */
export interface NuSVCOptions extends ClassifierOptions {
  /** At least this share of rows are support vectors, and at most this share fall short of the margin. 0.5 unless given. */
  readonly nu?: number;
}

type ClassifierSettings = KernelSettings &
  CalibrationOption & { readonly classWeight?: ClassWeight; readonly probability: boolean };

const defaultsFor = (options: CalibrationOption): { probability: boolean } => ({
  probability: options?.calibration !== undefined,
});
const CLASSIFIER_RULES = { classWeight: CLASS_WEIGHT, probability: BOOLEAN, calibration: CALIBRATION };

/** The support vector classifier. With more than two classes it trains one machine for each pair. */
export class SVC extends KernelEstimator {
  readonly name = "SVC";
  readonly kind = "classifier";
  declare readonly fit: Fits["classifier"];
  declare readonly fitAsync: AsyncFits["classifier"];
  readonly options: ClassifierSettings & { readonly C: number };

  constructor(options: SVCOptions = {}) {
    super();
    this.options = kernelSettings(
      this.name,
      options,
      { C: 1, ...defaultsFor(options) },
      { C: POSITIVE_OR_INFINITE, ...CLASSIFIER_RULES },
    );
    Object.freeze(this);
  }

  get formulation(): Formulation {
    return svcFormulation(this.options.C);
  }
}

/** The classifier with ν, a share of the rows, in place of C. */
export class NuSVC extends KernelEstimator {
  readonly name = "NuSVC";
  readonly kind = "classifier";
  declare readonly fit: Fits["classifier"];
  declare readonly fitAsync: AsyncFits["classifier"];
  readonly options: ClassifierSettings & { readonly nu: number };

  constructor(options: NuSVCOptions = {}) {
    super();
    this.options = kernelSettings(
      this.name,
      options,
      { nu: 0.5, ...defaultsFor(options) },
      { nu: NU, ...CLASSIFIER_RULES },
    );
    Object.freeze(this);
  }

  get formulation(): Formulation {
    return { type: "nu-svc", nu: this.options.nu };
  }
}
