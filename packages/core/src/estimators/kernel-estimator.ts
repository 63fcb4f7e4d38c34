import type { Rows } from "@svm/features";
import { SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { toTargets } from "@svm/metrics/internal";
import type { AnyModel, ModelState } from "@svm/model";
import { createModel } from "@svm/model/internal";
import type { Steps } from "@svm/qp/internal";
import type { Learner } from "../calibration/learner.js";
import type { Formulation } from "../formulations/formulation.js";
import type { FitRuntime } from "../runtime/runtime.js";
import type { TrainingTask } from "../training/fit.js";
import { fitKernelPath, singleTask } from "../training/fit.js";
import type { FitOptions, KernelSettings } from "../training/options.js";
import { checkNu, weighClasses } from "./classes.js";
import { Estimator } from "./estimator.js";
import { checkFitInput, warmStartsFrom } from "./start.js";

/** What the kernel estimators share. Each states its formulation, and this fits it, for one C or for a path of them. */
export abstract class KernelEstimator extends Estimator {
  abstract override readonly kind: "classifier" | "regressor" | "one-class";
  abstract override readonly options: KernelSettings & Learner["options"];
  /** @internal */
  abstract get formulation(): Formulation;

  override *fitInSteps(X: Rows, y: ArrayLike<unknown>, options: FitOptions, runtime: FitRuntime): Steps<AnyModel> {
    const [outcome] = yield* this.fitPathInSteps([this.formulation], X, y, options, runtime);
    if (outcome instanceof SvmError) throw outcome;
    return outcome;
  }

  /** For formulations that differ only in C: the model of each, or the error that it alone met. @internal */
  *fitPathInSteps(
    path: readonly Formulation[],
    X: Rows,
    y: ArrayLike<unknown>,
    options: FitOptions,
    runtime: FitRuntime,
  ): Steps<(AnyModel | SvmError)[]> {
    const { kind } = this;
    const input = checkFitInput(X, options);
    const [formulation] = path;
    let task: Omit<TrainingTask, "path" | "warmStarts">;
    let classes: Label[] | undefined;
    if (kind === "classifier") {
      const weighted = weighClasses(input, y as ArrayLike<Label>, this.options.classWeight);
      if (formulation.type === "nu-svc") checkNu(formulation.nu, weighted);
      task = { ...input, classRows: weighted.classRows, weights: weighted.weights, targets: new Float64Array(0) };
      classes = weighted.classes;
    } else {
      task = singleTask(input, kind === "regressor" ? toTargets(y, input.X.rows) : new Float64Array(input.X.rows));
    }
    const warmStarts = warmStartsFrom(options.warmStart, kind, classes);
    const states = yield* fitKernelPath({ ...task, path, warmStarts }, this.options, options, runtime);
    return states.map((state) =>
      state instanceof SvmError
        ? state
        : createModel({ ...state, kind, ...(classes && { classes }) } as ModelState, runtime.cpu),
    );
  }
}
