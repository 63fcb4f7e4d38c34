// Working-set SMO. Each round takes a few hundred of the worst violators, solves that small problem roughly, and then
// updates the gradient once, for the variables that moved. That one product is nearly all the work, and it is the part
// that SIMD and threads can do.

import { SvmError } from "@svm/linalg";
import { COUNT, checkOptions, FUNCTION, firstNonFinite, numberRule, POSITIVE, toVector } from "@svm/linalg/internal";
import { type BoxProblem, type CheckedBoxProblem, checkBoxProblem, LIST } from "../box-problem.js";
import { type Extremes, findExtremes, gradientAt, type Optimality, optimalityAt } from "../optimality.js";
import { Selector } from "./select.js";
import { Shrinker } from "./shrink.js";
import { makeFeasible } from "./start.js";
import { Subproblem } from "./subproblem.js";

export interface SmoOptions {
  /** The KKT violation at which to stop, in the units of the gradient. 1e-3 unless given. */
  readonly tol?: number;
  /** A point to start from. It is moved to a feasible one first. */
  readonly warmStart?: ArrayLike<number>;
  /** The most pair steps: ten million, or a hundred per variable if that is more. */
  readonly maxIterations?: number;
  /** In seconds. */
  readonly timeLimit?: number;
  /** Called before each round. */
  readonly onProgress?: (progress: SmoProgress) => void;
}

export interface SmoProgress {
  readonly iterations: number;
  /** The worst violation among the variables that are not set aside. It can rise. */
  readonly violation: number;
}

/** "stalled": `tol` is finer than float64 can resolve for this problem. */
export type SmoStatus = "optimal" | "infeasible" | "unbounded" | "maxIterations" | "timeLimit" | "stalled";

export interface SmoResult extends Optimality {
  readonly status: SmoStatus;
  readonly x: Float64Array;
  readonly iterations: number;
}

/** A working set is solved to this share of the violation that it began with. More would be undone by the next set. */
const ROUND_REDUCTION = 0.2;
const ROUND_STEPS_PER_VARIABLE = 10;

/** Solves a box problem. If P is not positive semidefinite, "optimal" means a KKT point, which may be only a local minimum. */
export function solveSMO(problem: BoxProblem, options: SmoOptions = {}): SmoResult {
  const started = performance.now();
  const timeLimit = numberRule("a number ≥ 0", (seconds) => seconds >= 0);
  const rules = { tol: POSITIVE, warmStart: LIST, maxIterations: COUNT, timeLimit, onProgress: FUNCTION };
  const settings = checkOptions("solveSMO", options, rules);
  const checked = checkBoxProblem(problem);
  const { size, workingSetSize = 512 } = checked.P;
  const x = settings.warmStart ? toVector("warmStart", settings.warmStart, size) : new Float64Array(size);
  const isFeasible = makeFeasible(checked, x);
  const gradient = gradientAt(checked, x);
  const limits = {
    tol: settings.tol ?? 1e-3,
    maxIterations: settings.maxIterations ?? Math.max(1e7, 100 * size),
    deadline: started + 1000 * (settings.timeLimit ?? Infinity),
    capacity: Math.min(size, Math.max(workingSetSize, 2)),
    onProgress: settings.onProgress,
  };
  const outcome = isFeasible ? descend(checked, x, gradient, limits) : { status: "infeasible" as const, iterations: 0 };
  if (firstNonFinite(gradient) >= 0) {
    throw new SvmError("NUMERIC_OVERFLOW", "The gradient overflowed. Scale the problem down, or tighten its bounds.");
  }
  return { ...outcome, x, ...optimalityAt(checked, x, gradient) };
}

interface Limits {
  readonly tol: number;
  readonly maxIterations: number;
  readonly deadline: number;
  readonly capacity: number;
  readonly onProgress: SmoOptions["onProgress"];
}

/** Gradients closer than this cannot be told apart. */
function resolution({ leastRising }: Extremes): number {
  return 8 * Number.EPSILON * leastRising.reduce((most, g) => (g < Infinity ? Math.max(most, Math.abs(g)) : most), 0);
}

/** Changes `x` and `gradient` in place. However it ends, the gradient is current for every variable. */
function descend(
  problem: CheckedBoxProblem,
  x: Float64Array,
  gradient: Float64Array,
  limits: Limits,
): Pick<SmoResult, "status" | "iterations"> {
  const { tol, maxIterations, deadline, capacity, onProgress } = limits;
  const shrinker = new Shrinker(problem);
  const selector = new Selector(problem, capacity);
  const subproblem = new Subproblem(problem, capacity);
  let iterations = 0;
  let isStuck = false;
  const stop = (status: SmoStatus): Pick<SmoResult, "status" | "iterations"> => {
    shrinker.restore(x, gradient);
    return { status, iterations };
  };
  try {
    for (;;) {
      const extremes = findExtremes(problem, x, gradient, shrinker.active);
      const { violation } = extremes;
      if (violation <= Math.max(tol, resolution(extremes)) || isStuck || violation === Infinity) {
        if (!shrinker.isShrunk) return stop(violation <= tol ? "optimal" : "stalled");
        shrinker.restore(x, gradient);
        isStuck = false;
        continue;
      }
      if (iterations >= maxIterations) return stop("maxIterations");
      if (performance.now() >= deadline) return stop("timeLimit");
      onProgress?.({ iterations, violation });

      if (shrinker.active.length > capacity) shrinker.shrink(x, gradient, extremes);
      const set = selector.next(x, gradient, shrinker.active, extremes);
      const roundTol = Math.max(ROUND_REDUCTION * violation, tol / 2, resolution(extremes));
      const maxSteps = Math.min(ROUND_STEPS_PER_VARIABLE * capacity, maxIterations - iterations);
      const { steps, moved, changes, unbounded } = subproblem.solve(set, x, gradient, roundTol, maxSteps);
      iterations += steps;
      isStuck = moved.length === 0;
      if (!isStuck) problem.P.addProduct(shrinker.active, moved, changes, gradient);
      if (unbounded) return stop("unbounded");
    }
  } finally {
    subproblem.release();
  }
}
