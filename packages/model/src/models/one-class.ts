import type { Rows } from "@svm/features";
import type { RuntimeSource } from "@svm/kernels/internal";
import { SvmError } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import { checkScorable, toTargets } from "@svm/metrics/internal";
import type { OneClassState } from "../state/state.js";
import type { ReadyDecisions } from "./fitted-model.js";
import { FittedModel } from "./fitted-model.js";

/** A decision this small relative to the intercept is a row on the boundary, and a sum in another order would flip its sign. */
export const BOUNDARY_ROUNDING = 1e-13;

/** A fitted region that holds most of the training rows. */
export class OneClassModel<Input extends Rows = Rows> extends FittedModel<OneClassState, 1 | -1, Input> {
  constructor(state: OneClassState, runtime: RuntimeSource, ready?: ReadyDecisions) {
    super(state, runtime, ready);
    Object.freeze(this);
  }

  /** Positive inside the region, 0 on its boundary, and negative outside. */
  decisionFunction(X: Input): Float64Array {
    const rounding = this.libsvm ? 0 : BOUNDARY_ROUNDING * Math.abs(this.intercept);
    return this.decide(this.prepare(X)).map((decision) => (Math.abs(decision) <= rounding ? 0 : decision));
  }

  /** 1 for an inlier and −1 for an outlier. The boundary is inside, except in a model from a LIBSVM file. */
  predict(X: Input): (1 | -1)[] {
    return Array.from(this.decisionFunction(X), (decision) => ((this.libsvm ? decision > 0 : decision >= 0) ? 1 : -1));
  }

  /** For each row, the probabilities of an inlier and of an outlier: its decision's rank among a LIBSVM file's density marks. */
  predictProba(X: Input): number[][] {
    const marks = this.libsvm?.probabilityParameters;
    if (!marks) throw new SvmError("NOT_AVAILABLE", "This model has no probabilities. Use decisionFunction.");
    return Array.from(this.decisionFunction(X), (decision) => {
      const rank = marks.findIndex((mark) => decision < mark);
      const inlier = rank < 0 ? 0.999 : rank / marks.length || 0.001;
      return [inlier, 1 - inlier];
    });
  }

  /** The share of rows predicted right, where `y` is 1 for an inlier and −1 for an outlier. */
  score(X: Input, y: ArrayLike<Label>): number {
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
}
