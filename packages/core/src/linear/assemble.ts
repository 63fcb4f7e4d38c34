// From solved hyperplanes to a linear model's state.

import { CsrMatrix, SvmError } from "@svm/linalg";
import { ColumnIndex, dot, firstNonFinite, gather } from "@svm/linalg/internal";
import type { Sigmoid } from "../calibration/sigmoid.js";
import { combineReports, type Report, type Warning, withWarnings } from "../models/report.js";
import type { LinearForm, Machine, ModelState } from "../models/state.js";

export interface LinearMachine {
  /** By position in the columns that the solver used. */
  readonly weights: Float64Array;
  readonly intercept: number;
  /** One for each row, where w is their sum. */
  readonly dualCoef?: Float64Array;
  readonly sigmoid: Sigmoid | null;
  readonly report: Report;
}

export interface LinearFit extends Pick<ModelState, "columns" | "trainingRows" | "rowWeights" | "zeroBased"> {
  readonly form: LinearForm;
  readonly C: number;
  readonly epsilon: number;
  readonly seconds: number;
  readonly warnings: readonly Warning[];
}

/** The places at which any of the vectors is not zero. */
function usedByAny(vectors: readonly Float64Array[], length: number): Int32Array {
  const places: number[] = [];
  for (let at = 0; at < length && vectors.length > 0; at++) {
    let k = 0;
    while (k < vectors.length && vectors[k][at] === 0) k++;
    if (k < vectors.length) places.push(at);
  }
  return new Int32Array(places);
}

export function linearState(
  solved: readonly LinearMachine[],
  { form, C, epsilon, seconds, warnings, ...common }: LinearFit,
): ModelState {
  const used = usedByAny(
    solved.map(({ weights }) => weights),
    form.columns.length,
  );
  const { hasDual } = form;
  const supportIndices = usedByAny(
    solved.flatMap(({ dualCoef }) => (dualCoef ? [dualCoef] : [])),
    common.trainingRows,
  );
  const places = new ColumnIndex(supportIndices);
  const machines = solved.map(({ weights, intercept, dualCoef = new Float64Array(0), sigmoid, report }): Machine => {
    const normSquared = dot(weights, weights);
    if (
      firstNonFinite(Float64Array.of(normSquared, intercept, report.primalObjective ?? 0, report.dualObjective ?? 0)) >=
      0
    ) {
      throw new SvmError("NUMERIC_OVERFLOW", "The fit overflowed float64. Scale the data, or lower C.");
    }
    const rows = usedByAny([dualCoef], dualCoef.length);
    const support = rows.map((row) => places.positionOf(row));
    return {
      support,
      coef: gather(dualCoef, rows),
      weights: gather(weights, used),
      intercept,
      C,
      epsilon,
      total: 0,
      normSquared,
      sigmoid,
      report,
    };
  });
  const vectors = supportIndices.length;
  return {
    ...common,
    rowWeights: hasDual ? common.rowWeights : null,
    steps: [],
    kernel: { type: "linear" },
    linear: { ...form, columns: used.map((position) => form.columns[position]) },
    precision: "f64",
    supportIndices,
    supportVectors: new CsrMatrix(vectors, common.columns, new Int32Array(vectors + 1), [], []),
    machines,
    report: withWarnings(
      combineReports(
        machines.map(({ report }) => report),
        seconds,
      ),
      warnings,
    ),
  };
}
