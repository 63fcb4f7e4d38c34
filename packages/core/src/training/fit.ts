// From checked input to a model's state: resolve the kernel, train the machines, and gather their support vectors.

import type { BuiltInKernel } from "@svm/kernels";
import { Frame, isStationary } from "@svm/kernels/internal";
import { type Matrix, SvmError } from "@svm/linalg";
import { ColumnIndex, storedValues } from "@svm/linalg/internal";
import type { FitOptions, KernelSettings } from "../estimators/options.js";
import { linearWeights } from "../models/linear.js";
import { combineReports, type Report } from "../models/report.js";
import { isWorthThreads, type Machine, type ModelState } from "../models/state.js";
import { sharesMachines, trainMachines } from "../parallel/machines.js";
import { poolOf } from "../parallel/pool.js";
import { resolveGamma } from "./gamma.js";
import { machineCount, now, type TrainingJob } from "./job.js";
import type { TrainedMachine } from "./machine.js";
import { trackProgress } from "./progress.js";
import { INDEFINITE_KERNEL, isIndefinite, stopWarnings } from "./warnings.js";

export type TrainingTask = Pick<TrainingJob, "classRows" | "weights" | "C" | "warmStarts">;

export function fitKernelMachines(
  X: Matrix,
  task: TrainingTask,
  settings: KernelSettings,
  options: FitOptions,
  started: number,
): ModelState {
  const kernel = resolveKernel(settings, X, task.weights);
  // With Σβ = 0, moving the origin changes only the intercept of a linear machine.
  const frame = new Frame(kernel, X, isStationary(kernel) || kernel.type === "linear");
  const isLarge = isWorthThreads(X.rows, X.rows, storedValues(X).length / X.rows);
  const pool = isLarge ? poolOf(settings.threads) : undefined;
  const count = machineCount(task);
  const job: TrainingJob = {
    ...task,
    kernel,
    rows: frame.place(X, sharesMachines(count, pool) ? SharedArrayBuffer : ArrayBuffer),
    tol: settings.tol,
    // A small problem has nothing to gain from float32.
    precision: settings.precision === "auto" && X.rows < 1000 ? "f64" : settings.precision,
    maxIterations: settings.maxIterations,
    deadline: started + 1000 * (settings.timeLimit ?? Infinity),
    memoryMb: settings.memoryMb,
    sharers: 1,
  };
  const trained = trainMachines(job, pool, trackProgress(count, settings.tol, options.onProgress));

  const supportIndices = unionOfRows(trained, X.rows);
  const supportVectors = X.selectRows(supportIndices);
  const places = new ColumnIndex(supportIndices);
  const machines = trained.map(({ rows, coef, intercept, C }, index) => {
    const support = rows.map((row) => places.positionOf(row));
    return { support, coef, intercept, C, report: reportOf(trained[index], kernel) };
  });
  return {
    columns: X.cols,
    trainingRows: X.rows,
    zeroBased: options.zeroBased ?? null,
    steps: [],
    kernel,
    precision: trained.every(({ precision }) => precision === "f32") ? "f32" : "f64",
    supportIndices,
    supportVectors,
    machines: checkMachines(kernel.type === "linear" ? uncentred(machines, supportVectors, frame) : machines),
    report: combineReports(
      machines.map(({ report }) => report),
      (now() - started) / 1000,
    ),
  };
}

function resolveKernel(
  { kernel: type, gamma, degree, coef0 }: KernelSettings,
  X: Matrix,
  weights: Float64Array,
): BuiltInKernel {
  if (type === "linear") return { type };
  const resolved = resolveGamma(gamma, X, weights);
  if (type === "poly") return { type, gamma: resolved, degree, coef0 };
  return type === "sigmoid" ? { type, gamma: resolved, coef0 } : { type, gamma: resolved };
}

function unionOfRows(machines: readonly TrainedMachine[], rowCount: number): Int32Array {
  const isUsed = new Uint8Array(rowCount);
  for (const { rows } of machines) for (const row of rows) isUsed[row] = 1;
  return Int32Array.from(isUsed.keys()).filter((row) => isUsed[row]);
}

function reportOf(machine: TrainedMachine, kernel: BuiltInKernel): Report {
  const { stopReason, iterations, dualObjective, dualityGap, seconds } = machine;
  const hasPrimal = !isIndefinite(kernel) && Number.isFinite(dualityGap);
  return {
    converged: stopReason === "converged",
    stopReason,
    solver: "smo",
    iterations,
    primalObjective: hasPrimal ? dualObjective + dualityGap : null,
    dualObjective,
    dualityGap: hasPrimal ? dualityGap : null,
    seconds,
    warnings: [...stopWarnings(machine), ...(isIndefinite(kernel) ? [INDEFINITE_KERNEL] : [])],
  };
}

/** w·(x − origin) + b = w·x + (b − w·origin) */
function uncentred(machines: readonly Machine[], supportVectors: Matrix, { index, origin }: Frame): Machine[] {
  const { columns, weights } = linearWeights(supportVectors, machines);
  const offsets = Array.from(columns.columns, (column) => origin[index.positionOf(column)]);
  return machines.map((machine, k) => ({
    ...machine,
    intercept: offsets.reduce((intercept, offset, at) => intercept - weights[k][at] * offset, machine.intercept),
  }));
}

function checkMachines(machines: readonly Machine[]): readonly Machine[] {
  if (machines.every(({ intercept, report }) => Number.isFinite(intercept) && Number.isFinite(report.dualObjective)))
    return machines;
  throw new SvmError(
    "NUMERIC_OVERFLOW",
    "The fit overflowed float64. Scale the features, or lower C, gamma or degree.",
  );
}
