// Sequential minimal optimisation on one working set. Each step raises xᵢ and lowers xⱼ by the same t, which keeps their
// group's sum. Along that line the objective changes by −t(gⱼ − gᵢ) + ½t²(Pᵢᵢ + Pⱼⱼ − 2Pᵢⱼ). i has the least gradient that
// can rise, and j is the partner with the greatest drop: the second-order rule of Fan, Chen and Lin (2005).
//
// The steps follow a copy of the gradient in P's own precision, the slopes. Only differences within a group matter, so
// slopes are measured from the group's middle and in units of the violation, where float32 has digits to spare. The
// copy lasts for one round: the gradient itself is updated from the net change, in float64.

import { SOLVED, STEP_LIMIT, UNBOUNDED } from "./backend.js";
import { IDLE, SEGMENTS, SET_SIZE, STEPS, type State, TURN } from "./state.js";

/** A few units of rounding. */
export const FUZZ: number = 4 * Number.EPSILON;
const STEPPED = -4;

/** Gives member k a new value. */
export function assign({ set, setX, riseBars, fallBars, lower, upper }: State, k: number, value: number): void {
  setX[k] = value;
  riseBars[k] = value < upper[set[k]] ? 0 : Infinity;
  fallBars[k] = value > lower[set[k]] ? 0 : Infinity;
}

/** The first place with the greatest score above `bar`, or −1. */
function firstBest(scoreOf: (k: number) => number, bar: number, start: number, end: number): number {
  let found = -1;
  for (let k = start; k < end; k++) {
    const score = scoreOf(k);
    if (!(score > bar)) continue;
    found = k;
    bar = score;
  }
  return found;
}

function step(state: State, start: number, end: number, tolerance: number, unit: number, floor: number): number {
  const { header, set, setX: x, lower, upper, slopes, riseBars, fallBars, diagonal, matrix, rowAt } = state;
  const round = slopes instanceof Float32Array ? Math.fround : Number;
  const i = firstBest((k) => -slopes[k] - riseBars[k], -Infinity, start, end);
  if (i < 0) return SOLVED;
  const rowI = rowAt[i];
  if (rowI < 0) return i;
  const gainOf = (k: number): number => {
    const rise = round(slopes[k] - fallBars[k] - slopes[i]);
    const curvature = round(round(diagonal[i] + diagonal[k]) - 2 * matrix[rowI + k]);
    return round(round(rise * Math.abs(rise)) / Math.max(curvature, round(floor)));
  };
  const j = firstBest(gainOf, 0, start, end);
  if (j < 0) return SOLVED;
  const rise = slopes[j] - slopes[i];
  if (rise <= tolerance) {
    const steepest = firstBest((k) => slopes[k] - fallBars[k], -Infinity, start, end);
    if (slopes[steepest] - slopes[i] <= tolerance) return SOLVED;
  }
  const rowJ = rowAt[j];
  if (rowJ < 0) return j;

  const curvature = matrix[rowI + i] + matrix[rowJ + j] - 2 * matrix[rowI + j];
  const [top, bottom] = [upper[set[i]], lower[set[j]]];
  const room = Math.min(top - x[i], x[j] - bottom);
  const length = curvature > 0 ? Math.min((rise * unit) / curvature, room) : room;
  if (length === Infinity) return UNBOUNDED;
  // A variable within rounding of its bound goes onto it, or it would pass for free.
  const fuzz = FUZZ * Math.max(Math.abs(x[i]), Math.abs(x[j]), length);
  if (length <= fuzz && length < room) return SOLVED;
  assign(state, i, top - x[i] - length <= fuzz ? top : x[i] + length);
  assign(state, j, x[j] - bottom - length <= fuzz ? bottom : x[j] - length);
  const factor = round(length / unit);
  for (let k = 0; k < header[SET_SIZE]; k++) slopes[k] += round(factor * round(matrix[rowI + k] - matrix[rowJ + k]));
  return STEPPED;
}

/** The segments take turns until none of them can step. */
export function takeSteps(state: State, tolerance: number, maxSteps: number, unit: number, floor: number): number {
  const { header, segmentStarts } = state;
  for (; header[IDLE] < header[SEGMENTS]; header[TURN] = (header[TURN] + 1) % header[SEGMENTS]) {
    if (header[STEPS] >= maxSteps) return STEP_LIMIT;
    const outcome = step(state, segmentStarts[header[TURN]], segmentStarts[header[TURN] + 1], tolerance, unit, floor);
    if (outcome === SOLVED) header[IDLE]++;
    else if (outcome !== STEPPED) return outcome;
    else [header[IDLE], header[STEPS]] = [0, header[STEPS] + 1];
  }
  return SOLVED;
}
