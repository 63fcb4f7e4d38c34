import { BOOLEAN, describe, gather, POSITIVE_OR_INFINITE, SvmError, sum } from "@svm/linalg";
import { runSteps, type Steps } from "@svm/qp/internal";
import { type Formulation, svcFormulation } from "../formulations/formulation.js";
import type { Classifier } from "../models/classifier.js";
import type { Rows } from "../models/input.js";
import type { Model } from "../models/model.js";
import type { Label } from "../multiclass/labels.js";
import type { GpuSession } from "../runtime/gpu.js";
import type { FitOptions, KernelEstimatorOptions, KernelSettings } from "../training/options.js";
import { CALIBRATION, type CalibrationOption } from "./calibration.js";
import { weighClasses } from "./classes.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { fitModels, onlyModel } from "./kernel-fit.js";
import { kernelSettings, NU } from "./options.js";
import { checkFitInput, warmStartsFrom } from "./start.js";
import { CLASS_WEIGHT, type ClassWeight } from "./weights.js";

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
export class SVC extends Estimator {
  readonly name = "SVC";
  readonly kind = "classifier";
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

  readonly fit = <L extends Label>(X: Rows, y: ArrayLike<L>, options: FitOptions = {}): Classifier<L> =>
    runSteps(this.internalFit(X, y, options)) as Classifier<L>;

  override *internalFit(X: Rows, y: ArrayLike<Label>, options: FitOptions, session?: GpuSession): Steps<Classifier> {
    return onlyModel(yield* fitClassifiers([svcFormulation(this.options.C)], this.options, X, y, options, session));
  }
}

/** The classifier with ν, a share of the rows, in place of C. */
export class NuSVC extends Estimator {
  readonly name = "NuSVC";
  readonly kind = "classifier";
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

  readonly fit = <L extends Label>(X: Rows, y: ArrayLike<L>, options: FitOptions = {}): Classifier<L> =>
    runSteps(this.internalFit(X, y, options)) as Classifier<L>;

  override *internalFit(X: Rows, y: ArrayLike<Label>, options: FitOptions, session?: GpuSession): Steps<Classifier> {
    return onlyModel(
      yield* fitClassifiers([{ type: "nu-svc", nu: this.options.nu }], this.options, X, y, options, session),
    );
  }
}

export function fitClassifiers(
  path: readonly Formulation[],
  settings: ClassifierSettings,
  X: Rows,
  y: ArrayLike<Label>,
  options: FitOptions,
  session: GpuSession | undefined,
): Steps<(Model | SvmError)[]> {
  const input = checkFitInput(X, options);
  const { classes, classRows, weights } = weighClasses(input, y, settings.classWeight);
  if (path[0].type === "nu-svc")
    checkNu(
      path[0].nu,
      classes,
      classRows.map((rows) => sum(gather(weights, rows))),
    );
  const warmStarts = warmStartsFrom(options.warmStart, "classifier", classes);
  const { probability } = settings;
  const task = { ...input, path, classRows, targets: new Float64Array(0), weights, warmStarts, probability };
  const observedWeights = settings.calibration === "observed" ? input.sampleWeights : undefined;
  return fitModels({ ...task, observedWeights }, { kind: "classifier", classes }, settings, options, session);
}

/** Each class of a pair must supply half of ν × their rows. The smallest and the largest class are the hardest pair. */
function checkNu(nu: number, classes: readonly Label[], totals: readonly number[]): void {
  const order = [...totals.keys()].sort((a, b) => totals[a] - totals[b]);
  const [small, large] = [order[0], order[order.length - 1]];
  const limit = (2 * totals[small]) / (totals[small] + totals[large]);
  if (nu <= limit * (1 + 1e-12)) return;
  const [a, b] = [small, large].map(
    (code) => `${describe(classes[code])} (weight ${Number(totals[code].toPrecision(6))})`,
  );
  const largest =
    Number(limit.toPrecision(4)) <= limit ? Number(limit.toPrecision(4)) : Number((limit * (1 - 5e-4)).toPrecision(4));
  throw new SvmError(
    "NU_INFEASIBLE",
    `nu = ${nu} is infeasible for the classes ${a} and ${b}. The largest feasible nu is ${largest}.`,
  );
}
