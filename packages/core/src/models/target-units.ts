import { affine, SvmError } from "@svm/linalg";
import { checkKnowsTraining } from "./fitted-model.js";
import type { Report } from "./report.js";
import { type AnyState, isLinear } from "./state.js";

/**
 * The same regression in other units. Multiplying the target by s multiplies w, ε and each dual coefficient by s and the
 * objective by s², so it is again an optimum: that of C × s, or of C itself where the loss is squared.
 */
export function inUnits(state: AnyState, { centre, spread }: { centre: number; spread: number }): AnyState {
  const squared = (value: number | null): number | null => value && value * spread * spread;
  const scaled = (values: Float64Array): Float64Array => values.map((value) => value * spread);
  const reportOf = (report: Report): Report => ({
    ...report,
    primalObjective: squared(report.primalObjective),
    dualObjective: squared(report.dualObjective),
    dualityGap: squared(report.dualityGap),
  });
  // Only a warm start can come from another format.
  const fitted = checkKnowsTraining(state, "warmStart");
  const isSquaredLoss = isLinear(fitted) && fitted.form.loss === "squaredEpsilonInsensitive";
  const machines = fitted.machines.map((machine) => ({
    ...machine,
    ...("coef" in machine && { coef: scaled(machine.coef) }),
    ...("weights" in machine && { weights: scaled(machine.weights) }),
    intercept: centre + spread * machine.intercept,
    C: isSquaredLoss ? machine.C : machine.C * spread,
    epsilon: machine.epsilon * spread,
    normSquared: squared(machine.normSquared),
    report: reportOf(machine.report),
  }));
  const report = reportOf(state.report);
  const given = state.kind === "regressor" ? state.intervals : undefined;
  const intervals = given && { ...given, cuts: affine(given.cuts, spread, centre), scores: given.scores.map(scaled) };
  if ([report.primalObjective, report.dualObjective].every((figure) => Number.isFinite(figure ?? 0)))
    return { ...state, machines, report, ...(intervals && { intervals }) } as AnyState;
  throw new SvmError("NUMERIC_OVERFLOW", "The target is too large to square in float64. Give it in larger units.");
}
