// Pair steps on the working set, as in src/backends/plain-steps.ts, and what a round does with their result.

import { addDifference, bestPartner, steepest } from "./searches";
import { address, get, put, State } from "./state";

const SOLVED = -1;
const STEP_LIMIT = -2;
const UNBOUNDED = -3;
const STEPPED = -4;
export const FUZZ: f64 = 4 * f64.EPSILON;

export function assign<T>(s: State, k: i32, value: f64): void {
  const i = get<i32>(s.set, k);
  put<f64>(s.setX, k, value);
  put<T>(s.riseBars, k, <T>(value < get<f64>(s.upper, i) ? 0.0 : Infinity));
  put<T>(s.fallBars, k, <T>(value > get<f64>(s.lower, i) ? 0.0 : Infinity));
}

function step<T>(s: State, start: i32, end: i32, tolerance: f64, unit: f64, floor: f64): i32 {
  const slopes = s.slopes;
  const i = steepest<T>(slopes, s.riseBars, -1, start, end);
  if (i < 0) return SOLVED;
  if (get<i32>(s.rowAt, i) < 0) return i;
  const rowI = address<T>(s.matrix, get<i32>(s.rowAt, i));
  const j = bestPartner<T>(slopes, s.fallBars, s.diagonal, rowI, i, floor, start, end);
  if (j < 0) return SOLVED;
  const base = <f64>get<T>(slopes, i);
  const rise = <f64>get<T>(slopes, j) - base;
  if (rise <= tolerance && <f64>get<T>(slopes, steepest<T>(slopes, s.fallBars, 1, start, end)) - base <= tolerance)
    return SOLVED;
  if (get<i32>(s.rowAt, j) < 0) return j;
  const rowJ = address<T>(s.matrix, get<i32>(s.rowAt, j));

  const curvature = <f64>get<T>(rowI, i) + <f64>get<T>(rowJ, j) - 2 * <f64>get<T>(rowI, j);
  const xI = get<f64>(s.setX, i);
  const xJ = get<f64>(s.setX, j);
  const top = get<f64>(s.upper, get<i32>(s.set, i));
  const bottom = get<f64>(s.lower, get<i32>(s.set, j));
  const room = min(top - xI, xJ - bottom);
  const length = curvature > 0 ? min((rise * unit) / curvature, room) : room;
  if (length === Infinity) return UNBOUNDED;
  const fuzz = FUZZ * max(max(abs(xI), abs(xJ)), length);
  if (length <= fuzz && length < room) return SOLVED;
  assign<T>(s, i, top - xI - length <= fuzz ? top : xI + length);
  assign<T>(s, j, xJ - bottom - length <= fuzz ? bottom : xJ - length);
  addDifference<T>(slopes, rowI, rowJ, length / unit, s.setSize);
  return STEPPED;
}

export function takeSteps(s: State, tolerance: f64, maxSteps: i32, unit: f64, floor: f64): i32 {
  for (; s.idle < s.segments; s.turn = s.turn + 1 < s.segments ? s.turn + 1 : 0) {
    if (s.steps >= maxSteps) return STEP_LIMIT;
    const start = get<i32>(s.segmentStarts, s.turn);
    const end = get<i32>(s.segmentStarts, s.turn + 1);
    const outcome = s.isDouble
      ? step<f64>(s, start, end, tolerance, unit, floor)
      : step<f32>(s, start, end, tolerance, unit, floor);
    if (outcome !== SOLVED && outcome !== STEPPED) return outcome;
    s.idle = outcome === SOLVED ? s.idle + 1 : 0;
    s.steps += <i32>(outcome === STEPPED);
  }
  return SOLVED;
}

export function finish(s: State): void {
  let count = 0;
  for (let k = 0; k < s.setSize; k++) {
    const at = address<f64>(s.x, get<i32>(s.set, k));
    const value = get<f64>(s.setX, k);
    if (value === load<f64>(at)) continue;
    put<i32>(s.moved, count, k);
    put<f64>(s.changes, count++, value - load<f64>(at));
    store<f64>(at, value);
  }
  s.movedCount = count;
}

export function combineRows(s: State): void {
  const totals = s.totals;
  // Arrays are padded to whole vectors.
  const end = address<f64>(totals, s.setSize);
  const isDouble = s.isDouble;
  for (let at = totals; at < end; at += 16) v128.store(at, i32x4.splat(0));
  for (let j = 0; j < s.movedCount; j++) {
    const factor = f64x2.splat(get<f64>(s.changes, j));
    let from = s.matrix + <usize>get<i32>(s.rowAt, get<i32>(s.moved, j)) * (isDouble ? 8 : 4);
    if (isDouble) {
      for (let at = totals; at < end; at += 16, from += 16)
        v128.store(at, f64x2.add(v128.load(at), f64x2.mul(factor, v128.load(from))));
    } else {
      for (let at = totals; at < end; at += 16, from += 8) {
        v128.store(at, f64x2.add(v128.load(at), f64x2.mul(factor, f64x2.promote_low_f32x4(v128.load64_zero(from)))));
      }
    }
  }
}

export function addTotals(s: State): void {
  const gradient = s.gradient;
  const active = s.active;
  const totals = s.totals;
  const places = s.places;
  for (let k = 0, end = get<i32>(s.activeStarts, s.groups); k < end; k++) {
    const at = address<f64>(gradient, get<i32>(active, k));
    store<f64>(at, load<f64>(at) + get<f64>(totals, get<i32>(places, k)));
  }
}
