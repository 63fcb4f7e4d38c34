// Working-set SMO. Each round takes a few hundred of the worst violators, solves that small problem roughly, and then
// updates the gradient once, for the variables that moved. That one product is nearly all the work, and it is the part
// that SIMD and threads can do. Where values of P are dear, the set is every variable, and the rows of P are cached.

import { Random } from "@svm/linalg";
import { pick } from "@svm/linalg/internal";
import type { HoldsGradient } from "../backends/resident.js";
import { MOVED, RECENT, SET_SIZE, SETTLED, STEPS } from "../backends/state.js";
import type { BoxDescent, Limits, SmoStatus } from "../descent.js";
import type { SolverMatrix, Steps } from "../matrix.js";
import { resolution } from "../optimality.js";
import type { SmoEngine } from "./engine.js";
import { takeResidentRounds } from "./resident.js";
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
/** A device counts by the extremes of the round before, so it asks for more. */
const RESIDENT_SHARE = 0.3;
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
  const [{ header }, { P }] = [state, descent.problem];
  const [variables, capacity] = [state.x.length, state.set.length];
  let [isStuck, isUnmovedSinceRestore, isUnbounded] = [false, false, false];
  let lastShrunk = descent.iterations;
  // The worst violators often lie together, so that moving a few satisfies them all, and the rest of the set is wasted.
  // After such a round, and until variables begin to settle, sets are drawn at random from all that violate much.
  let draws: Random | undefined;
  const drawsAtRandom = (): boolean => draws !== undefined && active.count > 0.9 * variables;
  // Kept variables move again in each round, which is dear while the product has many rows.
  const mostKept = (): number => Math.floor((active.count > variables / 3 ? 1 / 4 : 2 / 3) * capacity) - 2;
  const isSolved = (violation: number): boolean =>
    violation <= Math.max(tol, resolution(state.leastRising)) || violation === Infinity;
  const reachedLimit = (): SmoStatus | undefined =>
    descent.iterations >= maxIterations ? "maxIterations" : performance.now() >= deadline ? "timeLimit" : undefined;

  function* takeRound(violation: number, salt: number): Steps<void> {
    // A power of two costs no digits.
    const unit = 2 ** Math.floor(Math.log2(violation));
    loops.select(mostKept(), salt, violation, unit);
    yield* block.load();
    const size = header[SET_SIZE];
    const reduction = size === active.count ? WHOLE_REDUCTION : ROUND_REDUCTION;
    isUnbounded = yield* solveWorkingSet(engine, {
      unit,
      tolerance: Math.max(reduction * violation, tol / 2, resolution(state.leastRising)),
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
    if (size < active.count && header[MOVED] < WASTEFUL * size) draws ??= new Random(0);
  }

  /** Returns whether any variable moved. If none did, float32 may have hidden the violators, and the host takes a round. */
  function* takeRoundsOn(device: HoldsGradient): Steps<boolean> {
    let hasMoved = false;
    yield* takeResidentRounds(device, engine, active.rows, {
      keep: mostKept(),
      settled: RESIDENT_SHARE * active.count,
      drawsAtRandom,
      *takeRound(violation) {
        if (isSolved(violation) || isStuck || isUnbounded || reachedLimit()) return false;
        onProgress?.({ iterations: descent.iterations, violation });
        yield* takeRound(violation, 0);
        hasMoved ||= !isStuck;
        return true;
      },
    });
    isStuck = false;
    return hasMoved;
  }

  while (!isUnbounded) {
    const violation = loops.findExtremes();
    if (isSolved(violation) || isStuck) {
      if (!active.isShrunk) return violation <= tol ? "optimal" : "stalled";
      // Nothing has moved since the variables were last brought back, and nothing would this time.
      if (isUnmovedSinceRestore) return "stalled";
      yield* active.restore();
      [isUnmovedSinceRestore, isStuck] = [true, false];
      continue;
    }
    const limit = reachedLimit();
    if (limit) return limit;
    onProgress?.({ iterations: descent.iterations, violation });

    if (shrinkingPays(engine, active.count, descent.iterations - lastShrunk)) {
      active.shrink();
      lastShrunk = descent.iterations;
    }
    if (P.openGradient && active.count > capacity) {
      if (yield* takeRoundsOn(P as HoldsGradient)) continue;
      loops.findExtremes();
    }
    yield* takeRound(violation, draws && drawsAtRandom() ? 1 + draws.integer(2 ** 30) : 0);
    if (header[SET_SIZE] === active.count) addHeldRows(engine);
    else if (!isStuck) yield* addChanges(P, engine, active.rows);
  }
  return "unbounded";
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
