// When C is large, the same few free variables trade places for thousands of pair steps, zigzagging down a narrow
// valley. Newton's step moves them all at once to its floor: it minimises ½dᵀPd + gᵀd over the free variables with Σd = 0.
// A variable that meets its bound on the way stays there, and the others go on.

import { dot, gather, sum } from "@svm/linalg";
import { Cholesky } from "@svm/linalg/internal";
import type { OpenState } from "../backends/backend.js";
import { assign } from "../backends/plain-steps.js";
import { MOVED, SET_SIZE, type State } from "../backends/state.js";

/** As shares of the diagonal. P is often singular, and by its rounding slightly indefinite. */
const RIDGES = [1e-12, 1e-9, 1e-6, 1e-4];

/** About how many nanoseconds a first step takes. */
export function newtonCost(free: number, size: number): number {
  return free ** 3 / 6 + 4 * free * (4 * free + size);
}

function factorise({ matrix, rowAt }: State, free: readonly number[]): Cholesky | undefined {
  const largest = free.reduce((most, i) => Math.max(most, matrix[rowAt[i] + i]), -Infinity);
  const row = new Float64Array(free.length);
  for (const ridge of RIDGES) {
    const factor = new Cholesky();
    const isDefinite = free.every((i, k) => {
      for (let j = 0; j < k; j++) row[j] = matrix[rowAt[i] + free[j]];
      factor.append(row.subarray(0, k), matrix[rowAt[i] + i] + ridge * largest);
      return factor.lastPivot > 0.1 * ridge * largest;
    });
    if (isDefinite) return factor;
  }
  return undefined;
}

function centre(values: Float64Array): Float64Array {
  const mean = sum(values) / values.length;
  for (let k = 0; k < values.length; k++) values[k] -= mean;
  return values;
}

/** d = P⁻¹(λ1 − g), with the λ that makes it add up to 0. */
function newtonDirection(factor: Cholesky, gradient: Float64Array): Float64Array {
  const direction = factor.solve(gradient.slice());
  const ofOnes = factor.solve(new Float64Array(gradient.length).fill(1));
  const lambda = sum(direction) / sum(ofOnes);
  for (let k = 0; k < direction.length; k++) direction[k] = lambda * ofOnes[k] - direction[k];
  return centre(direction);
}

/** `free` are members of one segment, and are used up. Returns the number of steps. Each lowers the true objective. */
export function takeNewtonSteps({ state, loops }: OpenState, free: number[], unit: number, maxSteps: number): number {
  const { header, set, setX: x, lower, upper, slopes, moved, changes, totals } = state;
  const factor = factorise(state, free);
  let steps = 0;
  while (factor && free.length > 1 && steps < maxSteps) {
    const gradient = gather(slopes, free);
    for (let k = 0; k < free.length; k++) gradient[k] *= unit;
    const direction = newtonDirection(factor, centre(gradient));
    moved.set(free);
    changes.set(direction);
    header[MOVED] = free.length;
    loops.combineRows();

    const slope = dot(gradient, direction);
    const curvature = dot(gather(totals, free), direction);
    let length = curvature > 0 ? -slope / curvature : Infinity;
    let blocker = -1;
    for (let at = 0; at < free.length; at++) {
      const k = free[at];
      const room = (direction[at] > 0 ? upper[set[k]] - x[k] : x[k] - lower[set[k]]) / Math.abs(direction[at]);
      if (room < length) [length, blocker] = [room, at];
    }
    if (!(slope < 0 && length < Infinity)) break;
    for (let at = 0; at < free.length; at++) {
      const k = free[at];
      // The blocker lands exactly on its bound.
      const wanted = x[k] + (at === blocker ? Infinity : length) * direction[at];
      assign(state, k, Math.min(Math.max(wanted, lower[set[k]]), upper[set[k]]));
    }
    for (let k = 0; k < header[SET_SIZE]; k++) slopes[k] += (length * totals[k]) / unit;
    steps++;
    if (blocker < 0) break;
    factor.remove(blocker);
    free.splice(blocker, 1);
  }
  return steps;
}
