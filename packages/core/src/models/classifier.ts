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
    const { state, pool } = internalsOf(this);
    // Squared slack puts no bound on α.
    const { fitOf, decisions } = trainingFits(state, pool, X, y);
    return explainRows({ ...fitOf(0), ...(state.linear?.loss === "squaredHinge" && { C: Infinity }) }, decisions);
  }
}
