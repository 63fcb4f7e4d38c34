import type { Warning } from "@svm/linalg";

export type { Warning };

/**
 * "precision": rounding is larger than `tol`. "endOfData" (a stream) and "imported" (a LIBSVM file) cannot know how near
 * the optimum they are.
 */
export type StopReason = "converged" | "maxIterations" | "timeLimit" | "precision" | "endOfData" | "imported";

/** How a fit went. The figures of several problems are summed, and a figure that doesn't exist is `null`. */
export interface Report {
  readonly converged: boolean;
  readonly stopReason: StopReason;
  readonly solver: string;
  readonly iterations: number;
  readonly primalObjective: number | null;
  /** In its maximised form, so at most the primal. */
  readonly dualObjective: number | null;
  /** Primal minus dual: the objective is at most this far from its optimum. */
  readonly dualityGap: number | null;
  readonly seconds: number;
  readonly warnings: readonly Warning[];
}

/** A LIBSVM model file says nothing of its fit. */
export const IMPORTED_REPORT: Report = {
  converged: false,
  stopReason: "imported",
  solver: "libsvm",
  iterations: 0,
  primalObjective: null,
  dualObjective: null,
  dualityGap: null,
  seconds: 0,
  warnings: [],
};

export function combineReports(reports: readonly Report[], seconds: number): Report {
  const total = (figure: "primalObjective" | "dualObjective" | "dualityGap"): number | null =>
    reports.reduce<number | null>(
      (sum, { [figure]: value }) => (sum === null || value === null ? null : sum + value),
      0,
    );
  const failed = reports.find((report) => !report.converged);
  const warnings = new Map(reports.flatMap((report) => report.warnings).map((warning) => [warning.message, warning]));
  return {
    converged: !failed,
    stopReason: failed?.stopReason ?? "converged",
    solver: [...new Set(reports.flatMap((report) => report.solver.split("+")))].filter(Boolean).join("+"),
    iterations: reports.reduce((sum, report) => sum + report.iterations, 0),
    primalObjective: total("primalObjective"),
    dualObjective: total("dualObjective"),
    dualityGap: total("dualityGap"),
    seconds,
    warnings: [...warnings.values()],
  };
}

/** The given warnings replace any with the same code. */
export function withWarnings(report: Report, warnings: readonly Warning[]): Report {
  const others = report.warnings.filter(({ code }) => !warnings.some((warning) => warning.code === code));
  return { ...report, warnings: [...warnings, ...others] };
}

function deepFreeze<Value>(value: Value): Value {
  if (typeof value === "object" && value !== null) Object.values(value).forEach(deepFreeze);
  return Object.freeze(value);
}

export function freezeReport(report: Report): Report {
  return Object.freeze({
    ...report,
    warnings: deepFreeze(structuredClone(report.warnings)),
  });
}
