import type { Rows } from "@svm/features";
import { BOOLEAN, NON_NEGATIVE, oneOf, POSITIVE, remedy, SvmError, withDefaults } from "@svm/linalg";
import type { LossName } from "@svm/linear";
import { defaultEpochs, type InterceptOptions, interceptMode } from "@svm/linear/internal";
import type { Label } from "@svm/metrics";
import { toTargets } from "@svm/metrics/internal";
import { Classifier, Regressor } from "@svm/model";
import type { Steps } from "@svm/qp/internal";
import type { CalibrationOption, IntervalsOption } from "../calibration/learner.js";
import { CALIBRATION } from "../calibration/learner.js";
import { fitLinearMachines } from "../linear/fit.js";
import type { LinearMethod, LinearSolver } from "../linear/solvers.js";
import type { FitRuntime } from "../runtime/runtime.js";
import type { ClassWeight } from "../training/class-weights.js";
import { CLASS_WEIGHT } from "../training/class-weights.js";
import type { FitOptions, RunOptions } from "../training/options.js";
import { weighClasses } from "./classes.js";
import type { Fits } from "./estimator.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { RUN_RULES } from "./options.js";
import { checkFitInput, warmStartsFrom } from "./start.js";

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
  declare readonly fit: Fits["classifier"];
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

  override *fitInSteps(X: Rows, y: ArrayLike<Label>, options: FitOptions, runtime: FitRuntime): Steps<Classifier> {
    const settings = this.options;
    const input = checkFitInput(X, options);
    const { classes, classRows, weights } = weighClasses(input, y, settings.classWeight);
    // Dual coefficients say little about the weights of an L1 model, so it checks a warm start and begins afresh.
    const warmStarts = warmStartsFrom(options.warmStart, "classifier", classes, true);
    const method: LinearMethod = settings.penalty === "l1" ? { name: "l1" } : { name: "l2", warmStarts };
    const task = { solver: solverOf(settings, method, input.X.rows), weights, targets: classRows };
    const state = yield* fitLinearMachines(input, task, settings, options, runtime);
    return new Classifier({ ...state, kind: "classifier", classes }, runtime.cpu);
  }
}

/** The linear `SVR`'s problem, by the same solver as `LinearSVC`. */
export class LinearSVR extends Estimator {
  readonly name = "LinearSVR";
  readonly kind = "regressor";
  declare readonly fit: Fits["regressor"];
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

  override *fitInSteps(X: Rows, y: ArrayLike<number>, options: FitOptions, runtime: FitRuntime): Steps<Regressor> {
    const input = checkFitInput(X, options);
    const targets = toTargets(y, input.X.rows);
    const method = { name: "l2", warmStarts: warmStartsFrom(options.warmStart, "regressor") } as const;
    const task = { solver: solverOf(this.options, method, input.X.rows), weights: input.sampleWeights, targets };
    const state = yield* fitLinearMachines(input, task, this.options, options, runtime);
    return new Regressor({ ...state, kind: "regressor" }, runtime.cpu);
  }
}
