import { type BoxProblem, checkBoxProblem } from "../box-problem.js";
import { gradientAt } from "../optimality.js";
import { descendByPairs } from "../smo/descend.js";
import { type BoxDescent, type BoxPoint, type Limits, pointOf, type SmoStatus, snappedToBounds } from "./descent.js";
import { descendExactly, suitsActiveSet } from "./exact.js";
import { makeFeasible } from "./start.js";

export interface BoxPlan extends Pick<Limits, "deadline" | "onProgress"> {
  /** "auto" finishes with the active set where SMO stalls. "smo-until-stall" leaves that to the caller. */
  readonly method: "smo" | "smo-until-stall" | "auto" | "active-set";
  /** The violation allowed at a point. It is asked again after each descent, since it may depend on the answer's scale. */
  readonly tolerance: (point: BoxPoint) => number;
  readonly maxIterations: number | undefined;
  /** Steps already taken, which count towards the limit. */
  readonly iterations: number;
  /** It is overwritten. */
  readonly start: Float64Array;
}

export interface BoxResult extends BoxPoint {
  readonly status: SmoStatus;
  readonly iterations: number;
  readonly methods: readonly ("smo" | "active-set")[];
}

/** A sound problem takes either method a few steps per variable. */
function patience(variables: number): number {
  return 5000 + 50 * variables;
}

/** Solves a box problem by SMO, the active set, or one after the other. */
export function solveBox(given: BoxProblem, plan: BoxPlan): BoxResult {
  const problem = checkBoxProblem(given);
  const x = plan.start;
  const isFeasible = makeFeasible(problem, x);
  const descent: BoxDescent = { problem, x, gradient: gradientAt(problem, x), iterations: plan.iterations };
  const methods = new Set<"smo" | "active-set">();
  let isExact = plan.method === "active-set";
  let point = pointOf(descent);
  let tol = plan.tolerance(point);
  let stallsAt = plan.method === "smo" ? Infinity : plan.iterations + patience(x.length);
  const maxIterations = plan.maxIterations ?? Math.max(1e7, 100 * x.length);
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
      ? descendExactly(
          descent,
          { ...plan, maxIterations: plan.maxIterations ?? descent.iterations + patience(x.length) },
          () => plan.tolerance(pointOf(descent)),
        )
      : descendByPairs(
          descent,
          { ...plan, tol, maxIterations: Math.min(stallsAt, maxIterations) },
          plan.method !== "smo",
        );
    point = pointOf(descent);
    const allowed = plan.tolerance(point);
    if (point.violation <= allowed) {
      const snapped = snappedToBounds(descent);
      if (snapped && snapped.violation <= allowed) point = snapped;
      return result("optimal");
    }
    const isSlow = status === "maxIterations" && !isExact && descent.iterations < maxIterations;
    if (status === "optimal") tol = allowed / 2;
    else if (isSlow && !suitsActiveSet(descent)) stallsAt += patience(x.length);
    else if (!isSlow && status !== "stalled") return result(status);
    else if (plan.method === "auto" && !isExact) isExact = true;
    else return result("stalled");
  }
}
