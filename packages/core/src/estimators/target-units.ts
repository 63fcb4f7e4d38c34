import { SvmError } from "@svm/linalg";
import type { ModelState, Report } from "@svm/model";
import { checkIsFitted } from "@svm/model/internal";

/**
 * The same regression in other units. Multiplying the target by s multiplies w, ε and each dual coefficient by s and the
 * objective by s², so it is again an optimum: that of C × s, or of C itself where the loss is squared.
 */
export function inUnits(state: ModelState, { centre, spread }: { centre: number; spread: number }): ModelState {
  const squared = (value: number | null): number | null => value && value * spread * spread;
  const scaled = (values: Float64Array): Float64Array => values.map((value) => value * spread);
  const reportOf = (report: Report): Report => ({
    ...report,
    primalObjective: squared(report.primalObjective),
    dualObjective: squared(report.dualObjective),
    dualityGap: squared(report.dualityGap),
  });
  // Only a warm start can come from another format.
  checkIsFitted(state, "warmStart");
  const isSquaredLoss = state.form === "linear" && state.objective?.loss === "squaredEpsilonInsensitive";
  const machines = state.machines.map((machine) => ({
    ...machine,
    coef: scaled(machine.coef),
    weights: machine.weights && scaled(machine.weights),
    intercept: centre + spread * machine.intercept,
    C: isSquaredLoss ? machine.C : machine.C * spread,
    epsilon: machine.epsilon * spread,
    normSquared: squared(machine.normSquared),
    report: reportOf(machine.report),
  }));
  const report = reportOf(state.report);
  if ([report.primalObjective, report.dualObjective].every((figure) => Number.isFinite(figure ?? 0)))
    return { ...state, machines, report };
  throw new SvmError("NUMERIC_OVERFLOW", "The target is too large to square in float64. Give it in larger units.");
}
