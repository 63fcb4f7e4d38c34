// A primal active-set method for dense convex QPs, with null-space factors and inertia control (Gill, Murray, Saunders
// and Wright). Scale the problem, descend on the violation of the rows, descend on the objective, and check the answer.

import {
  COUNT,
  checkOptions,
  dot,
  FUNCTION,
  gather,
  largestMagnitude,
  numberRule,
  toVector,
} from "@svm/linalg/internal";
import { LIST } from "../box-problem.js";
import { Budget, type QpProgress } from "./budget.js";
import { isConvex } from "./convexity.js";
import { Descent } from "./descent.js";
import { Quadratic, Violation } from "./goals.js";
import { Point } from "./point.js";
import { type CheckedQpProblem, checkQpProblem, type QpProblem } from "./problem.js";
import { type ScaledProblem, scaleProblem } from "./scale.js";
import { seedWorkingSet } from "./seed.js";
import { type QpMultipliers, type Verdict, verify } from "./verify.js";
import type { WorkingSet } from "./working-set.js";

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

export interface QpResult {
  readonly status: QpStatus;
  readonly x: Float64Array;
  /** At `x`, whatever the status. */
  readonly objective: number;
  readonly multipliers: QpMultipliers;
  readonly iterations: number;
}

const DEFAULT_TOL = 1e-9;
/** The descent aims below `tol`, because the errors that it lets pass one by one add up in the check. */
const TOL_MARGIN = 0.1;
/** An answer that fails the check is taken up again with fresh factors, this many times in all. */
const ATTEMPTS = 4;

/** Minimises ½xᵀPx + qᵀx with Gx ≤ h, Ax = b and lower ≤ x ≤ upper, for a positive semidefinite P. */
export function solveQP(problem: QpProblem, options: QpOptions = {}): QpResult {
  const started = performance.now();
  const timeLimit = numberRule("a number ≥ 0", (seconds) => seconds >= 0);
  const tol = numberRule("a number > 0 and < 1", (share) => share > 0 && share < 1);
  const rules = { tol, warmStart: LIST, maxIterations: COUNT, timeLimit, onProgress: FUNCTION };
  const settings = checkOptions("solveQP", options, rules);
  const checked = checkQpProblem(problem);
  const warmStart = settings.warmStart && toVector("warmStart", settings.warmStart, checked.q.length);
  const deadline = started + 1000 * (settings.timeLimit ?? Infinity);
  const convex = isConvex(checked.P, deadline);
  if (!convex) return unsolved(checked, convex === false ? "nonconvex" : "limit", warmStart);
  return solveCheckedQP(checked, { ...settings, warmStart, timeLimit: (deadline - performance.now()) / 1000 });
}

/** `solveQP` for a caller that vouches for its input, and for P being symmetric and positive semidefinite to rounding. */
export function solveCheckedQP(original: CheckedQpProblem, options: QpOptions = {}): QpResult {
  const { tol = DEFAULT_TOL, timeLimit = Infinity, warmStart, onProgress } = options;
  const deadline = performance.now() + 1000 * timeLimit;
  const problem = scaleProblem(original);
  const { lower, upper, units } = problem;
  if (lower.some((bound, k) => bound > upper[k] || bound === Infinity || upper[k] === -Infinity)) {
    return unsolved(original, "infeasible", warmStart);
  }
  const budget = new Budget(options.maxIterations ?? 1000 + 50 * lower.length, deadline, onProgress);
  const start = original.q.map((_, j) => (warmStart?.[j] ?? 0) / units[j]);
  const point = new Point(problem, start);
  const judge = (x: Float64Array, multipliers: Float64Array = new Float64Array(problem.C.length)): Verdict => {
    const unscaled = x.map((value, j) => value * units[j]);
    return verify(original, unscaled, multipliers, tol, units);
  };
  const finish = (status: QpStatus, { x, objective, multipliers }: Verdict): QpResult => {
    return { status, x, objective, multipliers, iterations: budget.iterations };
  };

  let set: WorkingSet | undefined;
  let best: Verdict | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const violation = new Violation(problem, point);
    if (!violation.isMet) {
      set = seedWorkingSet(problem, point, deadline, undefined, set);
      const outcome = new Descent(problem, point, set, violation, budget, 0).run();
      if (outcome === "limit") break;
      if (outcome === "minimum" && provesInfeasible(problem, point, set, violation, Math.min(tol, DEFAULT_TOL))) {
        if (best) break;
        return unsolved(original, "infeasible", judge(point.x).x, budget.iterations);
      }
    }

    const goal = new Quadratic(problem, point);
    set = seedWorkingSet(problem, point, deadline, problem.P, set);
    const outcome = new Descent(problem, point, set, goal, budget, TOL_MARGIN * tol).run();
    const multipliers = rowMultipliers(problem, set, goal);
    const tidied = judge(snapToBounds(problem, point, set), multipliers);
    const verdict = tidied.isOptimal ? tidied : judge(point.x, multipliers);
    if (outcome === "unbounded" && verdict.isFeasible) return unsolved(original, outcome, verdict.x, budget.iterations);
    if (verdict.isOptimal) return finish("optimal", verdict);
    if (verdict.isFeasible && !(best && best.objective < verdict.objective)) best = verdict;
    if (outcome === "limit") break;
    point.refresh();
  }
  return finish("limit", best ?? judge(point.x));
}

