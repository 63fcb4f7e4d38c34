import { openKernelMatrix } from "@svm/kernels/internal";
import type { Precision, ThreadPool } from "@svm/linalg/internal";
import { type SmoProgress, solveSMO } from "@svm/qp";
import { cSvcDual } from "../formulations/c-svc.js";
import type { Solution } from "../formulations/dual.js";
import type { StopReason } from "../models/report.js";
import { now, type SparseCoefficients, sampleOf, spread, type TrainingJob } from "./job.js";
import { estimatedError, FLOAT32_SHARE, firstPrecision, sampledError } from "./precision.js";

export interface TrainedMachine extends SparseCoefficients, Omit<Solution, "coef"> {
  readonly stopReason: StopReason;
  readonly precision: Precision;
  readonly iterations: number;
  readonly seconds: number;
}

export interface MachineContext {
  readonly pool?: ThreadPool;
  readonly onProgress: (progress: SmoProgress) => void;
}

interface Attempt {
  readonly x: Float64Array;
  readonly solution: Solution;
  readonly stopReason: StopReason;
}

/** Trains one decision function. The result depends on the job and the index alone, not on the thread that runs it. */
export function trainMachine(job: TrainingJob, index: number, { pool, onProgress }: MachineContext): TrainedMachine {
  const started = now();
  const sample = sampleOf(job, index);
  const { members } = sample;
  const dual = cSvcDual(sample, job.C);
  const { tol, memoryMb, sharers } = job;
  const maxIterations = job.maxIterations ?? Math.max(1e7, 100 * members.length);
  let iterations = 0;

  function solve(precision: Precision, warmStart: Float64Array | undefined): Attempt {
    const K = openKernelMatrix(job.kernel, { rows: job.rows, members }, { precision, pool, memoryMb, sharers });
    try {
      const problem = dual.problem(K);
      const result = solveSMO(problem, {
        tol: precision === "f32" ? FLOAT32_SHARE * tol : tol,
        warmStart,
        maxIterations: maxIterations - iterations,
        timeLimit: Math.max(job.deadline - now(), 0) / 1000,
        onProgress: (progress) => onProgress({ ...progress, iterations: iterations + progress.iterations }),
      });
      iterations += result.iterations;
      const solution = dual.solution(result);
      const { x, status, violation, gradient } = result;
      if (status === "maxIterations" || status === "timeLimit") return { x, solution, stopReason: status };
      // A violation is the difference of two gradients, and each may be off.
      const products = gradient.map((slope, k) => slope - problem.q[k]);
      const isShown =
        precision === "f32"
          ? violation + 2 * sampledError(job, members, solution.coef, products) <= tol
          : status === "optimal" && estimatedError(job, members, solution.coef, precision) <= tol;
      return { x, solution, stopReason: isShown ? "converged" : "precision" };
    } finally {
      K.release();
    }
  }

  let precision = firstPrecision(job, members, dual.bounds, tol);
  let attempt = solve(precision, job.warmStarts && dual.variables(spread(job.warmStarts[index], members)));
  if (
    job.precision === "auto" &&
    precision === "f32" &&
    attempt.stopReason === "precision" &&
    iterations < maxIterations
  ) {
    precision = "f64";
    attempt = solve(precision, attempt.x);
  }

  const { coef, ...solution } = attempt.solution;
  return {
    ...solution,
    rows: members.filter((_, k) => coef[k] !== 0),
    coef: coef.filter((value) => value !== 0),
    stopReason: attempt.stopReason,
    precision,
    iterations,
    seconds: (now() - started) / 1000,
  };
}
