// The choice of a working set, as in src/backends/plain-select.ts. Conditions are joined by `&` and `|`, since a
// branch on a variable's bound cannot be predicted.

import { address, get, put, State } from "./state";
import { assign } from "./steps";

const GRADES = 1024;
const RANKINGS = 4;
const MUCH = 563;

function isUnsettled(g: f64, x: f64, lower: f64, upper: f64, least: f64, most: f64): i32 {
  return (i32(x < upper) & i32(g <= most)) | (i32(x > lower) & i32(g >= least));
}

export function shrink(s: State): void {
  for (let group = 0, k = 0, staying = 0; group < s.groups; group++) {
    for (const end = get<i32>(s.activeStarts, group + 1); k < end; k++) {
      const i = get<i32>(s.active, k);
      put<i32>(s.scratch, k - staying, i);
      put<i32>(s.active, staying, i);
      const least = get<f64>(s.leastRising, group);
      const most = get<f64>(s.mostFalling, group);
      staying += isUnsettled(
        get<f64>(s.gradient, i),
        get<f64>(s.x, i),
        get<f64>(s.lower, i),
        get<f64>(s.upper, i),
        least,
        most,
      );
    }
    put<i32>(s.activeStarts, group + 1, staying);
  }
}

export function findExtremes(s: State): f64 {
  const xs = s.x;
  const gradient = s.gradient;
  const lower = s.lower;
  const upper = s.upper;
  const active = s.active;
  let violation: f64 = 0;
  let unsettled = 0;
  for (let group = 0; group < s.groups; group++) {
    const start = get<i32>(s.activeStarts, group);
    const end = get<i32>(s.activeStarts, group + 1);
    let least: f64 = Infinity;
    let most: f64 = -Infinity;
    let rising = 0;
    let falling = 0;
    for (let k = start; k < end; k++) {
      const i = get<i32>(active, k);
      const g = get<f64>(gradient, i);
      const x = get<f64>(xs, i);
      if (i32(g < least) & i32(x < get<f64>(upper, i))) {
        least = g;
        rising = i;
      }
      if (i32(g > most) & i32(x > get<f64>(lower, i))) {
        most = g;
        falling = i;
      }
    }
    for (let k = start; k < end; k++) {
      const i = get<i32>(active, k);
      unsettled += inline.always(
        isUnsettled(get<f64>(gradient, i), get<f64>(xs, i), get<f64>(lower, i), get<f64>(upper, i), least, most),
      );
    }
    put<f64>(s.leastRising, group, least);
    put<f64>(s.mostFalling, group, most);
    if (!(most - least > violation)) continue;
    violation = most - least;
    s.worstRising = rising;
    s.worstFalling = falling;
  }
  s.settled = get<i32>(s.activeStarts, s.groups) - unsettled;
  return violation;
}

/** `value` where the condition holds, else 0. */
function masked(value: f64, condition: bool): f64 {
  return reinterpret<f64>(reinterpret<i64>(value) & -i64(condition));
}

function grade(s: State, salt: i32, violation: f64): void {
  const histogram = s.histogram;
  const scale = <f64>(GRADES - 1) / violation;
  memory.fill(histogram, 0, 8 * RANKINGS * GRADES);
  for (let group = 0; group < s.groups; group++) {
    const least = get<f64>(s.leastRising, group);
    const most = get<f64>(s.mostFalling, group);
    for (let k = get<i32>(s.activeStarts, group), end = get<i32>(s.activeStarts, group + 1); k < end; k++) {
      const i = get<i32>(s.active, k);
      const g = get<f64>(s.gradient, i);
      const x = get<f64>(s.x, i);
      const riseGain = masked(most - g, x < get<f64>(s.upper, i));
      const fallGain = masked(g - least, x > get<f64>(s.lower, i));
      const rises = riseGain > fallGain;
      const gain = masked(riseGain, rises) + masked(fallGain, !rises);
      put<i32>(s.scratch, k, -1);
      if (!(gain > 0) || get<i32>(s.marks, i)) continue;
      let rank = min(<i32>(gain * scale), GRADES - 1);
      if (salt !== 0 && rank >= MUCH)
        rank = MUCH + <i32>(((<u32>(i ^ salt) * 0x9e3779b1) >>> 12) % <u32>(GRADES - MUCH));
      const bin = (2 * (group & 1) + i32(!rises)) * GRADES + rank;
      put<i32>(s.scratch, k, bin);
      put<i32>(histogram, bin, get<i32>(histogram, bin) + 1);
    }
  }
}

