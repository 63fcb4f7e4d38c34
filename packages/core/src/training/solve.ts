// Solves the dual problems of one set of rows, each in the cheapest precision that can be shown to be enough.

import { kernelMatrix } from "@svm/kernels/internal";
import { affine, largestMagnitude, type Precision } from "@svm/linalg";
import type { MachineSample } from "@svm/model/internal";
import type { SmoProgress } from "@svm/qp";
import { openEngine, type SmoEngine, type SolverMatrix, type Steps, solveBox } from "@svm/qp/internal";
import type { Dual, Solution } from "../formulations/dual.js";
import { dualOf, type Formulation } from "../formulations/formulation.js";
import { gpuMatrix } from "./gpu.js";
import { linearHeadStart } from "./head-start.js";
import type { TrainingJob } from "./job.js";
import { firstPrecision, valueErrors } from "./precision.js";
import { type Rounding, StoppingRule, type Verdict } from "./stopping.js";
import { kernelSpread } from "./tolerance.js";
import type { Start } from "./warm-start.js";
import { followC } from "./warm-start.js";

export interface SolveOptions {
  readonly start?: Start;
  readonly onProgress: (progress: SmoProgress) => void;
}

export interface Solved extends Solution, Omit<Verdict, "solution"> {
  /** The solver's own variables, and its objective there. */
  readonly x: Float64Array;
  readonly objective: number;
  /** f at each row of the sample, those of weight 0 too. */
  readonly decisions: Float64Array;
  /** Whether rounding is too near the differences between kernel values to say anything about the hulls. */
  readonly isBlurred: boolean;
  readonly precision: Precision;
  readonly methods: readonly string[];
  readonly iterations: number;
}

interface Attempt {
  readonly precision: Precision;
  readonly solver: TrainingJob["solver"];
  readonly start: Float64Array | undefined;
  /** K times the start's coefficients. */
  readonly products?: Float64Array;
  readonly iterations: number;
  readonly earlierMethods: readonly string[];
}

/** The problems of a path of C are solved one after another, and share cached rows. */
export class DualSolver {
  readonly #job: TrainingJob;
  readonly #sample: MachineSample;
  readonly #rounding: Rounding;
  #open: { readonly P: SolverMatrix; readonly groups: number; readonly engine: SmoEngine } | undefined;

  constructor(job: TrainingJob, sample: MachineSample) {
    const { source } = job;
    const { members } = sample;
    this.#job = job;
    this.#sample = sample;
    let known: Float64Array | undefined;
    const errors = (): Float64Array => {
      known ??= valueErrors(source, members, "f64");
      return known;
    };
    this.#rounding = { source, members, errors, spread: kernelSpread(source, members) };
  }

  *solve(formulation: Formulation, { start: given, onProgress }: SolveOptions): Steps<Solved> {
    const job = this.#job;
    const sample = this.#sample;
    const dual = dualOf(formulation, sample);
    const warm = given && followC(given, formulation, sample.weights);
    const headStart = linearHeadStart(job, formulation, sample, warm?.coef);
    const coef = headStart ?? warm?.coef;
    const start = coef && dual.variables(coef);
    const iterations = given?.iterations ?? 0;
    const attempt = (options: Omit<Attempt, "earlierMethods">): Steps<Solved> =>
      this.#attempt(
        formulation,
        dual,
        { ...options, earlierMethods: headStart ? ["coordinate-descent"] : [] },
        onProgress,
      );
    // Whether a hard margin exists is decided whatever the solver, and SMO alone may never tell.
    if (formulation.type === "hard-margin" && job.solver === "smo" && !job.isIndefinite) {
      const decided = yield* attempt({ precision: "f64", solver: "auto", start, iterations });
      if (decided.stopReason === "hulls-meet" || !decided.methods.includes("active-set")) return decided;
    }
    const precision = firstPrecision(job, formulation, sample, job.tol * dual.unit, this.#rounding.spread);
    const products = !headStart && warm?.precision === precision ? warm.products : undefined;
    const first = yield* attempt({ precision, solver: job.solver, start, products, iterations });
    const isDoubtful =
      first.stopReason === "hulls-meet" || (first.stopReason === "precision" && job.plan.precision === "auto");
    if (precision === "f64" || !isDoubtful) return first;
    return yield* attempt({ precision: "f64", solver: job.solver, start: first.x, iterations: first.iterations });
  }

  release(): void {
    this.#open?.engine.release();
    this.#open = undefined;
  }

  *#attempt(
    formulation: Formulation,
    dual: Dual,
    attempt: Attempt,
    onProgress: SolveOptions["onProgress"],
  ): Steps<Solved> {
    const job = this.#job;
    const { precision, solver, products } = attempt;
    const { q, groups = new Int32Array(q.length), sums = new Float64Array(1) } = dual.problem;
    const { P, engine } = this.#engineFor(precision, q.length, sums.length);
    const rule = new StoppingRule(formulation, dual, job.tol, precision, this.#rounding);
    const result = yield* solveBox(
      { ...dual.problem, P, groups, sums },
      {
        engine,
        method: solver === "auto" && precision === "f32" ? "smo-and-newton" : solver,
        tolerance: (point) => rule.toleranceAt(point),
        start: attempt.start?.slice(),
        gradient: products && gradientOf(q, products),
        maxIterations: job.maxIterations,
        iterations: attempt.iterations,
        deadline: job.deadline - performance.timeOrigin,
        onProgress,
      },
    );
    const { x, objective, iterations } = result;
    const methods = [...attempt.earlierMethods, ...result.methods];
    const { solution, ...verdict } = rule.verdictOn(result);
    const { errors, spread } = this.#rounding;
    return {
      ...solution,
      ...verdict,
      x,
      objective,
      precision,
      methods,
      iterations,
      decisions: affine(verdict.products, 1, solution.intercept),
      isBlurred: verdict.stopReason === "hulls-meet" && largestMagnitude(errors()) > 1e-9 * spread,
    };
  }

  #engineFor(precision: Precision, variables: number, groups: number): { P: SolverMatrix; engine: SmoEngine } {
    if (this.#open?.P.precision === precision && this.#open.groups === groups) return this.#open;
    this.release();
    const { source, plan, smo, gpu } = this.#job;
    const { members } = this.#sample;
    const P = gpu && precision === "f32" ? gpuMatrix(gpu, members) : kernelMatrix(source, members, precision);
    this.#open = {
      P,
      groups,
      engine: openEngine(P, variables, groups, plan.smo(P.size, precision, gpu?.largestSet), smo),
    };
    return this.#open;
  }
}

/** A regression's two variables for a row share its product. */
function gradientOf(q: Float64Array, products: Float64Array): Float64Array {
  const gradient = q.slice();
  for (let k = 0; k < q.length; k++) gradient[k] += products[k % products.length];
  return gradient;
}
