// From checked input to a model's state: prepare the kernel, train the machines, and gather their support vectors.

import { scaleWarnings } from "@svm/features/internal";
import { type Frame, isWorthThreads } from "@svm/kernels/internal";
import {
  ColumnIndex,
  CsrMatrix,
  firstNonFinite,
  type Matrix,
  range,
  remedy,
  SvmError,
  storedValues,
} from "@svm/linalg";
import { LOWER_C, SCALE_FEATURES } from "@svm/linalg/internal";
import { type Formulation, kindOf } from "../formulations/formulation.js";
import { linearWeights } from "../models/linear.js";
import type { FittedKernelMachine } from "../models/machine.js";
import { combineReports, type Report, withWarnings } from "../models/report.js";
import type { Labelled } from "../models/sample.js";
import type { ModelKind, ModelState } from "../models/state.js";
import { sharesMachines, trainMachines } from "../parallel/machines.js";
import { hireWorkers, poolOf } from "../parallel/pool.js";
import { isIndefinite } from "./definiteness.js";
import { findOriginals } from "./duplicates.js";
import { machineCount, now, type TrainingJob } from "./job.js";
import { type PreparedKernel, prepareKernel } from "./kernel.js";
import type { TrainedMachine } from "./machine.js";
import { checkMemory } from "./memory.js";
import type { FitOptions, KernelSettings } from "./options.js";
import { trackProgress } from "./progress.js";
import { type KernelShelf, SHELF } from "./shelf.js";
import { flatKernelWarnings, INDEFINITE_KERNEL, machineWarnings, untrainedWarnings } from "./warnings.js";

export interface TrainingTask extends Labelled, Pick<TrainingJob, "warmStarts" | "probability"> {
  readonly X: Matrix;
  readonly formulation: Formulation;
  /** `weights` before the classes' weights. */
  readonly sampleWeights: Float64Array;
  readonly started: number;
}

/** The active set's time grows with the cube of the free support vectors. */
const ACTIVE_SET_ROWS = 4000;
/** A problem smaller than this has nothing to gain from float32, or from merging equal rows. */
const SMALL_ROWS = 1000;

export function fitKernelMachines(task: TrainingTask, settings: KernelSettings, options: FitOptions): ModelState {
  const { X, sampleWeights, started, ...problem } = task;
  const kind = kindOf(task.formulation);
  if (settings.solver === "active-set") checkActiveSetSize(task);
  // Two working copies of the values, and the cache.
  const cacheBytes = Math.min(settings.memoryMb * 2 ** 20, 2 ** 31, 8 * X.rows ** 2);
  checkMemory(20 * countStored(X) + cacheBytes, "This fit", [
    remedy("Use fewer rows or columns"),
    remedy("Make the cache smaller", "memoryMb"),
  ]);
  const canShare = settings.kernel !== "precomputed" && typeof settings.kernel !== "function";
  const pool =
    canShare && isWorthThreads(X.rows, X.rows, storedValues(X).length / X.rows) ? poolOf(settings.threads) : undefined;
  const count = machineCount(task);
  const Memory = sharesMachines(count, pool) ? SharedArrayBuffer : ArrayBuffer;
  const precision = settings.precision === "auto" && X.rows < SMALL_ROWS ? "f64" : settings.precision;
  // Workers start up while the rows are prepared.
  if (pool) hireWorkers(pool.threads - 1);
  const shelf = (options as { readonly [SHELF]?: KernelShelf })[SHELF];
  const prepare = (): PreparedKernel =>
    prepareKernel(X, {
      settings,
      sampleWeights,
      isBalanced: kind !== "one-class",
      mayBeSingle: precision !== "f64",
      Memory,
    });
  const { kernel, source, frame } = shelf?.prepared(prepare) ?? prepare();
  const indefinite = isIndefinite(source, X.rows);
  if (indefinite && settings.solver === "active-set") {
    throw new SvmError(
      "INDEFINITE_KERNEL",
      "The kernel is not positive semidefinite, which the active-set solver needs.",
      [remedy("Let the fit choose its solver", "solver", "auto")],
    );
  }
  const { seed, tol, maxIterations, memoryMb } = settings;
  const job: TrainingJob = {
    ...problem,
    ...{ source, seed, tol, maxIterations, memoryMb },
    originals: source.kind === "built-in" && X.rows >= SMALL_ROWS ? findOriginals(source.rows) : undefined,
    isIndefinite: indefinite,
    solver: indefinite ? "smo" : settings.solver,
    precision,
    deadline: started + 1000 * (settings.timeLimit ?? Infinity),
    sharers: 1,
  };
  const trained = trainMachines(job, pool, trackProgress(count, tol, options.onProgress), shelf);

  const supportIndices = unionOfRows(trained, X.rows);
  const stored =
    kernel.type === "precomputed"
      ? ({ type: "precomputed", kernel } as const)
      : ({ type: "kernel", kernel, supportVectors: X.selectRows(supportIndices) } as const);
  const places = new ColumnIndex(supportIndices);
  // The pairs that the time limit left untrained are one object, and there may be half a million of them.
  const distinct = [...new Set(trained)];
  const centred = distinct.map((machine) =>
    machineOf(machine, places, kind, indefinite || (source.kind === "entries" && hasNegativeNorm(machine, kind))),
  );
  const finished = frame && stored.type === "kernel" ? uncentred(centred, stored.supportVectors, frame) : centred;
  finished.forEach(checkFinite);
  const byTrained = new Map(distinct.map((machine, k) => [machine, finished[k]]));
  const machines = trained.map((machine) => byTrained.get(machine) as FittedKernelMachine);
  const warnings = [
    ...(source.kind === "entries" ? [] : [...scaleWarnings(X), ...flatKernelWarnings(source)]),
    ...untrainedWarnings(trained.filter(({ methods }) => methods.length === 0).length, count, "pairs of classes"),
  ];
  return {
    columns: X.cols,
    trainingRows: X.rows,
    rowWeights: task.weights.every((weight) => weight === 1) ? null : task.weights,
    zeroBased: options.zeroBased ?? null,
    steps: [],
    ...stored,
    precision: trained.every(({ predictsIn }) => predictsIn === "f32") ? "f32" : "f64",
    supportIndices,
    machines,
    report: withWarnings(
      combineReports(
        finished.map(({ report }) => report),
        (now() - started) / 1000,
      ),
      warnings,
    ),
  };
}

