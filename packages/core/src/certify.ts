import { assess, type Certificate } from "./formulations/assess.js";
import { linearCertifier } from "./linear/certify.js";
import { internalsOf } from "./models/fitted-model.js";
import type { Rows } from "./models/input.js";
import type { Model } from "./models/model.js";
import type { AnyState } from "./models/state.js";
import { type TrainingFit, trainingFits } from "./models/training-fit.js";
import type { Label } from "./multiclass/labels.js";

/**
 * Works out the duality gap and the worst KKT violation again, in float64, from the model's coefficients and its
 * training data. A one-class model needs no `y`.
 */
export function certify(model: Model, X: Rows, y?: ArrayLike<Label>): Certificate {
  const { state, runtime } = internalsOf<AnyState>(model);
  const { fitOf, rows } = trainingFits(state, runtime, X, y);
  const certifyMachine =
    state.type === "linear-dual" ? linearCertifier(state, rows) : (fit: TrainingFit) => assess(state.kind, fit);
  const parts = state.machines.map((_, index) => certifyMachine(fitOf(index), index));
  const total = (figure: keyof Certificate): number => parts.reduce((sum, part) => sum + part[figure], 0);
  const worst = (figure: keyof Certificate): number => parts.reduce((most, part) => Math.max(most, part[figure]), 0);
  return {
    primalObjective: total("primalObjective"),
    dualObjective: total("dualObjective"),
    dualityGap: total("dualityGap"),
    kktViolation: worst("kktViolation"),
    infeasibility: worst("infeasibility"),
  };
}
