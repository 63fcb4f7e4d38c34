// When C is large, the same few free variables trade places for thousands of pair steps, zigzagging down a narrow
// valley. Newton's step moves them all at once to its floor: it minimises ½dᵀPd + gᵀd over the free variables with Σd = 0.
// A variable that meets its bound on the way stays there, and the others go on.

import { dot, type FloatArray, gather, sum } from "@svm/linalg";
import { Cholesky } from "@svm/linalg/internal";

/** The working set, as Newton's step sees it. */
export interface Valley {
  /** A row of P on the set. */
  rowOf(k: number): FloatArray;
  /** Less any constant. */
  gradientOf(free: readonly number[]): Float64Array;
  /** How far variable k can go in a direction of this sign. */
  room(k: number, sign: number): number;
  /** P times the direction, for every variable of the set. */
  product(free: readonly number[], direction: Float64Array): Float64Array;
  /** Takes a step along the direction that `product` last had. `blocker` lands exactly on its bound. */
  move(free: readonly number[], direction: Float64Array, length: number, blocker: number): void;
}

/** As shares of the diagonal. P is often singular, and by its rounding slightly indefinite. */
const RIDGES = [1e-12, 1e-9, 1e-6, 1e-4];

/** About how many multiplications a first step takes. */
export function newtonCost(free: number, size: number): number {
  return free ** 3 / 6 + 4 * free * (4 * free + size);
}

function factorise({ rowOf }: Valley, free: readonly number[]): Cholesky | undefined {
  const largest = Math.max(...free.map((i) => rowOf(i)[i]));
  for (const ridge of RIDGES) {
    const factor = new Cholesky();
    const isDefinite = free.every((i, k) => {
      factor.append(gather(rowOf(i), free.slice(0, k)), rowOf(i)[i] + ridge * largest);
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

/** `free` are variables of one group, and are used up. Returns the number of steps. Each lowers the true objective. */
export function descendValley(valley: Valley, free: number[], maxSteps: number): number {
  const factor = factorise(valley, free);
  let steps = 0;
  while (factor && free.length > 1 && steps < maxSteps) {
    const slopes = centre(valley.gradientOf(free));
    // d = P⁻¹(λ1 − g), with the λ that makes it add up to 0.
    const direction = factor.solve(slopes.slice());
    const ofOnes = factor.solve(new Float64Array(free.length).fill(1));
    const lambda = sum(direction) / sum(ofOnes);
    for (let k = 0; k < free.length; k++) direction[k] = lambda * ofOnes[k] - direction[k];
    centre(direction);

    const slope = dot(slopes, direction);
    const curvature = dot(gather(valley.product(free, direction), free), direction);
    let length = curvature > 0 ? -slope / curvature : Infinity;
    let blocker = -1;
    for (let k = 0; k < free.length; k++) {
      const room = valley.room(free[k], direction[k]) / Math.abs(direction[k]);
      if (room < length) [length, blocker] = [room, k];
    }
    if (!(slope < 0 && length < Infinity)) break;
    valley.move(free, direction, length, blocker);
    steps++;
    if (blocker < 0) break;
    factor.remove(blocker);
    free.splice(blocker, 1);
  }
  return steps;
}
