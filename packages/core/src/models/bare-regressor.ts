import { remedy, SvmError, sum } from "@svm/linalg";
import { checkScorable } from "../metrics/scorable.js";
import { toTargets } from "../multiclass/labels.js";
import { checkKnowsTraining, FittedModel, internalsOf } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { groupOf, type IntervalOptions, type PredictionInterval, quantilesOf } from "./intervals.js";
import { type SavedModel, saveModel } from "./save.js";
import type { RegressorState, RuntimeSource } from "./state.js";

/** A regression without `contributions`, as `@svm/core/predict` loads it. */
export class BareRegressor extends FittedModel<RegressorState> {
  readonly kind = "regressor";
  #difficulty: BareRegressor | undefined;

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

  /** For each row, a range that holds the true value with the chance `coverage`. The fit needs `intervals: true`. */
  predictInterval(X: Rows, options: IntervalOptions = {}): PredictionInterval[] {
    const { intervals } = internalsOf(this).state;
    if (!intervals)
      throw new SvmError("NOT_AVAILABLE", "This model has no intervals.", [
        remedy("Calibrate them when fitting", "intervals", true),
      ]);
    const quantiles = quantilesOf(intervals, options);
    const rows = this.prepare(X);
    if (intervals.difficulty) this.#difficulty ??= new BareRegressor(intervals.difficulty, internalsOf(this).runtime);
    const logs = this.#difficulty?.predict(rows);
    return Array.from(this.decide(rows), (prediction, row) => {
      const halfWidth = quantiles[groupOf(intervals.cuts, prediction)] * Math.exp(logs?.[row] ?? 0);
      return { prediction, lower: prediction - halfWidth, upper: prediction + halfWidth };
    });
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
