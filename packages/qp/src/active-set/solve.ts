// A primal active-set method for dense convex QPs, with null-space factors and inertia control (Gill, Murray, Saunders
// and Wright). Scale the problem, descend on the violation of the rows, descend on the objective, and check the answer.

import { COUNT, checkOptions, dot, FUNCTION, LIST, numberRule, SECONDS, toVector } from "@svm/linalg";
import { Budget, type QpProgress } from "./budget.js";
import { isConvex } from "./convexity.js";
import { claims } from "./phases.js";
import { type CheckedQpProblem, checkQpProblem, type QpProblem } from "./problem.js";
import { scaleProblem } from "./scale.js";
import { type QpMultipliers, type Verdict, verify } from "./verify.js";

/** For `solveQP`. */
export interface QpOptions {
  /** The error allowed in each KKT condition, as a share of that condition's own size. 1e-9 unless given. */
  readonly tol?: number;
  /** A point to start from, feasible or not. The bounds and rows that are active there seed the working set. */
  readonly warmStart?: ArrayLike<number>;
  /** The most steps: a thousand, and fifty for each variable and row, unless given. */
  readonly maxIterations?: number;
  /** In seconds. */
  readonly timeLimit?: number;
  /** Called after each iteration. */
  readonly onProgress?: (progress: QpProgress) => void;
}

/** "limit": out of iterations, out of time, or at the end of what float64 can resolve. */
export type QpStatus = "optimal" | "infeasible" | "unbounded" | "nonconvex" | "limit";

/** What `solveQP` found. Read `status` first. */
export interface QpResult {
  readonly status: QpStatus;
  readonly x: Float64Array;
  /** At `x`, whatever the status. */
  readonly objective: number;
  readonly multipliers: QpMultipliers;
  readonly iterations: number;
}

const DEFAULT_TOL = 1e-9;
/** A claim that fails the check is taken up again with fresh factors, up to this many attempts in all. */
const ATTEMPTS = 6;
const BALANCED_ATTEMPTS = 4;

/** Minimises ½xᵀPx + qᵀx with Gx ≤ h, Ax = b and lower ≤ x ≤ upper, for a positive semidefinite P. */
export function solveQP(problem: QpProblem, options: QpOptions = {}): QpResult {
  const started = performance.now();
  const tol = numberRule("a number > 0 and < 1", (share) => share > 0 && share < 1);
  const rules = { tol, warmStart: LIST, maxIterations: COUNT, timeLimit: SECONDS, onProgress: FUNCTION };
  const settings = checkOptions("solveQP", options, rules);
  const checked = checkQpProblem(problem);
  const warmStart = settings.warmStart && toVector("warmStart", settings.warmStart, checked.q.length);
  const deadline = started + 1000 * (settings.timeLimit ?? Infinity);
  const convex = isConvex(checked.P, deadline);
  if (!convex) return unsolved(checked, convex === false ? "nonconvex" : "limit", warmStart);
  return solveCheckedQP(checked, { ...settings, warmStart, timeLimit: (deadline - performance.now()) / 1000 });
}

/** `solveQP` for a caller that vouches for its input, and for P being symmetric and positive semidefinite to rounding. */
export function solveCheckedQP(problem: CheckedQpProblem, options: QpOptions = {}): QpResult {
  const { tol = DEFAULT_TOL, timeLimit = Infinity, warmStart, onProgress } = options;
  const { q, h, b, lower, upper } = problem;
  const isEmpty = (bound: number, j: number): boolean =>
    bound > upper[j] || bound === Infinity || upper[j] === -Infinity;
  if (lower.some(isEmpty) || h.includes(-Infinity)) return unsolved(problem, "infeasible", warmStart);
  const maxIterations = options.maxIterations ?? 1000 + 50 * (q.length + h.length + b.length);
  const budget = new Budget(maxIterations, performance.now() + 1000 * timeLimit, onProgress);
  const finish = (status: QpStatus, { x, objective, multipliers }: Verdict): QpResult => {
    return { status, x, objective, multipliers, iterations: budget.iterations };
  };

  const start = withinBounds(problem, warmStart);
  const balanced = scaleProblem(problem, false);
  let source = claims(balanced, start, tol, budget);
  let best: Verdict | undefined;
  for (let attempt = 0; ; attempt++) {
    // Many tiny entries can mislead the choice of units, so the last attempts use the caller's own.
    if (attempt === BALANCED_ATTEMPTS) source = claims(scaleProblem(problem, true), best?.x ?? start, tol, budget);
    const { outcome, x, snapped, zeroed, multipliers } = source.next().value;
    const judge = (point: Float64Array): Verdict => verify(problem, point, multipliers, tol, balanced.units);
    const verdict = judge(x);
    // Only an optimum can be checked in full, so nothing else is believed of the last attempts.
    if (attempt < BALANCED_ATTEMPTS) {
      if (outcome === "infeasible" && !best) return unsolved(problem, outcome, x, budget.iterations);
      if (outcome === "unbounded" && verdict.isFeasible) return unsolved(problem, outcome, x, budget.iterations);
    }
    for (const candidate of [snapped, x, zeroed]) {
      const checked = !candidate || candidate.every((value, j) => value === x[j]) ? verdict : judge(candidate);
      if (checked.isOptimal) return finish("optimal", checked);
    }
    best = better(best, verdict);
    if (outcome === "limit" || attempt === ATTEMPTS - 1) {
      // Where rounding swamps the problem, the steps may have done harm.
      return finish("limit", better(best, judge(start)) ?? verdict);
    }
  }
}

/** The feasible one with the lower objective, and the earlier one on a tie. */
function better(best: Verdict | undefined, other: Verdict): Verdict | undefined {
  return other.isFeasible && other.objective < (best?.objective ?? Infinity) ? other : best;
}

/** The point nearest to `near`, or to zero, that the bounds allow. */
function withinBounds({ q, lower, upper }: CheckedQpProblem, near?: ArrayLike<number>): Float64Array {
  return q.map((_, j) => {
    const clamped = Math.min(Math.max(near?.[j] ?? 0, lower[j]), upper[j]);
    return Number.isFinite(clamped) ? clamped : 0;
  });
}

/** A result without multipliers. */
function unsolved(problem: CheckedQpProblem, status: QpStatus, near?: ArrayLike<number>, iterations = 0): QpResult {
  const { P, q, h, b } = problem;
  const x = withinBounds(problem, near);
  const objective = x.reduce((sum, value, j) => (value === 0 ? sum : sum + value * (dot(P.row(j), x) / 2 + q[j])), 0);
  const [z, y, zLower, zUpper] = [h, b, x, x].map(({ length }) => new Float64Array(length));
  return { status, x, objective, multipliers: { z, y, zLower, zUpper }, iterations };
}