/** At the least violation, the multipliers combine the rows into 0 ≤ −violation. That must be beyond their errors. */
function provesInfeasible(
  problem: ScaledProblem,
  point: Point,
  set: WorkingSet,
  goal: Violation,
  tol: number,
): boolean {
  const violation = goal.refresh();
  const { multipliers } = set.balance(goal.gradient);
  const roundings = set.rows.map((i) => point.rounding(i));
  let doubt = dot(multipliers.map(Math.abs), roundings);
  const sharedRounding = 16 * Number.EPSILON * largestMagnitude(gather(point.x, set.free));
  for (const i of goal.signs.keys()) {
    const miss = Math.abs(point.excess(problem.size + i));
    doubt += Math.min(miss, tol * point.spread[i] + sharedRounding);
  }
  return violation > doubt * (1 + 1e-9);
}

/** One for each row of C, in the caller's units. A second pass mends the rounding errors of the first. */
function rowMultipliers(problem: ScaledProblem, set: WorkingSet, goal: Quadratic): Float64Array {
  const { size, C, units, objectiveUnit } = problem;
  goal.refresh();
  const first = set.balance(goal.gradient);
  const second = set.balance(first.reduced);
  const multipliers = new Float64Array(C.length);
  set.rows.forEach((i, k) => {
    multipliers[i] = ((first.multipliers[k] + second.multipliers[k]) * objectiveUnit) / units[size + i];
  });
  return multipliers;
}

/** At a degenerate optimum a variable can be on its bound and yet free, and then it is off by a rounding error. */
function snapToBounds({ lower, upper }: ScaledProblem, { x }: Point, { free }: WorkingSet): Float64Array {
  const blur = 16 * Number.EPSILON * largestMagnitude(gather(x, free));
  const snapped = x.slice();
  for (const j of free) {
    const nearer = x[j] - lower[j] <= upper[j] - x[j] ? lower[j] : upper[j];
    if (Math.abs(x[j] - nearer) <= blur) snapped[j] = nearer;
  }
  return snapped;
}

/** A result without multipliers, at the point nearest to `near` that the bounds allow. */
function unsolved(problem: CheckedQpProblem, status: QpStatus, near?: ArrayLike<number>, iterations = 0): QpResult {
  const { P, q, h, b, lower, upper } = problem;
  const x = q.map((_, j) => {
    const clamped = Math.min(Math.max(near?.[j] ?? 0, lower[j]), upper[j]);
    return Number.isFinite(clamped) ? clamped : 0;
  });
  const objective = x.reduce((sum, value, j) => (value === 0 ? sum : sum + value * (dot(P.row(j), x) / 2 + q[j])), 0);
  const [z, y, zLower, zUpper] = [h, b, x, x].map(({ length }) => new Float64Array(length));
  return { status, x, objective, multipliers: { z, y, zLower, zUpper }, iterations };
}
