// One round of SMO: pair steps on the loaded working set, with Newton's step where they zigzag.

import { STEP_LIMIT, UNBOUNDED } from "../backends/backend.js";
import { SEGMENTS, SET_SIZE, STEPS, type State } from "../backends/state.js";
import type { Steps } from "../matrix.js";
import type { SmoEngine } from "./engine.js";
import { newtonCost, takeNewtonSteps } from "./newton.js";

export interface RoundLimits {
  /** The gradient that a slope of 1 stands for. */
  readonly unit: number;
  readonly tolerance: number;
  readonly maxSteps: number;
  readonly deadline: number;
  readonly takesNewtonSteps: boolean;
}

/** The fewest pair steps between two counts of the free variables. */
const LOOK_EVERY = 64;
/** The part of a step's time that does not grow with the set, in nanoseconds. */
const STEP_OVERHEAD = 80;

/** For each segment, the members that are strictly within their bounds and have their row. */
function freeMembers({ header, segmentStarts, riseBars, fallBars, rowAt }: State): number[][] {
  const lists: number[][] = [];
  for (let segment = 0; segment < header[SEGMENTS]; segment++) {
    const free: number[] = [];
    for (let k = segmentStarts[segment], end = segmentStarts[segment + 1]; k < end; k++) {
      if (riseBars[k] + fallBars[k] === 0 && rowAt[k] >= 0) free.push(k);
    }
    lists.push(free);
  }
  return lists;
}

/** Returns whether some pair could lower the objective without end. The state counts the steps. */
export function* solveWorkingSet(engine: SmoEngine, limits: RoundLimits): Steps<boolean> {
  const { state, loops, block, stepCost } = engine;
  const { unit, tolerance, maxSteps } = limits;
  const { header } = state;
  const size = header[SET_SIZE];
  let lastNewton = 0;
  for (let nextLook = limits.takesNewtonSteps ? Math.max(LOOK_EVERY, size) : maxSteps; ; ) {
    const outcome = loops.takeSteps(tolerance / unit, Math.min(nextLook, maxSteps), unit, block.floor);
    if (outcome >= 0) {
      const isLate = header[STEPS] > 0 && performance.now() >= limits.deadline;
      if (isLate || !(yield* block.fetch(outcome))) return false;
      continue;
    }
    if (outcome !== STEP_LIMIT || header[STEPS] >= maxSteps) return outcome === UNBOUNDED;
    // Newton's step is taken once the pair steps have cost as much, so it can at worst double the work.
    const free = freeMembers(state);
    const cost = free.reduce((total, { length }) => total + newtonCost(length, size), 0);
    const stepsAsDear = cost / (stepCost * size + STEP_OVERHEAD);
    if (header[STEPS] - lastNewton >= stepsAsDear) {
      for (const members of free) header[STEPS] += takeNewtonSteps(engine, members, unit, maxSteps - header[STEPS]);
      lastNewton = header[STEPS];
    }
    const waited = header[STEPS] - lastNewton;
    nextLook = header[STEPS] + Math.ceil(Math.max(LOOK_EVERY, Math.min(stepsAsDear - waited, waited + size)));
  }
}
