// From checked input to a model's state: plan the fit, pack the rows, train the machines, and assemble the model.
// A single fit is a path of one point.

import { scaleWarnings } from "@svm/features/internal";
import { type BuiltInSource, isWorthWorkers, type KernelSource, type Runtime, rowShapeOf } from "@svm/kernels/internal";
import { type Matrix, nonZeros, range, remedy, SvmError } from "@svm/linalg";
import type { DecisionState, Labelled, ModelKernel } from "@svm/model/internal";
import { type Steps, stateBytes, stateShapeOf } from "@svm/qp/internal";
import { type Formulation, kindOf } from "../formulations/formulation.js";
import type { FitRuntime } from "../runtime/runtime.js";
import { smoBackendOf } from "../runtime/runtime.js";
import { WORKERS } from "../runtime/workers.js";
import { assembleState } from "./assemble.js";
import { isIndefinite, isSampleIndefinite } from "./definiteness.js";
import { findOriginals } from "./duplicates.js";
import { openGpuKernel } from "./gpu.js";
import { machineCount, type PathPoint, type TrainingJob } from "./job.js";
import { entrySourceOf, packedSourceOf, resolveKernel } from "./kernel.js";
import { trainMachine } from "./machine.js";
import { checkMemory } from "./memory.js";
import type { FitInput, FitOptions, KernelSettings } from "./options.js";
import { batchBytesOf, trainSharedPairs } from "./pairs.js";
import { type FitPlan, type FitShape, largestProblem, planFit, variablesOf } from "./plan.js";
import { now, trackProgress } from "./progress.js";
import { flatKernelWarnings } from "./warnings.js";

export interface TrainingTask extends Labelled, Pick<TrainingJob, "warmStarts"> {
  readonly X: Matrix;
  /** `weights` before the classes' weights. */
  readonly sampleWeights: Float64Array;
  readonly started: number;
  /** Formulations of one type that differ only in C. Each fit starts from the one before. */
  readonly path: readonly Formulation[];
}

/** The active set's time grows with the cube of the free support vectors. */
const ACTIVE_SET_ROWS = 4000;
/** In nanoseconds, for a value of a table, a function or a combined kernel. */
const OTHER_VALUE_COST = 20;

/** The task of a single machine on all the rows that have weight. */
export function singleTask(input: FitInput, targets: Float64Array): Omit<TrainingTask, "path" | "warmStarts"> {
  const weights = input.sampleWeights;
  return {
    ...input,
    classRows: [weights.includes(0) ? nonZeros(weights) : range(weights.length)],
    targets,
    weights,
  };
}

/** For each point of the path, its model's state, or the error that it alone met. */
export function* fitKernelPath(
  task: TrainingTask,
  settings: KernelSettings,
  options: FitOptions,
  runtime: FitRuntime,
): Steps<(DecisionState | SvmError)[]> {
  const kernel = resolveKernel(settings, task.X, task.sampleWeights);
  const opened = openJob(task, kernel, settings, runtime);
  const { plan, source } = opened;
  let gpu: TrainingJob["gpu"];
  try {
    gpu = runtime.gpu && (yield* openGpuKernel(runtime.gpu, source as BuiltInSource));
    const mayMerge = plan.mergesDuplicates && source.kind === "built-in";
    const job = { ...opened, gpu, originals: mayMerge ? findOriginals(source) : undefined };
    const points = task.path.map(
      (formulation): PathPoint => ({ formulation, machines: [], predictsIn: "f32", error: undefined }),
    );
    const count = machineCount(job);
    const listener = trackProgress(count * points.length, job.tol, options.onProgress);
    if (!(plan.sharesPairs && now() < job.deadline && (yield* trainSharedPairs(job, points, listener)))) {
      for (let index = 0; index < count && (index === 0 || now() < job.deadline); index++)
        yield* trainMachine(job, points, index, job.warmStarts?.[index], listener);
    }
    if (points.some(({ error }) => !error)) listener.onEnd();
    const warnings = source.kind === "entries" ? [] : [...scaleWarnings(task.X), ...flatKernelWarnings(source)];
    const fit = { X: task.X, kernel, warnings, zeroBased: options.zeroBased ?? null, started: task.started };
    return points.map((point) => point.error ?? assembleState(job, point, fit));
  } finally {
    gpu?.release();
    source.release();
  }
}