function setQuotas(s: State, quotas: usize, room: i32): void {
  const rankings = min(2 * s.groups, RANKINGS);
  for (let turn = 0; turn < 2 * rankings; turn++) {
    let share = turn < rankings ? room / (rankings - turn) : room;
    for (let lowest = (turn % rankings) * GRADES, bin = lowest + GRADES - 1; bin >= lowest && share > 0; bin--) {
      const taken = min(get<i32>(s.histogram, bin) - get<i32>(quotas, bin), share);
      put<i32>(quotas, bin, get<i32>(quotas, bin) + taken);
      share -= taken;
      room -= taken;
    }
  }
}

/** Marks variable i as entry `at` of the recent list. */
function mark(s: State, i: i32, at: i32): void {
  put<i32>(s.marks, i, 1);
  put<i32>(s.recent, at, i);
}

function markChosen(s: State, keep: i32, salt: i32, violation: f64): void {
  let kept = 0;
  for (let k = 0; k < s.recentCount && kept < min(keep, s.capacity - 2); k++) {
    const i = get<i32>(s.recent, k);
    const x = get<f64>(s.x, i);
    if (x > get<f64>(s.lower, i) && x < get<f64>(s.upper, i)) mark(s, i, s.capacity + kept++);
  }
  let fresh = 0;
  if (!get<i32>(s.marks, s.worstRising)) mark(s, s.worstRising, fresh++);
  if (!get<i32>(s.marks, s.worstFalling)) mark(s, s.worstFalling, fresh++);
  grade(s, salt, violation);
  const quotas = address<i32>(s.histogram, RANKINGS * GRADES);
  setQuotas(s, quotas, s.capacity - kept - fresh);
  for (let k = 0, end = get<i32>(s.activeStarts, s.groups); k < end; k++) {
    const bin = get<i32>(s.scratch, k);
    const quota = get<i32>(quotas, bin);
    if (!(i32(bin >= 0) & i32(quota > 0))) continue;
    put<i32>(quotas, bin, quota - 1);
    mark(s, get<i32>(s.active, k), fresh++);
  }
  memory.copy(address<i32>(s.recent, fresh), address<i32>(s.recent, s.capacity), 4 * kept);
  s.recentCount = fresh + kept;
}

function loadSet<T>(s: State, takesAll: bool, unit: f64): void {
  let size = 0;
  let segments = 0;
  put<i32>(s.segmentStarts, 0, 0);
  for (let group = 0; group < s.groups; group++) {
    const middle = get<f64>(s.leastRising, group) / 2 + get<f64>(s.mostFalling, group) / 2;
    for (let k = get<i32>(s.activeStarts, group), end = get<i32>(s.activeStarts, group + 1); k < end; k++) {
      const i = get<i32>(s.active, k);
      if (!takesAll && !get<i32>(s.marks, i)) continue;
      put<i32>(s.marks, i, 0);
      put<i32>(s.set, size, i);
      put<T>(s.slopes, size, <T>(abs(middle) < Infinity ? (get<f64>(s.gradient, i) - middle) / unit : 0.0));
      assign<T>(s, size++, get<f64>(s.x, i));
    }
    if (size > get<i32>(s.segmentStarts, segments)) put<i32>(s.segmentStarts, ++segments, size);
  }
  s.setSize = size;
  s.segments = segments;
  s.steps = s.turn = s.idle = 0;
}

export function selectSet(s: State, keep: i32, salt: i32, violation: f64, unit: f64): void {
  const takesAll = get<i32>(s.activeStarts, s.groups) <= s.capacity;
  if (!takesAll) markChosen(s, keep, salt, violation);
  if (s.isDouble) loadSet<f64>(s, takesAll, unit);
  else loadSet<f32>(s, takesAll, unit);
}
