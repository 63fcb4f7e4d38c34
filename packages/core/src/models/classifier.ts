import type { Label } from "../multiclass/labels.js";
import { BareClassifier } from "./bare-classifier.js";
import { explainRows, type RowExplanation } from "./explain.js";
import { internalsOf } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { trainingFits } from "./training-fit.js";

/** A fitted classifier: a machine for each pair of classes, or from a linear estimator for each class against the rest. */
export class Classifier<L extends Label = Label> extends BareClassifier<L> {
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