function openJob(
  task: TrainingTask,
  kernel: ModelKernel,
  settings: KernelSettings,
  { cpu, gpu, timeLimit }: FitRuntime,
): Omit<TrainingJob, "originals" | "gpu"> {
  const { X, classRows, targets, weights, warmStarts, path } = task;
  const hasGpu = gpu !== undefined;
  const { seed, tol, maxIterations } = settings;
  const rowShape = rowShapeOf(X);
  const isCustom = kernel.type === "precomputed" || kernel.type === "function";
  // Workers serve a synchronous call, and one that waits for a GPU would keep them from all others.
  const runtime = cpu(!isCustom && !hasGpu && isWorthWorkers(X.rows, X.rows, rowShape.rowLength));
  // Workers start up while the rows are packed.
  if (runtime.pool?.openLoop) WORKERS.start(runtime.pool.threads - 1);
  const entries = entrySourceOf(kernel, X);
  const isOther = isCustom || "kernels" in kernel;
  const valueCost = (precision: "f32" | "f64"): number =>
    isOther ? OTHER_VALUE_COST : runtime.kernels.valueCost(rowShape, precision);
  const smo = smoBackendOf(runtime.kernels.name);
  const shape: FitShape = {
    ...settings,
    classSizes: classRows.map((rows) => rows.length),
    formulation: path[0].type,
    kernel: isOther ? "other" : kernel.type === "linear" ? "linear" : "built-in",
    isIndefinite: entries ? isSampleIndefinite(entries, X.rows) : !isCustom && isIndefinite(kernel),
    hasWarmStart: warmStarts !== undefined,
    hasGpu,
    valueCost: { f32: valueCost("f32"), f64: valueCost("f64") },
    stepCost: smo.stepCost,
    fits: path.length,
  };
  if (settings.solver === "active-set") checkActiveSet(shape);
  const plan = planFit(shape);
  const precision = plan.likelyPrecision;
  const spareBytes = solverBytes(shape, plan, precision, runtime);
  checkMemory(12 * rowShape.rowLength * X.rows + spareBytes, "This fit", [
    remedy("Use fewer rows or columns"),
    remedy("Make the cache smaller", "memoryMb"),
  ]);
  const packing = { runtime, precision, method: "quickest", spareBytes } as const;
  const source = isCustom
    ? (entries as KernelSource)
    : packedSourceOf(kernel, X, packing, kindOf(path[0]) !== "one-class");
  return {
    classRows,
    targets,
    weights,
    warmStarts,
    seed,
    tol,
    maxIterations,
    plan,
    source,
    runtime,
    smo,
    isIndefinite: shape.isIndefinite,
    solver: shape.isIndefinite ? "smo" : settings.solver,
    deadline: task.started + 1000 * timeLimit,
  };
}

/** The memory that the solver takes for the largest problem. */
function solverBytes(shape: FitShape, plan: FitPlan, precision: "f32" | "f64", { pool }: Runtime): number {
  const rows = largestProblem(shape.classSizes);
  const variables = variablesOf(shape, rows);
  const alone = stateBytes(stateShapeOf({ precision, variables, groups: 2 }, plan.smo(rows, precision)));
  return (
    alone +
    (plan.sharesPairs ? batchBytesOf(shape.classSizes, precision, Math.min(pool?.threads ?? 1, plan.pairThreads)) : 0)
  );
}

function checkActiveSet({ classSizes, isIndefinite: indefinite }: FitShape): void {
  const remedies = [remedy("Let the fit choose its solver", "solver", "auto")];
  const rows = largestProblem(classSizes);
  if (rows > ACTIVE_SET_ROWS)
    throw new SvmError(
      "TOO_LARGE",
      `The active-set solver takes at most ${ACTIVE_SET_ROWS} rows in one problem, got ${rows}.`,
      remedies,
    );
  if (indefinite)
    throw new SvmError(
      "INDEFINITE_KERNEL",
      "The kernel is not positive semidefinite, which the active-set solver needs.",
      remedies,
    );
}
