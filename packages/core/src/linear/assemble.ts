// From solved hyperplanes to a linear model's state.

import type { Warning } from "@svm/linalg";
import { dot, gather, nonZeros, range, SvmError } from "@svm/linalg";
import { LOWER_C, pick, SCALE_FEATURES } from "@svm/linalg/internal";
import type { LinearState, Machine, Report } from "@svm/model";
import { Machines } from "@svm/model";
import type { LinearObjective, Sigmoid } from "@svm/model/internal";
import { combineReports, FITTED, withWarnings } from "@svm/model/internal";

export interface LinearMachine {
  /** By position in the columns that the solver used. */
  readonly weights: Float64Array;
  readonly intercept: number;
  /** One for each row, where w is their sum. */
  readonly dualCoef?: Float64Array;
  readonly sigmoid: Sigmoid | null;
  readonly report: Report;
}

export interface LinearFit extends Pick<LinearState, "columns" | "trainingRows" | "zeroBased"> {
  readonly rowWeights: Float64Array | null;
  /** The columns that the solver used. */
  readonly solvedColumns: Int32Array;
  readonly objective: LinearObjective;
  readonly C: number;
  readonly epsilon: number;
  readonly seconds: number;
  readonly warnings: readonly Warning[];
}

/** The positions at which any of the vectors is not zero. */
function usedByAny(vectors: readonly Float64Array[], length: number): Int32Array {
  if (vectors.length === 1) return nonZeros(vectors[0]).slice();
  const isUsed = new Float64Array(length);
  for (const vector of vectors) markNonZeros(vector, isUsed);
  return nonZeros(isUsed).slice();
}

function markNonZeros(vector: Float64Array, marks: Float64Array): void {
  for (let at = 0; at < vector.length; at++) marks[at] += +(vector[at] !== 0);
}

export function linearState(
  solved: readonly LinearMachine[],
  { solvedColumns, C, epsilon, seconds, warnings, rowWeights, ...shape }: LinearFit,
): LinearState {
  const used = usedByAny(
    solved.map(({ weights }) => weights),
    solvedColumns.length,
  );
  const hasRows = solved[0].dualCoef !== undefined;
  const supportIndices = usedByAny(
    solved.flatMap(({ dualCoef }) => (dualCoef ? [dualCoef] : [])),
    shape.trainingRows,
  );
  const places = new Int32Array(solved.length > 1 ? shape.trainingRows : 0);
  for (let k = 0; solved.length > 1 && k < supportIndices.length; k++) places[supportIndices[k]] = k;
  // A class that the time limit left untrained has no coefficients.
  const machines = solved.map(({ weights, dualCoef = new Float64Array(0), intercept, sigmoid, report }): Machine => {
    // An underflow to 0 would claim an infinite margin.
    const normSquared = dot(weights, weights) || (weights.some((weight) => weight !== 0) ? Number.MIN_VALUE : 0);
    if (![normSquared, intercept, report.primalObjective ?? 0, report.dualObjective ?? 0].every(Number.isFinite))
      throw new SvmError("NUMERIC_OVERFLOW", "The fit overflowed float64.", [SCALE_FEATURES, LOWER_C]);
    const rows = solved.length > 1 ? nonZeros(dualCoef) : supportIndices;
    const support = solved.length > 1 ? pick(places, rows) : range(rows.length);
    return {
      support,
      coef: gather(dualCoef, rows),
      weights: used.length === weights.length ? weights : gather(weights, used),
      intercept,
      C,
      epsilon,
      total: 0,
      normSquared,
      sigmoid,
      report,
    };
  });
  const reports = solved.map(({ report }) => report);
  return {
    ...shape,
    form: "linear",
    origin: FITTED,
    steps: [],
    kernel: { type: "linear" },
    precision: "f64",
    weightColumns: pick(solvedColumns, used),
    machines: Machines.from(machines),
    report: withWarnings(combineReports(reports, seconds), warnings),
    rowWeights: hasRows ? rowWeights : null,
    supportIndices,
    hasRows,
  };
}
