// Working-set SMO. Each round takes a few hundred of the worst violators, solves that small problem roughly, and then
// updates the gradient once, for the variables that moved. That one product is nearly all the work, and it is the part
// that SIMD and threads can do. Where values of P are dear, the set is every variable, and the rows of P are cached.

import { Random } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import { MOVED, RECENT, SET_SIZE, SETTLED, STEPS } from "../backends/state.js";
import type { BoxDescent, Limits, SmoStatus } from "../descent.js";
import type { SolverMatrix, Steps } from "../matrix.js";
import { resolution } from "../optimality.js";
import type { SmoEngine } from "./engine.js";
import { solveWorkingSet } from "./round.js";
import { ActiveVariables } from "./shrink.js";

/** A working set is solved to this share of the violation that it began with. More would be undone by the next set. */
const ROUND_REDUCTION = 0.2;
/** A set of all the active variables has no such rival, and ends its round only to shrink. */
const WHOLE_REDUCTION = 0.05;
const ROUND_STEPS_PER_VARIABLE = 10;
/** A step costs as much as its set is large, so a large set ends its round sooner, and has the chance to shrink. */
const ROUND_WORK = 2 ** 23;
/** Shrinking a set this small saves less than it costs. */
const SMALL_SET = 128;
/** Each shrinking costs a product when it is undone, so it must set aside at least this share of the active variables. */
const WORTHWHILE_SHARE = 0.2;
/** Where the active variables are one working set, shrinking also costs that set its rows of P. */
const ONE_SET_SHARE = 0.6;
/** A round in which less than this share of the set moved was mostly wasted. */
const WASTEFUL = 0.4;

export function* descendByPairs(
  descent: BoxDescent,
  engine: SmoEngine,
  limits: Limits,
  takesNewtonSteps: boolean,
): Steps<SmoStatus> {
  const { state } = engine;
  const { problem, x, gradient } = descent;
  state.x.set(x);
  state.gradient.set(gradient);
  state.lower.set(problem.lower);
  state.upper.set(problem.upper);
  state.header[RECENT] = 0;
  const active = new ActiveVariables(problem, engine);
  const status = yield* takeRounds(descent, engine, active, limits, takesNewtonSteps);
  yield* active.restore();
  x.set(state.x);
  gradient.set(state.gradient);
  return status;
}

function* takeRounds(
  descent: BoxDescent,
  engine: SmoEngine,
  active: ActiveVariables,
  { tol, maxIterations, deadline, onProgress }: Limits,
  takesNewtonSteps: boolean,
): Steps<SmoStatus> {
  const { state, loops, block } = engine;
  const { header } = state;
  const [variables, capacity] = [state.x.length, state.set.length];
  let [isStuck, isUnmovedSinceRestore] = [false, false];
  let lastShrunk = descent.iterations;
  // The worst violators often lie together, so that moving a few satisfies them all, and the rest of the set is wasted.
  // After such a round, and until variables begin to settle, sets are drawn at random from all that violate much.
  let draws: Random | undefined;
  for (;;) {
    const violation = loops.findExtremes();
    const finest = resolution(state.leastRising);
    if (violation <= Math.max(tol, finest) || isStuck || violation === Infinity) {
      if (!active.isShrunk) return violation <= tol ? "optimal" : "stalled";
      // Nothing has moved since the variables were last brought back, and nothing would this time.
      if (isUnmovedSinceRestore) return "stalled";
      yield* active.restore();
      [isUnmovedSinceRestore, isStuck] = [true, false];
      continue;
    }
    if (descent.iterations >= maxIterations) return "maxIterations";
    if (performance.now() >= deadline) return "timeLimit";
    onProgress?.({ iterations: descent.iterations, violation });

    if (shrinkingPays(engine, active.count, descent.iterations - lastShrunk)) {
      active.shrink();
      lastShrunk = descent.iterations;
    }
    // Kept variables move again in each round, which is dear while the product has many rows.
    const keep = Math.floor((active.count > variables / 3 ? 1 / 4 : 2 / 3) * capacity) - 2;
    const salt = draws && active.count > 0.9 * variables ? 1 + draws.integer(2 ** 30) : 0;
    // A power of two costs no digits.
    const unit = 2 ** Math.floor(Math.log2(violation));
    loops.select(keep, salt, violation, unit);
    yield* block.load();
    const size = header[SET_SIZE];
    const isWhole = size === active.count;
    const isUnbounded = yield* solveWorkingSet(engine, {
      unit,
      tolerance: Math.max((isWhole ? WHOLE_REDUCTION : ROUND_REDUCTION) * violation, tol / 2, finest),
      maxSteps: Math.min(
        ROUND_STEPS_PER_VARIABLE * capacity,
        Math.ceil(ROUND_WORK / size),
        maxIterations - descent.iterations,
      ),
      deadline,
      takesNewtonSteps,
    });
    descent.iterations += header[STEPS];
    loops.finish();
    isStuck = header[MOVED] === 0;
    isUnmovedSinceRestore &&= isStuck;
    if (!isWhole && header[MOVED] < WASTEFUL * size) draws ??= new Random(0);
    if (isWhole) addHeldRows(engine);
    else if (!isStuck) yield* addChanges(descent.problem.P, engine, active.rows);
    if (isUnbounded) return "unbounded";
  }
}

function shrinkingPays({ state, plan, block, stepCost }: SmoEngine, activeCount: number, stepsSince: number): boolean {
  const capacity = state.set.length;
  if (activeCount <= Math.min(capacity, SMALL_SET)) return false;
  if (state.header[SETTLED] < (activeCount <= capacity ? ONE_SET_SHARE : WORTHWHILE_SHARE) * activeCount) return false;
  // Cached rows are given up only once the steps have cost as much as computing those rows again.
  return plan.strategy === "fused" || stepsSince * stepCost >= block.heldRows * plan.valueCost;
}

/** Updates the gradient where the set is all the active variables, from the rows that the steps used. */
function addHeldRows({ state: { header, gradient, set, totals }, loops }: SmoEngine): void {
  loops.combineRows();
  for (let k = 0, size = header[SET_SIZE]; k < size; k++) gradient[set[k]] += totals[k];
}

/** Updates the gradient of the active variables by one product. */
function* addChanges(P: SolverMatrix, { state, loops, block }: SmoEngine, activeRows: Int32Array): Steps<void> {
  const count = state.header[MOVED];
  yield P.product(
    activeRows,
    pick(block.rows, state.moved.subarray(0, count)),
    state.changes.subarray(0, count),
    state.totals,
  );
  loops.addTotals();
}
