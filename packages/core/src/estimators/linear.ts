import { BOOLEAN, NON_NEGATIVE, oneOf, POSITIVE, remedy, SvmError, withDefaults } from "@svm/linalg";
import type { LossName } from "@svm/linear";
import { defaultEpochs, type InterceptOptions, interceptMode } from "@svm/linear/internal";
import { runSteps } from "@svm/qp/internal";
import { fitLinearMachines } from "../linear/fit.js";
import type { LinearMethod, LinearSolver } from "../linear/solvers.js";
import { Classifier } from "../models/classifier.js";
import type { Rows } from "../models/input.js";
import { Regressor } from "../models/regressor.js";
import { type Label, toTargets } from "../multiclass/labels.js";
import { runtimeSource } from "../runtime/runtime.js";
import type { FitOptions, RunOptions } from "../training/options.js";
import { CALIBRATION, type CalibrationOption } from "./calibration.js";
import { weighClasses } from "./classes.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { fitWithIntervals, type IntervalsOption } from "./intervals.js";
import { RUN_RULES } from "./options.js";
import { SVR } from "./regressors.js";
import { checkFitInput, warmStartsFrom } from "./start.js";
import { CLASS_WEIGHT, type ClassWeight } from "./weights.js";

interface LinearOptions extends InterceptOptions, RunOptions {
  /** The penalty for each unit of loss. 1 unless given. */
  readonly C?: number;
  /** The duality gap at which to stop, as a share of the objective. 1e-3 unless given. */
  readonly tol?: number;
}

/** For `LinearSVC`. */
export interface LinearSVCOptions extends LinearOptions, CalibrationOption {
  /** "l2" unless given. "l1" puts ‖w‖₁ in place of ½‖w‖², which makes most weights 0. */
  readonly penalty?: "l1" | "l2";
  /** "hinge" unless given. The "l1" penalty always has "squaredHinge". */
  readonly loss?: "hinge" | "squaredHinge";
  readonly classWeight?: ClassWeight;
  /** Whether to calibrate probabilities, which takes five more fits. */
  readonly probability?: boolean;
}

/** For `LinearSVR`. */
export interface LinearSVROptions extends LinearOptions, IntervalsOption {
  /** "epsilonInsensitive" unless given. */
  readonly loss?: "epsilonInsensitive" | "squaredEpsilonInsensitive";
  /** The tube's half width. 0.1 unless given. */
  readonly epsilon?: number;
}

const DEFAULTS = { C: 1, fitIntercept: true, penalizeIntercept: false, tol: 1e-3, seed: 0 };
const RULES = { C: POSITIVE, fitIntercept: BOOLEAN, penalizeIntercept: BOOLEAN, tol: POSITIVE, ...RUN_RULES };

type Settings = RunOptions & Readonly<typeof DEFAULTS> & { readonly loss: LossName; readonly epsilon?: number };

function solverOf(settings: Settings, method: LinearMethod, rows: number): LinearSolver {
  const { loss, C, tol, seed, epsilon = 0, maxIterations = defaultEpochs(rows) } = settings;
  return { method, loss, intercept: interceptMode(settings), C, epsilon, tol, maxEpochs: maxIterations, seed };
}

/** The linear `SVC`'s problem, by a solver whose time grows only with the stored values. Multi-class is one-vs-rest. */
export class LinearSVC extends Estimator {
  readonly name = "LinearSVC";
  readonly kind = "classifier";
  declare readonly fitAsync: AsyncFits["classifier"];
  readonly options: LinearSVCOptions & Settings;

  constructor(options: LinearSVCOptions = {}) {
    super();
    const rules = {
      ...RULES,
      penalty: oneOf("l1", "l2"),
      loss: oneOf("hinge", "squaredHinge"),
      classWeight: CLASS_WEIGHT,
      probability: BOOLEAN,
      calibration: CALIBRATION,
    };
    this.options = withDefaults(this.name, options, rules, {
      ...DEFAULTS,
      loss: options?.penalty === "l1" ? "squaredHinge" : "hinge",
      probability: options?.calibration !== undefined,
    });
    if (this.options.penalty === "l1" && this.options.loss === "hinge")
      throw new SvmError("INVALID_OPTION", "The L1 penalty needs the squared hinge.", [
        remedy("Use that", "loss", "squaredHinge"),
      ]);
    Object.freeze(this);
  }

  readonly fit = <L extends Label>(X: Rows, y: ArrayLike<L>, options: FitOptions = {}): Classifier<L> => {
    const settings = this.options;
    const input = checkFitInput(X, options);
    const { classes, classRows, weights } = weighClasses(input, y, settings.classWeight);
    // Dual coefficients say little about the weights of an L1 model, so it checks a warm start and begins afresh.
    const warmStarts = warmStartsFrom(options.warmStart, "classifier", classes, true);
    const method: LinearMethod = settings.penalty === "l1" ? { name: "l1" } : { name: "l2", warmStarts };
    const task = {
      ...{ solver: solverOf(settings, method, input.X.rows), weights, targets: classRows },
      calibrationSeed: settings.probability ? settings.seed : undefined,
      observedWeights: settings.calibration === "observed" ? input.sampleWeights : undefined,
    };
    return new Classifier(
      { ...fitLinearMachines(input, task, settings, options), kind: "classifier", classes },
      runtimeSource(settings),
    );
  };
}

/** The linear `SVR`'s problem, by the same solver as `LinearSVC`. */
export class LinearSVR extends Estimator {
  readonly name = "LinearSVR";
  readonly kind = "regressor";
  declare readonly fitAsync: AsyncFits["regressor"];
  readonly options: LinearSVROptions & Settings;

  constructor(options: LinearSVROptions = {}) {
    super();
    const rules = {
      ...RULES,
      loss: oneOf("epsilonInsensitive", "squaredEpsilonInsensitive"),
      epsilon: NON_NEGATIVE,
      intervals: BOOLEAN,
    };
    this.options = withDefaults(this.name, options, rules, { ...DEFAULTS, loss: "epsilonInsensitive", epsilon: 0.1 });
    Object.freeze(this);
  }

  readonly fit = (X: Rows, y: ArrayLike<number>, options: FitOptions = {}): Regressor => {
    if (this.options.intervals)
      return runSteps(fitWithIntervals<LinearSVROptions>([LinearSVR, SVR], this.options, X, y, options, undefined));
    const input = checkFitInput(X, options);
    const targets = toTargets(y, input.X.rows);
    const method = { name: "l2", warmStarts: warmStartsFrom(options.warmStart, "regressor") } as const;
    const task = { solver: solverOf(this.options, method, input.X.rows), weights: input.sampleWeights, targets };
    return new Regressor(
      { ...fitLinearMachines(input, task, this.options, options), kind: "regressor" },
      runtimeSource(this.options),
    );
  };
}
