// The active-set method on a box problem. Pair steps crawl along a narrow valley; this goes to its floor at once.
// Each round hands the free variables and the worst violators to the dense solver, so P is never held whole.

import { DenseMatrix } from "@svm/linalg";
import { gather, range, zeros } from "@svm/linalg/internal";
import { solveCheckedQP } from "../active-set/solve.js";
import { findExtremes, resolution } from "../optimality.js";
import { Selector } from "../smo/select.js";
import { type BoxDescent, freeVariables, type Limits, type SmoStatus } from "./descent.js";

const NEWCOMERS = 256;
/** The most free variables that one round takes. Its cost grows with their cube. */
export const MAX_FREE: number = 1500;
/** This many rounds in a row that lower neither the objective nor the violation mean that only rounding is left. */
const IDLE_ROUNDS = 3;

export function descendExactly(descent: BoxDescent, limits: Limits): SmoStatus {
  const { problem, x, gradient } = descent;
  const all = range(x.length);
  let best = Infinity;
  for (let idle = 0; ; ) {
    const extremes = findExtremes(problem, x, gradient, all);
    const { violation } = extremes;
    if (violation <= limits.tol) return "optimal";
    if (violation < best / 2) [best, idle] = [violation, 0];
    if (violation <= resolution(extremes) || idle >= IDLE_ROUNDS) return "stalled";
    if (descent.iterations >= limits.maxIterations) return "maxIterations";
    if (performance.now() >= limits.deadline) return "timeLimit";
    limits.onProgress?.({ iterations: descent.iterations, violation });

    const free = freeVariables(descent);
    const kept = free.length <= MAX_FREE ? free : free.subarray(0, 0);
    const selector = new Selector(problem, Math.min(free.length, MAX_FREE) + NEWCOMERS);
    const drop = solveOn(selector.around(kept, x, gradient, all, extremes), descent, limits);
    if (drop === Infinity) return "unbounded";
    const size = x.reduce(
      (total, value, i) => total + Math.abs(value * gradient[i]) + Math.abs(value * problem.q[i]),
      0,
    );
    idle = drop > 1e-13 * size ? 0 : idle + 1;
  }
}

/** Solves for the change d within `set`, which also refines away the last round's rounding. Returns the objective's drop. */
function solveOn(set: Int32Array, descent: BoxDescent, limits: Limits): number {
  const { problem, x, gradient } = descent;
  const size = set.length;
  const P = zeros(size, size);
  problem.P.block(set, P.data);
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
      maxIterations: Math.min(50 * size, limits.maxIterations - descent.iterations),
      timeLimit: Math.max(limits.deadline - performance.now(), 0) / 1000,
    },
  );
  descent.iterations += Math.max(result.iterations, 1);
  if (result.status === "unbounded") return Infinity;
  if (result.status !== "optimal" && result.status !== "limit") return 0;

  const changes = result.x.map((change, k) => {
    const i = set[k];
    const before = x[i];
    x[i] = change <= lower[k] ? problem.lower[i] : change >= upper[k] ? problem.upper[i] : before + change;
    return x[i] - before;
  });
  const moved = range(size).filter((k) => changes[k] !== 0);
  if (moved.length > 0)
    problem.P.addProduct(
      range(x.length),
      moved.map((k) => set[k]),
      gather(changes, moved),
      gradient,
    );
  return -result.objective;
}
