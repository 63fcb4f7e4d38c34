// From solved hyperplanes to a linear model's state.

import { ColumnIndex, dot, gather, SvmError } from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import type { Sigmoid } from "../calibration/sigmoid.js";
import type { DualHyperplane, Hyperplane } from "../models/machine.js";
import { combineReports, type Report, type Warning, withWarnings } from "../models/report.js";
import type { LinearForm, LinearState } from "../models/state.js";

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
  readonly form: LinearForm;
  readonly C: number;
  readonly epsilon: number;
  readonly seconds: number;
  readonly warnings: readonly Warning[];
}

/** The positions at which any of the vectors is not zero. */
function usedByAny(vectors: readonly Float64Array[], length: number): Int32Array {
  const positions: number[] = [];
  for (let at = 0; at < length && vectors.length > 0; at++) {
    let k = 0;
    while (k < vectors.length && vectors[k][at] === 0) k++;
    if (k < vectors.length) positions.push(at);
  }
  return new Int32Array(positions);
}

export function linearState(
  solved: readonly LinearMachine[],
  { form, C, epsilon, seconds, warnings, rowWeights, ...shape }: LinearFit,
): LinearState {
  const used = usedByAny(
    solved.map(({ weights }) => weights),
    form.columns.length,
  );
  const hyperplanes = solved.map(({ weights, intercept, sigmoid, report }): Hyperplane => {
    const normSquared = dot(weights, weights);
    if (![normSquared, intercept, report.primalObjective ?? 0, report.dualObjective ?? 0].every(Number.isFinite))
      throw new SvmError("NUMERIC_OVERFLOW", "The fit overflowed float64.", [SCALE_FEATURES, LOWER_C]);
    return { weights: gather(weights, used), intercept, C, epsilon, normSquared, sigmoid, report };
  });
  const reports = solved.map(({ report }) => report);
  const common = {
    ...shape,
    steps: [],
    kernel: { type: "linear" } as const,
    form: { ...form, columns: used.map((position) => form.columns[position]) },
    report: withWarnings(combineReports(reports, seconds), warnings),
  };
  if (!solved[0].dualCoef) return { type: "linear-primal", ...common, machines: hyperplanes };

  const supportIndices = usedByAny(
    solved.flatMap(({ dualCoef }) => (dualCoef ? [dualCoef] : [])),
    shape.trainingRows,
  );
  const index = new ColumnIndex(supportIndices);
  // A class that the time limit left untrained has no coefficients.
  const machines = solved.map(({ dualCoef = new Float64Array(0) }, k): DualHyperplane => {
    const rows = usedByAny([dualCoef], dualCoef.length);
    return { ...hyperplanes[k], support: rows.map((row) => index.positionOf(row)), coef: gather(dualCoef, rows) };
  });
  return { type: "linear-dual", ...common, rowWeights, supportIndices, machines };
}
