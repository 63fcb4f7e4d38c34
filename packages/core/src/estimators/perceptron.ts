import type { Rows } from "@svm/features";
import { COUNT, withDefaults } from "@svm/linalg";
import { perceptronEpochs } from "@svm/linear/internal";
import type { Label } from "@svm/metrics";
import { Classifier } from "@svm/model";
import type { Steps } from "@svm/qp/internal";
import { fitLinearMachines } from "../linear/fit.js";
import type { FitRuntime } from "../runtime/runtime.js";
import type { ClassWeight } from "../training/class-weights.js";
import { CLASS_WEIGHT } from "../training/class-weights.js";
import type { FitOptions, RunOptions } from "../training/options.js";
import { weighClasses } from "./classes.js";
import type { Fits } from "./estimator.js";
import { type AsyncFits, Estimator } from "./estimator.js";
import { RUN_RULES } from "./options.js";
import { checkFitInput, refuseWarmStart } from "./start.js";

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
  declare readonly fit: Fits["classifier"];
  declare readonly fitAsync: AsyncFits["classifier"];
  readonly options: PerceptronOptions & { readonly seed: number };

  constructor(options: PerceptronOptions = {}) {
    super();
    const rules = { epochs: COUNT, classWeight: CLASS_WEIGHT, ...RUN_RULES };
    this.options = withDefaults(this.name, options, rules, { seed: 0 });
    Object.freeze(this);
  }

  override *fitInSteps(X: Rows, y: ArrayLike<Label>, options: FitOptions, runtime: FitRuntime): Steps<Classifier> {
    const { epochs, maxIterations, seed, classWeight } = this.options;
    const input = checkFitInput(X, options);
    refuseWarmStart(options, "Perceptron", "Leave it out.");
    const { classes, classRows, weights } = weighClasses(input, y, classWeight);
    const maxEpochs = Math.min(epochs ?? maxIterations ?? perceptronEpochs(input.X.rows), maxIterations ?? Infinity);
    const solver = { method: { name: "perceptron" }, loss: "perceptron", intercept: "free" } as const;
    const task = { solver: { ...solver, C: 1, epsilon: 0, tol: 0.5, maxEpochs, seed }, weights, targets: classRows };
    const state = yield* fitLinearMachines(input, task, this.options, options, runtime);
    return new Classifier({ ...state, kind: "classifier", classes }, runtime.cpu);
  }
}
