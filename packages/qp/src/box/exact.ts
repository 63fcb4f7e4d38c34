// The active-set method on a box problem. Pair steps crawl along a narrow valley; this goes to its floor at once.
// Each round hands the free variables and the worst violators to the dense solver, so P is never held whole.

import { DenseMatrix, gather, range, zeros } from "@svm/linalg";
import { Cholesky } from "@svm/linalg/internal";
import { solveCheckedQP } from "../active-set/solve.js";
import { type BoxDescent, freeVariables, type Limits, type SmoStatus } from "../descent.js";
import { addProduct, type Steps, squareBlock } from "../matrix.js";
import { type Extremes, gradientAt, measurePoint, resolution } from "../optimality.js";

const NEWCOMERS = 256;
const ROUND_STEPS_PER_VARIABLE = 4;
/** The most free variables that one round takes. Its cost grows with their cube. */
const MAX_FREE = 1500;
/** This many rounds in a row that lower neither the objective nor the violation mean that only rounding is left. */
const IDLE_ROUNDS = 3;

/** Whether rounds would be quick: the free variables are few, or so dependent that most will soon be at a bound. */
export function* suitsActiveSet(descent: BoxDescent): Steps<boolean> {
  const free = freeVariables(descent);
  if (free.length <= MAX_FREE) return true;
  const block = yield* squareBlock(descent.problem.P, free.subarray(0, NEWCOMERS));
  const factor = new Cholesky();
  const dependent = range(NEWCOMERS).filter((k) => {
    const row = block.subarray(k * NEWCOMERS);
    factor.append(row.subarray(0, k), row[k] * (1 + 1e-10) || 1);
    return !(factor.lastPivot > 1e-7 * row[k]);
  });
  return dependent.length > NEWCOMERS / 4;
}

/** Puts the rounding that has gathered in each sum onto a free variable. */
function mendSums(descent: BoxDescent): void {
  const { problem, x } = descent;
  const shortfall = problem.sums.slice();
  for (const [i, value] of x.entries()) shortfall[problem.groups[i]] -= value;
  for (const i of freeVariables(descent)) {
    const mended = x[i] + shortfall[problem.groups[i]];
    if (mended <= problem.lower[i] || mended >= problem.upper[i]) continue;
    x[i] = mended;
    shortfall[problem.groups[i]] = 0;
  }
}

/** `tolerance` is asked before each round. */
export function* descendExactly(
  descent: BoxDescent,
  limits: Omit<Limits, "tol">,
  tolerance: () => number,
): Steps<SmoStatus> {
  const { problem, x, gradient } = descent;
  let best = Infinity;
  for (let idle = 0, isFresh = false; ; ) {
    const extremes = measurePoint(problem, x, gradient);
    const { violation } = extremes;
    if (violation <= tolerance()) {
      if (isFresh) return "optimal";
      // On the problems that come here, the rounding of earlier steps can add up to more than the tolerance.
      mendSums(descent);
      gradient.set(yield* gradientAt(problem, x));
      isFresh = true;
      continue;
    }
    isFresh = false;
    if (violation < best / 2) [best, idle] = [violation, 0];
    if (violation <= resolution(extremes.leastRising) || idle >= IDLE_ROUNDS) return "stalled";
    if (descent.iterations >= limits.maxIterations) return "maxIterations";
    if (performance.now() >= limits.deadline) return "timeLimit";
    limits.onProgress?.({ iterations: descent.iterations, violation });

    const drop = yield* solveOn(chooseSet(descent, extremes), descent, limits);
    if (drop === Infinity) return "unbounded";
    const size = x.reduce(
      (total, value, i) => total + Math.abs(value * gradient[i]) + Math.abs(value * problem.q[i]),
      0,
    );
    idle = drop > 1e-13 * size ? 0 : idle + 1;
  }
}

/** The free variables if they are few enough, and then the worst violators, from each side in turn. */
function chooseSet(descent: BoxDescent, { leastRising, mostFalling }: Extremes): Int32Array {
  const { problem, x, gradient } = descent;
  const { lower, upper, groups } = problem;
  const free = freeVariables(descent);
  const capacity = Math.min(free.length, MAX_FREE) + NEWCOMERS;
  if (x.length <= capacity) return range(x.length);
  const chosen = new Set(free.length <= MAX_FREE ? free : []);
  const sides = [
    x.map((value, i) => (value < upper[i] ? mostFalling[groups[i]] - gradient[i] : 0)),
    x.map((value, i) => (value > lower[i] ? gradient[i] - leastRising[groups[i]] : 0)),
  ].map((gains) =>
    range(x.length)
      .filter((i) => gains[i] > 0 && !chosen.has(i))
      .sort((i, j) => gains[j] - gains[i] || groups[i] - groups[j]),
  );
  for (let rank = 0; rank < capacity; rank++) {
    for (const side of sides) if (rank < side.length && chosen.size < capacity) chosen.add(side[rank]);
  }
  return Int32Array.from(chosen).sort();
}

/** Solves for the change d within `set`, which also refines away the last round's rounding. Returns the objective's drop. */
function* solveOn(set: Int32Array, descent: BoxDescent, limits: Omit<Limits, "tol">): Steps<number> {
  const { problem, x, gradient } = descent;
  const size = set.length;
  const P = new DenseMatrix(size, size, yield* squareBlock(problem.P, set));
  const q = gather(gradient, set);
  const lower = q.map((_, k) => problem.lower[set[k]] - x[set[k]]);
  const upper = q.map((_, k) => problem.upper[set[k]] - x[set[k]]);
  const groups = [...new Set(gather(problem.groups, set))];
  const A = new DenseMatrix(
    groups.length,
    size,
    groups.flatMap((group) => Array.from(set, (i) => +(problem.groups[i] === group))),
  );
  // A constant within a group changes nothing, and without it q is as small as the violation.
  for (const group of groups) {
    const own = range(size).filter((k) => problem.groups[set[k]] === group);
    const level = gather(q, own).sort()[own.length >> 1];
    for (const k of own) q[k] -= level;
  }
  const result = solveCheckedQP(
    { P, q, G: zeros(0, size), h: new Float64Array(0), A, b: new Float64Array(groups.length), lower, upper },
    {
      warmStart: new Float64Array(size),
      maxIterations: Math.min(ROUND_STEPS_PER_VARIABLE * size, limits.maxIterations - descent.iterations),
      timeLimit: Math.max(limits.deadline - performance.now(), 0) / 1000,
    },
  );
  descent.iterations += Math.max(result.iterations, 1);
  if (result.status === "unbounded") return Infinity;
  if (result.status !== "optimal" && result.status !== "limit") return 0;

  const changes = new Float64Array(x.length);
  for (const [k, change] of result.x.entries()) {
    const i = set[k];
    const before = x[i];
    x[i] = change <= lower[k] ? problem.lower[i] : change >= upper[k] ? problem.upper[i] : before + change;
    changes[i] = x[i] - before;
  }
  yield* addProduct(problem.P, changes, gradient);
  return -result.objective;
}