function countStored(X: Matrix): number {
  const values = storedValues(X);
  let count = X instanceof CsrMatrix ? values.length : 0;
  if (count === 0) for (let at = 0; at < values.length; at++) if (values[at] !== 0) count++;
  return count;
}

function checkActiveSetSize({ classRows }: Labelled): void {
  const [largest, next = 0] = classRows.map((rows) => rows.length).sort((a, b) => b - a);
  if (largest + next <= ACTIVE_SET_ROWS) return;
  const found = `The active-set solver takes at most ${ACTIVE_SET_ROWS} rows in one problem, got ${largest + next}`;
  throw new SvmError("TOO_LARGE", `${found}.`, [remedy("Let the fit choose its solver", "solver", "auto")]);
}

function unionOfRows(machines: readonly TrainedMachine[], rowCount: number): Int32Array {
  const isUsed = new Uint8Array(rowCount);
  for (const { rows } of machines) for (const row of rows) isUsed[row] = 1;
  return range(rowCount).filter((row) => isUsed[row]);
}

/** This exposes a table or function kernel that the sample passed. */
function hasNegativeNorm({ stopReason, normSquared, dualObjective }: TrainedMachine, kind: ModelKind): boolean {
  return stopReason === "converged" && kind !== "one-class" && normSquared < -1e-3 * Math.abs(dualObjective);
}

function machineOf(
  trained: TrainedMachine,
  places: ColumnIndex,
  kind: ModelKind,
  indefinite: boolean,
): FittedKernelMachine {
  const { rows, coef, intercept, C, epsilon, total, normSquared, stopReason, dualObjective } = trained;
  const hasPrimal = !indefinite && Number.isFinite(trained.primalObjective);
  const report: Report = {
    converged: stopReason === "converged",
    stopReason,
    solver: trained.methods.join("+"),
    iterations: trained.iterations,
    primalObjective: hasPrimal ? trained.primalObjective : null,
    dualObjective,
    dualityGap: hasPrimal ? trained.dualityGap : null,
    seconds: trained.seconds,
    warnings: [...machineWarnings(trained, kind), ...(indefinite ? [INDEFINITE_KERNEL] : [])],
  };
  return {
    support: rows.map((row) => places.positionOf(row)),
    ...{ coef, intercept, C, epsilon, total, report },
    normSquared: indefinite ? null : Math.max(normSquared, 0),
    sigmoid: trained.calibration?.sigmoid ?? null,
  };
}

/** w·(x − origin) + b = w·x + (b − w·origin) */
function uncentred(
  machines: readonly FittedKernelMachine[],
  supportVectors: Matrix,
  { index, origin }: Frame,
): FittedKernelMachine[] {
  const { columns, weights } = linearWeights(supportVectors, machines);
  const offsets = Array.from(columns.columns, (column) => origin[index.positionOf(column)]);
  return machines.map((machine, k) => ({
    ...machine,
    intercept: offsets.reduce((intercept, offset, at) => intercept - weights[k][at] * offset, machine.intercept),
  }));
}

function checkFinite({ coef, intercept, normSquared, sigmoid, report }: FittedKernelMachine): void {
  const figures = [intercept, normSquared ?? 0, report.dualObjective, sigmoid?.slope ?? 0, sigmoid?.offset ?? 0];
  if (figures.every(Number.isFinite) && firstNonFinite(coef) < 0) return;
  throw new SvmError("NUMERIC_OVERFLOW", "The fit overflowed float64.", [SCALE_FEATURES, LOWER_C]);
}
