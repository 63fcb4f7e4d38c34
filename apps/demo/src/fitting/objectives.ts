// The objectives of the problem that the solver works on. The chart and the result both show these.

import type { Model } from "@svm/core";
import type { ToyData } from "@svm/data";
import { sum } from "@svm/linalg";
import type { Settings } from "../scene/settings.js";
import type { Objectives } from "./messages.js";

/** A gap under this share of the objective is rounding. */
const ROUNDING = 1e-10;

/** A ν model reports the objectives of the equivalent problem in C or ε, which is another problem at every step. */
function objectiveOf(
  model: Model,
  side: "primalObjective" | "dualObjective",
  { estimator, nu, C }: Settings,
  { y }: ToyData,
): number | null {
  const reported = model.report[side];
  if (reported === null) return null;
  if (estimator === "NuSVR" && model.kind === "regressor") {
    const mass = side === "primalObjective" ? C * nu * y.length : sum(model.dualCoef.map(Math.abs));
    return reported + mass * model.epsilon;
  }
  if (estimator !== "NuSVC" || model.kind !== "classifier") return reported;
  return model.machines.reduce((total, machine) => {
    const [{ C: equivalent }] = machine.state.machines;
    const rows = y.filter((label) => machine.classes.includes(label)).length;
    return total + ((machine.report[side] ?? NaN) - nu * rows * equivalent) / equivalent ** 2;
  }, 0);
}

export function objectivesOf(model: Model, settings: Settings, data: ToyData): Objectives {
  const primal = objectiveOf(model, "primalObjective", settings, data);
  const dual = objectiveOf(model, "dualObjective", settings, data);
  if (primal === null || dual === null) return { primal, dual, gap: null };
  return { primal, dual, gap: primal - dual > ROUNDING * Math.abs(primal) ? primal - dual : 0 };
}
