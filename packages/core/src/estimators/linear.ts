import { BOOLEAN, NON_NEGATIVE, oneOf, POSITIVE, range, withDefaults } from "@svm/linalg";
import type { LossName } from "@svm/linear";
import { defaultEpochs, descendCoordinates, type InterceptOptions, interceptMode, lossOf } from "@svm/linear/internal";
import { costsOf } from "../formulations/dual.js";
import { fitLinearMachines, gapListener, gapReport, type LinearTask } from "../linear/fit.js";
import { Classifier } from "../models/classifier.js";
import type { Rows } from "../models/input.js";
import { Regressor } from "../models/regressor.js";
import { type SparseCoefficients, spread } from "../models/sample.js";
import { type Label, toTargets } from "../multiclass/labels.js";
import { restCount, restTargets } from "../multiclass/rest.js";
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
  /** "hinge" unless given. */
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

/** The part of a task that says: by dual coordinate descent. */
function byCoordinateDescent(
  settings: Settings,
  warmStarts: readonly SparseCoefficients[] | undefined,
): Pick<LinearTask, "loss" | "intercept" | "C" | "epsilon" | "tol" | "timeLimit" | "solve"> {
  const { C, tol, seed, timeLimit, epsilon = 0 } = settings;
  const intercept = interceptMode(settings);
  const loss = lossOf(settings.loss, epsilon);
  return {
    ...{ loss: settings.loss, intercept, C, epsilon, tol, timeLimit },
    solve(run) {
      const { design, targets, weights, index, deadline } = run;
      const limits = {
        tol,
        seed,
        isPlain: settings.backend === "plain",
        deadline,
        maxEpochs: settings.maxIterations ?? defaultEpochs(design.rows),
        onProgress: gapListener(run),
      };
      const start = warmStarts && index !== undefined ? spread(warmStarts[index], range(design.rows)) : undefined;
      const solution = descendCoordinates(
        { design, targets, costs: costsOf(weights, C), loss, intercept },
        limits,
        start,
      );
      return {
        ...solution,
        sigmoid: null,
        report: gapReport("coordinate-descent", solution, "maxIterations"),
      };
    },
  };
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
      loss: oneOf("hinge", "squaredHinge"),
      classWeight: CLASS_WEIGHT,
      probability: BOOLEAN,
      calibration: CALIBRATION,
    };
    this.options = withDefaults(this.name, options, rules, {
      ...DEFAULTS,
      loss: "hinge",
      probability: options?.calibration !== undefined,
    });
    Object.freeze(this);
  }

  readonly fit = <L extends Label>(X: Rows, y: ArrayLike<L>, options: FitOptions = {}): Classifier<L> => {
    const settings = this.options;
    const input = checkFitInput(X, options);
    const { classes, classRows, weights } = weighClasses(input, y, settings.classWeight);
    const machines = restCount(classes.length);
    const task: LinearTask = {
      ...input,
      ...byCoordinateDescent(settings, warmStartsFrom(options.warmStart, "classifier", classes, true)),
      ...{ weights, machines, targetsOf: (index) => restTargets(classRows, index, weights.length) },
      calibrationSeed: settings.probability ? settings.seed : undefined,
      observedWeights: settings.calibration === "observed" ? input.sampleWeights : undefined,
    };
    return new Classifier(
      { ...fitLinearMachines(task, options), kind: "classifier", classes },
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
      return fitWithIntervals<LinearSVROptions>([LinearSVR, SVR], this.options, X, y, options);
    const input = checkFitInput(X, options);
    const targets = toTargets(y, input.X.rows);
    const solver = byCoordinateDescent(this.options, warmStartsFrom(options.warmStart, "regressor"));
    const task = { ...input, ...solver, weights: input.sampleWeights, machines: 1, targetsOf: () => targets };
    return new Regressor({ ...fitLinearMachines(task, options), kind: "regressor" }, runtimeSource(this.options));
  };
}
