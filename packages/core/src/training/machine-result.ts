// A solver's answer as a model's machine, with its report.

import type { Precision } from "@svm/linalg";
import type { Machine, Report } from "@svm/model";
import { IMPORTED_REPORT } from "@svm/model/internal";
import type { Assessment } from "../formulations/assess.js";
import type { Solution } from "../formulations/dual.js";
import { magnitudeSum } from "../formulations/dual.js";
import type { Formulation } from "../formulations/formulation.js";
import { kindOf } from "../formulations/formulation.js";
import { FINISHED_ON_CPU } from "./gpu.js";
import type { TrainingJob } from "./job.js";
import { INDEFINITE_KERNEL, machineWarnings, stopWarnings } from "./warnings.js";

/** What a solver found, with only the coefficients that are not zero. */
export interface Trained
  extends Omit<Solution, "scale">,
    Pick<Report, "stopReason" | "solver" | "iterations" | "seconds"> {
  readonly support: Int32Array;
  readonly precision: Precision;
  /** About how far rounding moves a decision. */
  readonly noise: number;
}

export function machineOf(job: TrainingJob, formulation: Formulation, figures: Assessment, trained: Trained): Machine {
  const { support, coef, intercept, C, epsilon, total, stopReason, precision } = trained;
  const { normSquared, primalObjective, dualObjective, dualityGap } = figures;
  const kind = kindOf(formulation);
  const converged = stopReason === "converged";
  // This exposes a table or function kernel that the sample passed.
  const hasNegativeNorm = converged && kind !== "one-class" && normSquared < -1e-3 * Math.abs(dualObjective);
  const isIndefinite = job.isIndefinite || (job.source.kind === "entries" && hasNegativeNorm);
  // There is no estimate outside the range of float32, as for rows that are all 0.
  const noise = Number.isFinite(trained.noise) ? trained.noise : 0;
  // The errors of the terms of ‖w‖² = Σ βᵢfᵢ add in squares. A smaller ‖w‖² would claim a margin that may not be there.
  const normError = (magnitudeSum(coef) / Math.sqrt(coef.length || 1)) * (noise + Number.EPSILON);
  const hasDual = converged || !(normError > job.tol * Math.abs(dualObjective));
  const hasPrimal = hasDual && !isIndefinite && Number.isFinite(primalObjective);
  const warnings = machineWarnings({ stopReason, precision, coef, normSquared, dualityGap, epsilon }, kind);
  if (isIndefinite) warnings.push(INDEFINITE_KERNEL);
  if (job.gpu && precision === "f64") warnings.push(FINISHED_ON_CPU);
  const report: Report = {
    converged,
    stopReason,
    solver: trained.solver,
    backend: backendOf(job, precision),
    iterations: trained.iterations,
    primalObjective: hasPrimal ? primalObjective : null,
    dualObjective: hasDual ? dualObjective : null,
    dualityGap: hasPrimal ? dualityGap : null,
    seconds: trained.seconds,
    warnings,
  };
  const norm = isIndefinite ? null : Math.max(normSquared, normError);
  return { support, coef, intercept, C, epsilon, total, report, normSquared: norm, sigmoid: null };
}

/** WebAssembly hands the rows to the plain loops where it is refused memory. */
export function backendOf({ source, runtime, gpu }: TrainingJob, precision: Precision): Report["backend"] {
  if (gpu && precision === "f32") return "gpu";
  if (source.kind === "entries") return runtime.kernels.name;
  return (source.kind === "combined" ? source.parts[0] : source).packed.backend;
}

/** What stands for a pair of classes whose turn came after the time limit: w = 0 and b = 0. */
export function untrainedMachine(job: TrainingJob, formulation: Formulation): Machine {
  const warnings = stopWarnings({ stopReason: "timeLimit", precision: "f32" });
  const usualC = formulation.type === "hard-margin" ? Infinity : 1;
  return {
    support: new Int32Array(0),
    coef: new Float64Array(0),
    intercept: 0,
    epsilon: 0,
    total: 0,
    normSquared: 0,
    C: "C" in formulation ? formulation.C : usualC,
    sigmoid: null,
    report: {
      ...IMPORTED_REPORT,
      stopReason: "timeLimit",
      solver: "",
      backend: backendOf(job, job.plan.likelyPrecision),
      dualObjective: 0,
      warnings,
    },
  };
}

export function isUntrained({ report }: Machine): boolean {
  return report.solver === "";
}
