// From trained machines to a model's state.

import type { ColumnTransform } from "@svm/kernels/internal";
import type { Warning } from "@svm/linalg";
import { firstNonFinite, type Matrix, nonZeros, SvmError } from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import type { Machine } from "@svm/model";
import { Machines } from "@svm/model";
import type { DecisionState, ModelKernel } from "@svm/model/internal";
import { combineReports, FITTED, linearWeights, withWarnings } from "@svm/model/internal";
import { machineCount, type PathPoint, type TrainingJob } from "./job.js";
import { backendOf, untrainedMachine } from "./machine-result.js";
import { now } from "./progress.js";
import { NO_WASM_MEMORY, untrainedWarnings } from "./warnings.js";

interface FitFacts {
  readonly X: Matrix;
  readonly kernel: ModelKernel;
  readonly warnings: readonly Warning[];
  readonly zeroBased: boolean | null;
  readonly started: number;
}

export function assembleState(job: TrainingJob, point: PathPoint, facts: FitFacts): DecisionState | SvmError {
  const { X, kernel, zeroBased } = facts;
  const { source, weights } = job;
  const supportIndices = renumberSupport(point.machines, X.rows);
  const stored =
    kernel.type === "precomputed"
      ? ({ form: "precomputed", kernel } as const)
      : ({ form: "kernel", kernel, supportVectors: X.selectRows(supportIndices) } as const);
  const trained =
    stored.form === "kernel" && source.kind === "built-in" && kernel.type === "linear"
      ? uncentred(point.machines, stored.supportVectors, source.transform)
      : point.machines;
  if (!trained.every(hasFiniteFigures))
    return new SvmError("NUMERIC_OVERFLOW", "The fit overflowed float64.", [SCALE_FEATURES, LOWER_C]);
  const count = machineCount(job);
  const machines = trained.concat(new Array(count - trained.length).fill(untrainedMachine(job, point.formulation)));
  const reports = machines.map(({ report }) => report);
  return {
    origin: FITTED,
    hasRows: true,
    columns: X.cols,
    trainingRows: X.rows,
    rowWeights: weights.every((weight) => weight === 1) ? null : weights,
    zeroBased,
    steps: [],
    ...stored,
    precision: point.predictsIn,
    supportIndices,
    machines: Machines.from(machines),
    report: withWarnings(combineReports(reports, (now() - facts.started) / 1000), [
      ...facts.warnings,
      ...(job.runtime.kernels.name === "wasm" && backendOf(job, job.plan.likelyPrecision) === "plain"
        ? [NO_WASM_MEMORY]
        : []),
      ...untrainedWarnings(count - trained.length, count, "pairs of classes"),
    ]),
  };
}

/** Returns the rows that any machine uses, and turns each machine's rows into positions among those. */
function renumberSupport(machines: readonly Machine[], rowCount: number): Int32Array {
  const positions = new Int32Array(rowCount);
  for (const { support } of machines) for (let k = 0; k < support.length; k++) positions[support[k]] = 1;
  const rows = nonZeros(positions).slice();
  for (let position = 0; position < rows.length; position++) positions[rows[position]] = position;
  for (const { support } of machines) for (let k = 0; k < support.length; k++) support[k] = positions[support[k]];
  return rows;
}

/** w·(x − origin) + b = w·x + (b − w·origin) */
function uncentred(
  machines: Machine[],
  supportVectors: Matrix,
  { index, origin, shifted }: ColumnTransform,
): Machine[] {
  if (shifted.length === 0) return machines;
  const { columns, weights } = linearWeights(supportVectors, machines);
  const offsets = Array.from(columns.columns, (column) => origin[index.positionOf(column)] ?? 0);
  return machines.map((machine, k) => ({
    ...machine,
    intercept: offsets.reduce((intercept, offset, at) => intercept - weights[k][at] * offset, machine.intercept),
  }));
}

function hasFiniteFigures({ coef, intercept, normSquared, report }: Machine): boolean {
  const figures = 0 * intercept + 0 * (normSquared ?? 0) + 0 * (report.dualObjective ?? 0);
  // 0 times anything but a finite number is NaN.
  return figures === 0 && firstNonFinite(coef) < 0;
}
