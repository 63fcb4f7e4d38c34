import { SvmError } from "@svm/linalg";
import { checkScorable } from "../metrics/scorable.js";
import { toTargets } from "../multiclass/labels.js";
import { FittedModel, internalsOf } from "./fitted-model.js";
import type { Rows } from "./input.js";
import { type SavedModel, saveModel } from "./save.js";
import type { OneClassState, RuntimeSource } from "./state.js";

/** A decision this small relative to the intercept is a row on the boundary, and a sum in another order would flip its sign. */
export const ROUNDING = 1e-13;

/** A one-class model without `contributions`, as `@svm/core/predict` loads it. */
export class BareOneClassModel extends FittedModel<OneClassState> {
  readonly kind = "one-class";

  constructor(state: OneClassState, runtime: RuntimeSource) {
    super(state, runtime);
    Object.freeze(this);
  }

  /** Positive inside the region, 0 on its boundary, and negative outside. */
  decisionFunction(X: Rows): Float64Array {
    const rounding = this.libsvm ? 0 : ROUNDING * Math.abs(this.intercept);
    return this.decide(this.prepare(X)).map((decision) => (Math.abs(decision) <= rounding ? 0 : decision));
  }

  /** 1 for an inlier and −1 for an outlier. The boundary is inside, except in a model from a LIBSVM file. */
  predict(X: Rows): (1 | -1)[] {
    return Array.from(this.decisionFunction(X), (decision) => ((this.libsvm ? decision > 0 : decision >= 0) ? 1 : -1));
  }

  /** For each row, the probabilities of an inlier and of an outlier: its decision's rank among a LIBSVM file's density marks. */
  predictProba(X: Rows): number[][] {
    const marks = this.libsvm?.probabilityParameters;
    if (!marks) throw new SvmError("NOT_AVAILABLE", "This model has no probabilities. Use decisionFunction.");
    return Array.from(this.decisionFunction(X), (decision) => {
      const rank = marks.findIndex((mark) => decision < mark);
      const inlier = rank < 0 ? 0.999 : rank / marks.length || 0.001;
      return [inlier, 1 - inlier];
    });
  }

  /** The share of rows predicted right, where `y` is 1 for an inlier and −1 for an outlier. */
  score(X: Rows, y: ArrayLike<number>): number {
    const predicted = this.predict(X);
    const targets = toTargets(y, checkScorable(predicted.length));
    const bad = targets.findIndex((target) => Math.abs(target) !== 1);
    if (bad >= 0)
      throw new SvmError(
        "INVALID_DATA",
        `y, row ${bad}: expected 1 for an inlier or -1 for an outlier, got ${targets[bad]}.`,
      );
    return predicted.filter((label, row) => label === targets[row]).length / predicted.length;
  }

  toJSON(): SavedModel {
    return saveModel(internalsOf(this).state);
  }
}
