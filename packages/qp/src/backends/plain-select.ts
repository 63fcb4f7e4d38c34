// The choice of a working set. A variable's gain is how far its gradient is past its group's other extreme.

import { assign } from "./plain-steps.js";
import {
  GRADES,
  IDLE,
  RANKINGS,
  RECENT,
  SEGMENTS,
  SET_SIZE,
  SETTLED,
  STEPS,
  type State,
  TURN,
  WORST_FALLING,
  WORST_RISING,
} from "./state.js";

/** From this grade on, which is 55% of the worst, a variable violates much. */
const MUCH = 563;
const MIXER = 0x9e3779b1 | 0;

/** Whether variable i can join no violating pair, given its group's extremes. */
function isSettled({ x, gradient, lower, upper }: State, i: number, least: number, most: number): boolean {
  return !(x[i] < upper[i] && gradient[i] <= most) && !(x[i] > lower[i] && gradient[i] >= least);
}

export function findExtremes(state: State): number {
  const { header, x, gradient, lower, upper, active, activeStarts, leastRising, mostFalling } = state;
  let violation = 0;
  header[SETTLED] = 0;
  for (let group = 0; group < leastRising.length; group++) {
    let [least, most, rising, falling] = [Infinity, -Infinity, 0, 0];
    for (let k = activeStarts[group]; k < activeStarts[group + 1]; k++) {
      const i = active[k];
      if (gradient[i] < least && x[i] < upper[i]) [least, rising] = [gradient[i], i];
      if (gradient[i] > most && x[i] > lower[i]) [most, falling] = [gradient[i], i];
    }
    for (let k = activeStarts[group]; k < activeStarts[group + 1]; k++)
      header[SETTLED] += +isSettled(state, active[k], least, most);
    leastRising[group] = least;
    mostFalling[group] = most;
    if (most - least > violation)
      [violation, header[WORST_RISING], header[WORST_FALLING]] = [most - least, rising, falling];
  }
  return violation;
}

export function shrink(state: State): void {
  const { active, activeStarts, leastRising, mostFalling, scratch } = state;
  for (let group = 0, k = 0, staying = 0, settled = 0; group < leastRising.length; group++) {
    for (const end = activeStarts[group + 1]; k < end; k++) {
      if (isSettled(state, active[k], leastRising[group], mostFalling[group])) scratch[settled++] = active[k];
      else active[staying++] = active[k];
    }
    activeStarts[group + 1] = staying;
  }
}

/** Puts each violator that is not yet chosen in a bin by its group, side and gain, and counts the bins. */
function grade(state: State, salt: number, violation: number): void {
  const { x, gradient, lower, upper, active, activeStarts, leastRising, mostFalling, marks, scratch, histogram } =
    state;
  histogram.fill(0);
  for (let group = 0; group < leastRising.length; group++) {
    for (let k = activeStarts[group]; k < activeStarts[group + 1]; k++) {
      const i = active[k];
      const riseGain = x[i] < upper[i] ? mostFalling[group] - gradient[i] : 0;
      const fallGain = x[i] > lower[i] ? gradient[i] - leastRising[group] : 0;
      const gain = Math.max(riseGain, fallGain);
      scratch[k] = -1;
      if (!(gain > 0) || marks[i]) continue;
      let rank = Math.floor(Math.min(gain * ((GRADES - 1) / violation), GRADES - 1));
      if (salt !== 0 && rank >= MUCH) rank = MUCH + ((Math.imul(i ^ salt, MIXER) >>> 12) % (GRADES - MUCH));
      scratch[k] = (2 * (group % 2) + (riseGain > fallGain ? 0 : 1)) * GRADES + rank;
      histogram[scratch[k]]++;
    }
  }
}

/** How many to take from each bin. The rankings share the room equally, then pass on what they cannot use. */
function setQuotas({ histogram, leastRising }: State, room: number): Int32Array {
  const quotas = histogram.subarray(RANKINGS * GRADES);
  const rankings = Math.min(2 * leastRising.length, RANKINGS);
  for (let turn = 0; turn < 2 * rankings; turn++) {
    let share = turn < rankings ? Math.floor(room / (rankings - turn)) : room;
    for (let lowest = (turn % rankings) * GRADES, bin = lowest + GRADES - 1; bin >= lowest && share > 0; bin--) {
      const taken = Math.min(histogram[bin] - quotas[bin], share);
      quotas[bin] += taken;
      share -= taken;
      room -= taken;
    }
  }
  return quotas;
}

function markChosen(state: State, keep: number, salt: number, violation: number): void {
  const { header, x, lower, upper, active, activeStarts, marks, scratch, recent, set } = state;
  const capacity = set.length;
  let kept = 0;
  for (let k = 0; k < header[RECENT] && kept < Math.min(keep, capacity - 2); k++) {
    const i = recent[k];
    if (!(x[i] > lower[i] && x[i] < upper[i])) continue;
    marks[i] = 1;
    recent[capacity + kept++] = i;
  }
  let fresh = 0;
  const choose = (i: number): void => {
    marks[i] = 1;
    recent[fresh++] = i;
  };
  for (const i of [header[WORST_RISING], header[WORST_FALLING]]) if (!marks[i]) choose(i);
  grade(state, salt, violation);
  const quotas = setQuotas(state, capacity - kept - fresh);
  for (let k = 0, end = activeStarts[activeStarts.length - 1]; k < end; k++)
    if (scratch[k] >= 0 && quotas[scratch[k]]-- > 0) choose(active[k]);
  recent.copyWithin(fresh, capacity, capacity + kept);
  header[RECENT] = fresh + kept;
}

export function select(state: State, keep: number, salt: number, violation: number, unit: number): void {
  const { header, x, gradient, active, activeStarts, leastRising, mostFalling, marks, set, segmentStarts, slopes } =
    state;
  const takesAll = activeStarts[leastRising.length] <= set.length;
  if (!takesAll) markChosen(state, keep, salt, violation);
  let [size, segments] = [0, 0];
  segmentStarts[0] = 0;
  for (let group = 0; group < leastRising.length; group++) {
    // A group with no room on one side has no middle, and takes no step.
    const middle = leastRising[group] / 2 + mostFalling[group] / 2;
    for (let k = activeStarts[group]; k < activeStarts[group + 1]; k++) {
      const i = active[k];
      if (!takesAll && !marks[i]) continue;
      marks[i] = 0;
      set[size] = i;
      slopes[size] = Number.isFinite(middle) ? (gradient[i] - middle) / unit : 0;
      assign(state, size++, x[i]);
    }
    if (size > segmentStarts[segments]) segmentStarts[++segments] = size;
  }
  header[SET_SIZE] = size;
  header[SEGMENTS] = segments;
  header[STEPS] = header[TURN] = header[IDLE] = 0;
}
