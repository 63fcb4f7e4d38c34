import { COUNT, counted, remedy, warning, withDefaults } from "@svm/linalg";
import type { PerceptronSolution } from "@svm/linear";
import { perceptronEpochs, trainPerceptron } from "@svm/linear/internal";
import { fitLinearMachines, type LinearOutcome, type LinearTask } from "../linear/fit.js";
import { Classifier } from "../models/classifier.js";
import type { Rows } from "../models/input.js";
import type { Label } from "../multiclass/labels.js";
import { restCount, restTargets } from "../multiclass/rest.js";
import { runtimeSource } from "../runtime/runtime.js";
import type { FitOptions, RunOptions } from "../training/options.js";
import { weighClasses } from "./classes.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { RUN_RULES } from "./options.js";
import { checkFitInput, refuseWarmStart } from "./start.js";
import { CLASS_WEIGHT, type ClassWeight } from "./weights.js";

/** For the perceptron. */
export interface PerceptronOptions extends RunOptions {
  /** The most passes over the rows. It stops at the first without a mistake. */
  readonly epochs?: number;
  readonly classWeight?: ClassWeight;
}

/** A baseline: it finds a separating hyperplane, but not the one with the widest margin. */
export class Perceptron extends Estimator {
  readonly name = "Perceptron";
  readonly kind = "classifier";
  declare readonly fitAsync: AsyncFits["classifier"];
  readonly options: PerceptronOptions & { readonly seed: number };

  constructor(options: PerceptronOptions = {}) {
    super();
    const rules = { epochs: COUNT, classWeight: CLASS_WEIGHT, ...RUN_RULES };
    this.options = withDefaults(this.name, options, rules, { seed: 0 });
    Object.freeze(this);
  }

  readonly fit = <L extends Label>(X: Rows, y: ArrayLike<L>, options: FitOptions = {}): Classifier<L> => {
    const { epochs, maxIterations, seed, timeLimit, classWeight } = this.options;
    const input = checkFitInput(X, options);
    refuseWarmStart(options, "Perceptron", "Leave it out.");
    const { classes, classRows, weights } = weighClasses(input, y, classWeight);
    const maxEpochs = Math.min(epochs ?? maxIterations ?? perceptronEpochs(input.X.rows), maxIterations ?? Infinity);
    const task: LinearTask = {
      ...{ ...input, weights, loss: "perceptron", intercept: "free", C: 1, epsilon: 0, tol: 0.5, timeLimit },
      machines: restCount(classes.length),
      targetsOf: (index) => restTargets(classRows, index, weights.length),
      solve: ({ design, targets, deadline, onEpoch }) =>
        outcomeOf(
          trainPerceptron(design, targets, weights, {
            maxEpochs,
            deadline,
            seed,
            onProgress: ({ epoch, mistakes }) => onEpoch?.(epoch, mistakes, mistakes),
          }),
        ),
    };
    return new Classifier(
      { ...fitLinearMachines(task, options), kind: "classifier", classes },
      runtimeSource(this.options),
    );
  };
}

function outcomeOf({ weights, intercept, epochs, stopReason }: PerceptronSolution): LinearOutcome {
  const converged = stopReason === "converged";
  const message = `The perceptron still made mistakes after ${counted(epochs, "epoch")}, so the classes may not be separable.`;
  const remedies = [remedy("Use a linear SVM", "LinearSVC"), remedy("Allow more passes", "epochs")];
  const figures = { primalObjective: null, dualObjective: null, dualityGap: null };
  const warnings = converged ? [] : [warning("NOT_CONVERGED", message, ...remedies)];
  return {
    weights,
    intercept,
    sigmoid: null,
    report: { converged, stopReason, solver: "perceptron", iterations: epochs, ...figures, warnings },
  };
}
