import type { Rows } from "@svm/features";
import { BOOLEAN, COUNT, checkOptions, gather, LIST, range, remedy, SvmError, sum, withDefaults } from "@svm/linalg";
import type { SgdOptions } from "@svm/linear";
import { defaultEpochs, SGD_DEFAULTS, SGD_RULES, sgdCost } from "@svm/linear/internal";
import type { Label } from "@svm/metrics";
import { encodeLabels } from "@svm/metrics/internal";
import { Classifier } from "@svm/model";
import type { Steps } from "@svm/qp/internal";
import type { CalibrationOption } from "../calibration/learner.js";
import { CALIBRATION } from "../calibration/learner.js";
import { fitLinearMachines } from "../linear/fit.js";
import { withRealRates } from "../linear/real-rates.js";
import { SgdStream } from "../linear/stream.js";
import { emptyStatistics } from "../linear/stream-statistics.js";
import type { FitRuntime } from "../runtime/runtime.js";
import type { ClassWeight } from "../training/class-weights.js";
import { applyClassWeight, CLASS_WEIGHT } from "../training/class-weights.js";
import type { FitOptions, RunOptions } from "../training/options.js";
import { checkClassCount, weighClasses } from "./classes.js";
import type { Fits } from "./estimator.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { RUN_RULES } from "./options.js";
import { checkFitInput, refuseWarmStart } from "./start.js";

/** For `SGDClassifier`. */
export interface SGDClassifierOptions extends SgdOptions, RunOptions, CalibrationOption {
  readonly classWeight?: ClassWeight;
}

/** What `SGDClassifier.stream` must know before the first batch. */
export interface StreamOptions<L extends Label> {
  /** Every label that the batches will have. */
  readonly classes: ArrayLike<L>;
  /** How many distinct rows there are, which turns `C` into `lambda`. Not needed if `lambda` was given. */
  readonly rows?: number;
  readonly zeroBased?: boolean;
}

/** A linear classifier by (sub)gradient descent on the primal. It can also learn from a stream of batches. */
export class SGDClassifier extends Estimator {
  readonly name = "SGDClassifier";
  readonly kind = "classifier";
  declare readonly fit: Fits["classifier"];
  declare readonly fitAsync: AsyncFits["classifier"];
  readonly options: SGDClassifierOptions & typeof SGD_DEFAULTS & { readonly seed: number };

  constructor(options: SGDClassifierOptions = {}) {
    super();
    const rules = { ...SGD_RULES, classWeight: CLASS_WEIGHT, calibration: CALIBRATION, ...RUN_RULES };
    this.options = withDefaults(this.name, options, rules, { ...SGD_DEFAULTS, seed: 0 });
    sgdCost(options, 1);
    Object.freeze(this);
  }

  override *fitInSteps(X: Rows, y: ArrayLike<Label>, options: FitOptions, runtime: FitRuntime): Steps<Classifier> {
    const settings = this.options;
    const { loss, tol, seed, batchSize, schedule, average, epochs, maxIterations = Infinity } = settings;
    const input = checkFitInput(X, options);
    refuseWarmStart(options, "SGDClassifier", "To go on learning, use its stream.");
    const { classes, classRows, weights } = weighClasses(input, y, settings.classWeight);
    const C = sgdCost(settings, sum(input.sampleWeights));
    const maxEpochs = Math.min(epochs ?? settings.maxIterations ?? defaultEpochs(input.X.rows), maxIterations);
    const method = {
      name: "sgd",
      settings: { loss, batchSize, schedule, average },
      runsAll: epochs !== undefined,
      limit: maxEpochs === maxIterations ? "maxIterations" : "epochs",
    } as const;
    const task = {
      solver: { method, loss, intercept: "free" as const, C, epsilon: 0, tol, maxEpochs, seed },
      weights,
      targets: classRows,
    };
    const state = yield* fitLinearMachines(input, task, settings, options, runtime);
    const totals = (byRow: Float64Array): number[] => classRows.map((rows) => sum(gather(byRow, rows)));
    const rated = withRealRates(
      { ...state, kind: "classifier", classes },
      totals(input.sampleWeights),
      totals(weights),
    );
    return new Classifier(rated, runtime.cpu);
  }

  /** Starts learning from batches. Give the same rows again for more epochs. */
  stream<L extends Label>(options: StreamOptions<L>): SgdStream<L> {
    if (this.options.calibration)
      throw new SvmError("INVALID_OPTION", "calibration needs all the rows at once, so a stream cannot have it.");
    const { C = 1, lambda, loss, batchSize, schedule, average, seed, classWeight } = this.options;
    const {
      classes: labels,
      rows,
      zeroBased,
    } = checkOptions("stream", options, { classes: LIST, rows: COUNT, zeroBased: BOOLEAN });
    if (labels === undefined)
      throw new SvmError("INVALID_OPTION", "A stream needs classes: every label that its batches will have.");
    const { classes } = encodeLabels(labels, labels.length);
    checkClassCount(classes, "classes");
    if (lambda === undefined && rows === undefined) {
      throw new SvmError("INVALID_OPTION", "A stream cannot work out λ = 1 / (C × rows).", [
        remedy("Give λ", "lambda"),
        remedy("Give the number of rows", "rows"),
      ]);
    }
    if (classWeight === "balanced") {
      throw new SvmError("INVALID_OPTION", "A stream cannot count its classes in advance, so it cannot balance them.", [
        remedy("Give each class its weight", "classWeight"),
      ]);
    }
    return new SgdStream({
      settings: { lambda: lambda ?? 1 / (C * (rows ?? 1)), loss, batchSize, schedule, average, seed },
      classes,
      classWeights: applyClassWeight(
        classWeight,
        classes,
        range(classes.length),
        new Float64Array(classes.length).fill(1),
      ),
      zeroBased: zeroBased ?? null,
      origin: new Float64Array(0),
      learners: [],
      watch: emptyStatistics(classes.length),
      seconds: 0,
    });
  }
}
