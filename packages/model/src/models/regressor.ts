import type { Rows } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import { remedy, SvmError } from "@svm/linalg";
import { type Label, r2Score } from "@svm/metrics";
import { checkScorable, toTargets } from "@svm/metrics/internal";
import type { IntervalOptions, PredictionInterval } from "../state/intervals.js";
import { groupOf, quantilesOf } from "../state/intervals.js";
import type { RegressorState } from "../state/state.js";
import { checkIsFitted } from "../state/state.js";
import type { ReadyDecisions } from "./fitted-model.js";
import { FittedModel } from "./fitted-model.js";

/** A fitted support vector regression. */
export class Regressor<Input extends Rows = Rows> extends FittedModel<RegressorState, number, Input> {
  #difficulty: Regressor | undefined;

  constructor(state: RegressorState, runtime: RuntimeSource, ready?: ReadyDecisions) {
    super(state, runtime, ready);
    Object.freeze(this);
  }

  /** The tube's half width: as given to `SVR`, or as found by `NuSVR`. */
  get epsilon(): number {
    checkIsFitted(this.state, "epsilon");
    return this.onlyMachine("epsilon").epsilon;
  }

  predict(X: Input): number[] {
    return Array.from(this.decide(this.prepare(X)), (decision) => this.#floored(decision));
  }

  /** For each row, a range that holds the true value with the chance `coverage`. The fit needs `intervals: true`. */
  predictInterval(X: Input, options: IntervalOptions = {}): PredictionInterval[] {
    const { intervals } = this.state;
    if (!intervals)
      throw new SvmError("NOT_AVAILABLE", "This model has no intervals.", [
        remedy("Calibrate them when fitting", "intervals", true),
      ]);
    const quantiles = quantilesOf(intervals, options);
    const rows = this.prepare(X);
    if (intervals.difficulty) this.#difficulty ??= new Regressor(intervals.difficulty, this.runtime);
    const logs = this.#difficulty?.predict(rows);
    return Array.from(this.decide(rows), (decision, row) => {
      const halfWidth = quantiles[groupOf(intervals.cuts, decision)] * Math.exp(logs?.[row] ?? 0);
      return {
        prediction: this.#floored(decision),
        lower: this.#floored(decision - halfWidth),
        upper: this.#floored(decision + halfWidth),
      };
    });
  }

  /** R²: the share of the variance of `y` that is explained. For a constant `y` it is 1 if matched exactly, else 0. */
  score(X: Input, y: ArrayLike<Label>): number {
    const predicted = this.predict(X);
    return r2Score(toTargets(y, checkScorable(predicted.length)), predicted);
  }

  #floored(value: number): number {
    return Math.max(value, this.state.floor ?? -Infinity);
  }
}
