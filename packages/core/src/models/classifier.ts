import type { Label } from "../multiclass/labels.js";
import { BareClassifier } from "./bare-classifier.js";
import { type ContributionOptions, type Contributions, contributionsOf } from "./contributions.js";
import { explainRows, type RowExplanation } from "./explain.js";
import { internalsOf, withState } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { type AsyncPredictOptions, withDecisions } from "./predict-async.js";
import { type ThresholdInput, toThreshold } from "./threshold.js";
import { trainingFits } from "./training-fit.js";

/** A fitted classifier: a machine for each pair of classes, or from a linear estimator for each class against the rest. */
export class Classifier<L extends Label = Label> extends BareClassifier<L> {
  /** `predict`, on a `gpu` if one is given. */
  predictAsync(X: Rows, options: AsyncPredictOptions = {}): Promise<L[]> {
    return withDecisions(this, X, options, (model) => model.predict(X));
  }

  /**
   * For the linear kernel: what each column adds to each row's decision. They sum to the decision less the intercept.
   * With more than two classes, it is the decision of the class that is predicted.
   */
  contributions(X: Rows, options: ContributionOptions = {}): Contributions[] {
    return contributionsOf(this, X, options);
  }

  /**
   * For two classes: a model that predicts `classes[1]` where the decision is at least this number. It also takes what
   * `chooseThreshold` returns. Decisions and probabilities stay as they are.
   */
  withThreshold(threshold: ThresholdInput): this {
    return withState(this, { threshold: toThreshold(threshold, this.classes) });
  }

  /** For two classes: α, ξ and the KKT state of each training row. */
  explain(X: Rows, y: ArrayLike<L>): RowExplanation[] {
    this.onlyMachine("explain");
    const { state, runtime } = internalsOf(this);
    const { fitOf, decisions } = trainingFits(state, runtime, X, y);
    // The squared hinge puts no upper bound on α.
    const isUnbounded = state.type === "linear-dual" && state.form.loss === "squaredHinge";
    return explainRows({ ...fitOf(0), ...(isUnbounded && { C: Infinity }) }, decisions);
  }
}
