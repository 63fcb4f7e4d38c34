import { multiLabelReport } from "../metrics/multi-label.js";
import type { LabelSet } from "../multiclass/label-sets.js";
import type { Label } from "../multiclass/labels.js";
import { BareClassifier, oneMachine } from "./bare-classifier.js";
import { BareMultiLabelModel } from "./bare-multi-label.js";
import { internalsOf } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { type AsyncPredictOptions, withDecisions } from "./predict-async.js";

/** A model that gives each row any number of labels. It has a machine for each label, which decides on that one alone. */
export class MultiLabelModel<L extends Label = Label> extends BareMultiLabelModel<L> {
  #machines: readonly BareClassifier<boolean>[] | undefined;

  /** `predict`, on a `gpu` if one is given. */
  predictAsync(X: Rows, options: AsyncPredictOptions = {}): Promise<L[][]> {
    return withDecisions(this, X, options, (model) => model.predict(X));
  }

  /** The micro-averaged F1 score. */
  score(X: Rows, y: ArrayLike<LabelSet<L>>): number {
    return multiLabelReport(y, this.predict(X)).microF1;
  }

  /** For each label, the model that decides on it, whose classes are false and true. */
  get machines(): readonly BareClassifier<boolean>[] {
    const { state, runtime } = internalsOf(this);
    this.#machines ??= Object.freeze(
      state.machines.map((_, index) => new BareClassifier(oneMachine(state, index, [false, true]), runtime)),
    );
    return this.#machines;
  }
}
