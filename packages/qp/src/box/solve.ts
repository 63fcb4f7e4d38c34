import type { CheckedBoxProblem } from "../box-problem.js";
import { type BoxDescent, type BoxPoint, type Limits, pointOf, type SmoStatus, snappedToBounds } from "../descent.js";
import { addProduct, type Steps } from "../matrix.js";
import { descendByPairs } from "../smo/descend.js";
import type { SmoEngine } from "../smo/engine.js";
import { descendExactly, suitsActiveSet } from "./exact.js";
import { makeFeasible } from "./start.js";

export interface BoxOptions extends Pick<Limits, "deadline" | "onProgress"> {
  readonly engine: SmoEngine;
  /** "auto" is "smo-and-newton", finished by the active set where that stalls. */
  readonly method: "smo" | "smo-and-newton" | "auto" | "active-set";
  /** The violation allowed at a point. It is asked again after each descent, since it may depend on the answer's scale. */
  readonly tolerance: (point: BoxPoint) => number;
  readonly maxIterations: number | undefined;
  /** Steps already taken, which count towards the limit. */
  readonly iterations: number;
  /** It is overwritten. Without it the start is 0, which must lie within the bounds. */
  readonly start: Float64Array | undefined;
  /** The gradient at `start`, where it is known. It is overwritten too. */
  readonly gradient?: Float64Array;
}

export interface BoxResult extends BoxPoint {
  readonly status: SmoStatus;
  readonly iterations: number;
  readonly methods: readonly ("smo" | "active-set")[];
}

/** A sound problem takes either method a few steps per variable. */
function usualSteps(variables: number): number {
  return 5000 + 50 * variables;
}

/** Solves a box problem by SMO, the active set, or one after the other. */
export function* solveBox(problem: CheckedBoxProblem, options: BoxOptions): Steps<BoxResult> {
  const x = options.start ?? new Float64Array(problem.q.length);
  const isFeasibleZero = !options.start && problem.sums.every((sum) => sum === 0);
  const gradient = options.gradient ?? problem.q.slice();
  const before = options.gradient && x.slice();
  const isFeasible = isFeasibleZero || makeFeasible(problem, x);
  if (!isFeasibleZero) yield* addProduct(problem.P, x, gradient, before);
  const descent: BoxDescent = { problem, x, gradient, iterations: options.iterations };
  const methods = new Set<"smo" | "active-set">();
  let isExact = options.method === "active-set";
  let point = pointOf(descent);
  let tol = options.tolerance(point);
  let stallsAt = options.method === "smo" ? Infinity : options.iterations + usualSteps(x.length);
  const maxIterations = options.maxIterations ?? Math.max(1e7, 100 * x.length);
  const result = (status: SmoStatus): BoxResult => ({
    ...point,
    status,
    iterations: descent.iterations,
    methods: [...methods],
  });
  if (!isFeasible) return result("infeasible");

  for (;;) {
    methods.add(isExact ? "active-set" : "smo");
    const status = isExact
      ? yield* descendExactly(
          descent,
          { ...options, maxIterations: options.maxIterations ?? descent.iterations + usualSteps(x.length) },
          () => options.tolerance(pointOf(descent)),
        )
      : yield* descendByPairs(
          descent,
          options.engine,
          { ...options, tol, maxIterations: Math.min(stallsAt, maxIterations) },
          options.method !== "smo",
        );
    point = pointOf(descent);
    const allowed = options.tolerance(point);
    if (point.violation <= allowed) {
      const snapped = yield* snappedToBounds(descent);
      if (snapped && snapped.violation <= allowed) point = snapped;
      return result("optimal");
    }
    const isSlow = status === "maxIterations" && !isExact && descent.iterations < maxIterations;
    if (status === "optimal") tol = allowed / 2;
    else if (isSlow && !(yield* suitsActiveSet(descent))) stallsAt += usualSteps(x.length);
    else if (!isSlow && status !== "stalled") return result(status);
    else if (options.method === "auto" && !isExact) isExact = true;
    else return result("stalled");
  }
}
