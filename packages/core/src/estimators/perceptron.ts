import { COUNT, withDefaults } from "@svm/linalg";
import { perceptronEpochs } from "@svm/linear/internal";
import { fitLinearMachines } from "../linear/fit.js";
import { Classifier } from "../models/classifier.js";
import type { Rows } from "../models/input.js";
import type { Label } from "../multiclass/labels.js";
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
    const { epochs, maxIterations, seed, classWeight } = this.options;
    const input = checkFitInput(X, options);
    refuseWarmStart(options, "Perceptron", "Leave it out.");
    const { classes, classRows, weights } = weighClasses(input, y, classWeight);
    const maxEpochs = Math.min(epochs ?? maxIterations ?? perceptronEpochs(input.X.rows), maxIterations ?? Infinity);
    const solver = { method: { name: "perceptron" }, loss: "perceptron", intercept: "free" } as const;
    const task = { solver: { ...solver, C: 1, epsilon: 0, tol: 0.5, maxEpochs, seed }, weights, targets: classRows };
    return new Classifier(
      { ...fitLinearMachines(input, task, this.options, options), kind: "classifier", classes },
      runtimeSource(this.options),
    );
  };
}
