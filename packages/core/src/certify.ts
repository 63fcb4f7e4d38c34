import type { Rows } from "@svm/features";
import { range } from "@svm/linalg";
import type { Label } from "@svm/metrics";
import type { Model } from "@svm/model";
import type { TrainingFit } from "@svm/model/internal";
import { checkModel, trainingFits } from "@svm/model/internal";
import { assess, type Certificate } from "./formulations/assess.js";
import { linearCertifier } from "./linear/certify.js";

/**
 * Works out the duality gap and the worst KKT violation again, in float64, from the model's coefficients and its
 * training data. A one-class model needs no `y`.
 */
export function certify(model: Model, X: Rows, y?: ArrayLike<Label>): Certificate {
  const { state, runtime } = checkModel(model);
  const { fitOf, rows } = trainingFits(state, runtime, X, y);
  const certifyMachine =
    state.form === "linear" ? linearCertifier(state, rows) : (fit: TrainingFit) => assess(state.kind, fit);
  const parts = Array.from(range(state.machines.length), (index) => certifyMachine(fitOf(index), index));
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
