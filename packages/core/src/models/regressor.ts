import { sum } from "@svm/linalg";
import { toTargets } from "../multiclass/labels.js";
import { checkKnowsTraining, FittedModel, internalsOf } from "./fitted-model.js";
import { checkScorable, type Rows } from "./input.js";
import { type SavedModel, saveModel } from "./save.js";
import type { RegressorState, RuntimeSource } from "./state.js";

/** A fitted support vector regression. */
export class Regressor extends FittedModel<RegressorState> {
  readonly kind = "regressor";

  constructor(state: RegressorState, runtime: RuntimeSource) {
    super(state, runtime);
    Object.freeze(this);
  }

  /** The tube's half width: as given to `SVR`, or as found by `NuSVR`. */
  get epsilon(): number {
    return checkKnowsTraining(internalsOf(this).state, "epsilon").machines[0].epsilon;
  }

  predict(X: Rows): number[] {
    return Array.from(this.decide(this.prepare(X)));
  }

  /** R²: the share of the variance of `y` that is explained. For a constant `y` it is 1 if matched exactly, else 0. */
  score(X: Rows, y: ArrayLike<number>): number {
    const predicted = this.predict(X);
    const targets = toTargets(y, checkScorable(predicted.length));
    const mean = sum(targets) / targets.length;
    const missed = sum(targets.map((target, row) => (target - predicted[row]) ** 2));
    if (targets.every((target) => target === targets[0])) return missed === 0 ? 1 : 0;
    return 1 - missed / sum(targets.map((target) => (target - mean) ** 2));
  }

  toJSON(): SavedModel {
    return saveModel(internalsOf(this).state);
  }
}
