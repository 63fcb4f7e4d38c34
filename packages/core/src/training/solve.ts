// Solves one dual problem to the job's tolerance, in the cheapest precision that can be shown to be enough.

import { openKernelMatrix } from "@svm/kernels/internal";
import { affine, largestMagnitude, type Precision } from "@svm/linalg";
import type { ThreadPool } from "@svm/linalg/internal";
import type { SmoProgress } from "@svm/qp";
import { type BoxPoint, solveBox } from "@svm/qp/internal";
import type { Solution } from "../formulations/dual.js";
import { dualOf, type Formulation } from "../formulations/formulation.js";
import type { StopReason } from "../models/report.js";
import type { MachineSample } from "../models/sample.js";
import { linearHeadStart } from "./head-start.js";
import { now, type TrainingJob } from "./job.js";
import { estimatedError, FLOAT32_SHARE, firstPrecision, LEAST_SHARE, sampledError, valueErrors } from "./precision.js";
import type { KernelShelf } from "./shelf.js";
import { kernelSpread, tightened } from "./tolerance.js";

export interface SolveContext {
  readonly pool?: ThreadPool;
  readonly shelf?: KernelShelf;
  readonly onProgress: (progress: SmoProgress) => void;
}

export interface Solved extends Solution {
  /** The solver's own variables, and its objective there. */
  readonly x: Float64Array;
  readonly objective: number;
  /** f at each row of the sample, those of weight 0 too. */
  readonly decisions: Float64Array;
  /** "hulls-meet": the two classes' hulls are no further apart than rounding, so there is no margin to scale by. */
  readonly stopReason: StopReason | "hulls-meet";
  /** Whether rounding is too near the differences between kernel values to say anything about the hulls. */
  readonly isBlurred: boolean;
  readonly precision: Precision;
  /** The KKT violation that `tol` came to. */
  readonly allowed: number;
  readonly methods: readonly string[];
  readonly iterations: number;
}

/** The rounding in a decision value at which a margin at ±1 is given up. A hard margin is worth more effort. */
const SWAMPED: Readonly<Partial<Record<Formulation["type"], number>>> = { "hard-margin": 0.25, "nu-svc": 1e-3 };

/** The worst of many rows is off by a few times the typical error. */
const NOISE_FACTOR = 4;

export function solveDual(
  job: TrainingJob,
  sample: MachineSample,
  warmStart: Float64Array | undefined,
  context: SolveContext,
): Solved {
  const { source, formulation, memoryMb, sharers } = job;
  const { members } = sample;
  const dual = dualOf(formulation, sample);
  const tol = job.tol * dual.unit;
  const errors = valueErrors(source, members, "f64");
  const spread = kernelSpread(source, members);
  const swamped = SWAMPED[formulation.type];

  function attempt(
    precision: Precision,
    solver: TrainingJob["solver"],
    start: Float64Array | undefined,
    before: number,
  ): Solved {
    const options = { precision, pool: context.pool, memoryMb, sharers };
    const shelved = context.shelf?.open(sample.index, source, members, options);
    const K = shelved ?? openKernelMatrix(source, members, options);
    try {
      const problem = dual.problem(K);
      // Each group has its own multiplier, so the violations of two can add up.
      const groups = problem.sums?.length ?? 1;
      const judge = (point: BoxPoint): { solution: Solution; noise: number; allowed: number; isSwamped: boolean } => {
        const solution = dual.solution(point);
        const noise = NOISE_FACTOR * estimatedError(errors, solution.coef);
        const isSwamped = swamped !== undefined && !(noise < swamped);
        return { solution, noise, isSwamped, allowed: tightened(tol, dual.unit, solution, spread, noise) / groups };
      };
      const productsAt = ({ gradient }: BoxPoint, { coef, scale }: Solution): Float64Array => {
        const products = new Float64Array(coef.length);
        for (let k = 0; k < products.length; k++) products[k] = (gradient[k] - problem.q[k]) / scale;
        return products;
      };
      let measured = { objective: NaN, error: 0 };
      // A violation is the difference of two gradients, and each may be off.
      const roundingAt = (point: BoxPoint, solution: Solution): number => {
        const { objective } = point;
        if (objective !== measured.objective)
          measured = { objective, error: sampledError(source, members, solution.coef, productsAt(point, solution)) };
        return 2 * measured.error;
      };
      const result = solveBox(problem, {
        method: solver === "auto" && precision === "f32" ? "smo-until-stall" : solver,
        tolerance(point) {
          const { solution, allowed, isSwamped } = judge(point);
          if (isSwamped || precision === "f64") return isSwamped ? Infinity : allowed * solution.scale;
          // Where rounding has taken more than its share, a few more steps are far cheaper than float64.
          const isDone = point.violation <= FLOAT32_SHARE * allowed * solution.scale;
          const left = isDone ? Math.max(allowed - roundingAt(point, solution), LEAST_SHARE * allowed) : Infinity;
          return Math.min(FLOAT32_SHARE * allowed, left) * solution.scale;
        },
        start: start?.slice() ?? new Float64Array(problem.q.length),
        maxIterations: job.maxIterations,
        iterations: before,
        deadline: job.deadline - now() + performance.now(),
        onProgress: context.onProgress,
      });

      const { x, objective, status, methods } = result;
      const { solution, noise, allowed, isSwamped } = judge(result);
      const products = productsAt(result, solution);
      if ("C" in formulation) shelved?.remember(solution.coef, products);
      const violation = result.violation / solution.scale;
      const stopReason = ((): Solved["stopReason"] => {
        if (isSwamped) return "hulls-meet";
        if (status === "maxIterations" || status === "timeLimit") return status;
        if (swamped !== undefined && violation > 1) return "hulls-meet";
        if (precision === "f64") return violation <= allowed && noise <= allowed ? "converged" : "precision";
        return violation + roundingAt(result, solution) <= allowed ? "converged" : "precision";
      })();
      const decisions = affine(products, 1, solution.intercept);
      return {
        ...solution,
        x,
        objective,
        decisions,
        stopReason,
        isBlurred: largestMagnitude(errors) > 1e-9 * spread,
        precision,
        allowed,
        methods: headStart ? ["coordinate-descent", ...methods] : methods,
        iterations: result.iterations,
      };
    } finally {
      K.release();
    }
  }

  const headStart = linearHeadStart(job, sample, warmStart);
  const coef = headStart ?? warmStart;
  const start = coef && dual.variables(coef);
  // Whether a hard margin exists is decided whatever the solver, and SMO alone may never tell.
  if (formulation.type === "hard-margin" && job.solver === "smo" && !job.isIndefinite) {
    const decided = attempt("f64", "auto", start, 0);
    if (decided.stopReason === "hulls-meet" || !decided.methods.includes("active-set")) return decided;
  }
  const first = attempt(firstPrecision(job, sample, tol, spread), job.solver, start, 0);
  const isDoubtful =
    first.stopReason === "hulls-meet" || (first.stopReason === "precision" && job.precision === "auto");
  return first.precision === "f32" && isDoubtful ? attempt("f64", job.solver, first.x, first.iterations) : first;
}
