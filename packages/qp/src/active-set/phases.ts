import { gather, largestMagnitude } from "@svm/linalg";
import type { Budget } from "./budget.js";
import { Descent } from "./descent.js";
import { Quadratic, Violation } from "./goals.js";
import { Point } from "./point.js";
import type { ScaledProblem } from "./scale.js";
import { seedWorkingSet } from "./seed.js";
import type { WorkingSet } from "./working-set.js";

/** Where a run of the two phases ended, in the caller's units. It has yet to be checked. */
export interface Claim {
  readonly outcome: "minimum" | "infeasible" | "unbounded" | "stalled" | "limit";
  readonly x: Float64Array;
  /** `x` with what look like rounding errors removed, in the ways worth trying. */
  readonly snapped?: Float64Array;
  readonly zeroed?: Float64Array;
  /** One for each row of G and then of A. */
  readonly multipliers: Float64Array;
}

/** The descent aims below `tol`, because the errors that it lets pass one by one add up in the check. */
const TOL_MARGIN = 0.1;
/** Whatever `tol` is, a search for a feasible point gives up only on slopes that are all but zero. */
const LEAST_SLOPE = 1e-13;
/** Whatever `tol` is, a contradiction of this share of a row's terms makes a problem infeasible. */
const MOST_CONTRADICTION = 1e-9;

/** Finds a feasible point, and then the minimum. Each later claim goes on from the one before, with fresh factors. */
export function* claims(
  problem: ScaledProblem,
  start: Float64Array,
  tol: number,
  budget: Budget,
): Generator<Claim, never> {
  const { units, P, C } = problem;
  const unscaled = (x: Float64Array): Float64Array => x.map((value, j) => value * units[j]);
  const scaledStart = start.map((value, j) => value / units[j]);
  const point = new Point(problem, scaledStart);
  let set: WorkingSet | undefined;
  for (; ; point.refresh()) {
    const violation = new Violation(problem, point);
    if (!violation.isMet) {
      set = seedWorkingSet(problem, point, budget.deadline, undefined, set);
      const outcome = new Descent(problem, point, set, violation, budget, LEAST_SLOPE).run();
      const isLeast = outcome === "minimum" && !violation.isMet;
      const isInfeasible =
        isLeast && provesInfeasible(problem, point, set, violation, Math.min(tol, MOST_CONTRADICTION));
      if (isInfeasible || outcome === "limit") {
        yield {
          outcome: isInfeasible ? "infeasible" : "limit",
          x: unscaled(point.x),
          multipliers: new Float64Array(C.length),
        };
        continue;
      }
    }
    const goal = new Quadratic(problem, point);
    set = seedWorkingSet(problem, point, budget.deadline, P, set);
    yield {
      outcome: new Descent(problem, point, set, goal, budget, TOL_MARGIN * tol).run(),
      x: unscaled(point.x),
      snapped: unscaled(snapToBounds(problem, point, set)),
      zeroed: unscaled(zeroFree(problem, point, set)),
      multipliers: rowMultipliers(problem, set, goal),
    };
  }
}

/** At the least violation, the multipliers combine the rows into 0 ≤ −violation. That must be beyond their errors. */
function provesInfeasible(
  problem: ScaledProblem,
  point: Point,
  set: WorkingSet,
  goal: Violation,
  tol: number,
): boolean {
  const { size, upper } = problem;
  const { multipliers } = set.balance(goal.gradient);
  const excess = (i: number): number => point.values[size + i] - upper[size + i];
  const sharedRounding = 16 * Number.EPSILON * largestMagnitude(gather(point.x, set.free));
  let proven = 0;
  for (const [i, sign] of goal.signs) {
    const miss = sign * excess(i);
    proven += miss - Math.min(Math.abs(miss), tol * point.spread[i] + sharedRounding);
  }
  for (const [k, i] of set.rows.entries()) {
    proven += multipliers[k] * excess(i) - Math.abs(multipliers[k]) * (point.rounding(i) + sharedRounding);
  }
  return proven > 0;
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

/** Steps towards an optimum at zero only make the error smaller. It never becomes small beside x, being all of it. */
function zeroFree({ lower, upper }: ScaledProblem, { x }: Point, set: WorkingSet): Float64Array {
  return x.map((value, j) => (set.has(j) ? value : Math.min(Math.max(0, lower[j]), upper[j])));
}
