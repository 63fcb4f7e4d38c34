import type { Warning } from "@svm/linalg";

/**
 * "precision": rounding is larger than `tol`. "endOfData" (a stream) and "imported" (a LIBSVM or ONNX file) cannot know how near
 * the optimum they are.
 */
export type StopReason = "converged" | "maxIterations" | "timeLimit" | "precision" | "endOfData" | "imported";

/** How a fit went. The figures of several problems are summed, and a figure that doesn't exist is `null`. */
export interface Report {
  readonly converged: boolean;
  readonly stopReason: StopReason;
  readonly solver: string;
  /** What did the solver's arithmetic. It is absent where that is not known, as in a model that was imported. */
  readonly backend?: "native" | "wasm" | "plain" | "gpu";
  readonly iterations: number;
  readonly primalObjective: number | null;
  /** In its maximised form, so at most the primal. */
  readonly dualObjective: number | null;
  /** Primal minus dual: the objective is at most this far from its optimum. */
  readonly dualityGap: number | null;
  readonly seconds: number;
  /** From `reduceModel`: the share of its rows that get the full model's prediction. For a regression, R² against those. */
  readonly agreement?: number;
  /** The same on the rows that it set aside, which is nearer to what new rows get. Absent if the rows were too few. */
  readonly heldOutAgreement?: number;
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

export function withoutFigures(report: Report): Report {
  return {
    ...report,
    iterations: 0,
    primalObjective: null,
    dualObjective: null,
    dualityGap: null,
    seconds: 0,
    warnings: [],
  };
}

/** There may be half a million reports, so this makes one pass and copies nothing. */
export function combineReports(reports: readonly Report[], seconds: number): Report {
  const solvers = new Set<string>();
  const warnings = new Map<string, Warning>();
  let iterations = 0;
  let primal = 0;
  let dual = 0;
  let gap = 0;
  for (const report of reports) {
    iterations += report.iterations;
    primal += report.primalObjective ?? NaN;
    dual += report.dualObjective ?? NaN;
    gap += report.dualityGap ?? NaN;
    solvers.add(report.solver);
    for (const warning of report.warnings) warnings.set(warning.message, warning);
  }
  const failed = reports.find((report) => !report.converged);
  const known = (total: number): number | null => (Number.isNaN(total) ? null : total);
  return {
    converged: !failed,
    stopReason: failed?.stopReason ?? "converged",
    solver: [...new Set([...solvers].flatMap((solver) => solver.split("+")))].filter(Boolean).join("+"),
    backend: reports.some(({ backend }) => backend === "gpu") ? "gpu" : (reports[0].backend ?? "plain"),
    iterations,
    primalObjective: known(primal),
    dualObjective: known(dual),
    dualityGap: known(gap),
    seconds,
    warnings: [...warnings.values()],
  };
}

/** The given warnings replace any with the same code. */
export function withWarnings(report: Report, warnings: readonly Warning[]): Report {
  const others = report.warnings.filter(({ code }) => !warnings.some((warning) => warning.code === code));
  return { ...report, warnings: [...warnings, ...others] };
}
