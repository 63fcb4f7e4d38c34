import { type BoxProblem, checkBoxProblem } from "../box-problem.js";
import { gradientAt } from "../optimality.js";
import { descendByPairs } from "../smo/descend.js";
import { type BoxDescent, type BoxPoint, freeVariables, type Limits, pointOf, type SmoStatus } from "./descent.js";
import { descendExactly, MAX_FREE } from "./exact.js";
import { makeFeasible } from "./start.js";

export interface BoxPlan extends Omit<Limits, "tol"> {
  /** "auto" finishes with the active set where SMO stalls. "smo-until-stall" leaves that to the caller. */
  readonly method: "smo" | "smo-until-stall" | "auto" | "active-set";
  /** The violation allowed at a point. It is asked again after each descent, since it may depend on the answer's scale. */
  readonly tolerance: (point: BoxPoint) => number;
  /** It becomes the result's `x`. */
  readonly start: Float64Array;
}

export interface BoxResult extends BoxPoint {
  readonly status: SmoStatus;
  readonly iterations: number;
  readonly methods: readonly ("smo" | "active-set")[];
}

/** A sound problem takes SMO a few steps per variable. */
function patience(variables: number): number {
  return 5000 + 50 * variables;
}

/** Solves a box problem by SMO, the active set, or one after the other. */
export function solveBox(given: BoxProblem, plan: BoxPlan): BoxResult {
  const problem = checkBoxProblem(given);
  const x = plan.start;
  const isFeasible = makeFeasible(problem, x);
  const descent: BoxDescent = { problem, x, gradient: gradientAt(problem, x), iterations: 0 };
  const methods = new Set<"smo" | "active-set">();
  let isExact = plan.method === "active-set";
  let point = pointOf(descent);
  let tol = plan.tolerance(point);
  let stallsAt = plan.method === "smo" ? Infinity : patience(x.length);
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
      ? descendExactly(descent, { ...plan, tol })
      : descendByPairs(descent, { ...plan, tol, maxIterations: Math.min(stallsAt, plan.maxIterations) });
    point = pointOf(descent);
    const allowed = plan.tolerance(point);
    if (point.violation <= allowed) return result("optimal");
    const isSlow = status === "maxIterations" && descent.iterations < plan.maxIterations;
    if (status === "optimal") tol = allowed / 2;
    else if (isSlow && freeVariables(descent).length > MAX_FREE) stallsAt += patience(x.length);
    else if (!isSlow && status !== "stalled") return result(status);
    else if (plan.method === "auto" && !isExact) isExact = true;
    else return result("stalled");
  }
}
