import { largestMagnitude } from "@svm/linalg";
import type { Point } from "./point.js";
import type { ScaledProblem } from "./scale.js";
import { WorkingSet } from "./working-set.js";

// A seed takes only what keeps the factors well conditioned. The iteration brings in the rest if it is needed.
const LEAST_PIVOT = 1e-7;
const LEAST_CURVATURE_OVER_NOISE = 1e4;
/** The scaled P has entries up to about 1, so a pivot this large needs no second look. */
const SAFE_CURVATURE = 0.05;
/** A row this near to its bound, as a share of its terms, counts as active. */
const NEARNESS = 1e-11;

/**
 * Factorises a working set from the constraints that are active at a point. At a degenerate point there are many such
 * sets, and an `earlier` one says which to take. Stops short, with a valid set, at the deadline.
 */
export function seedWorkingSet(
  problem: ScaledProblem,
  point: Point,
  deadline: number,
  P?: Float64Array[],
  earlier?: WorkingSet,
): WorkingSet {
  const { size, C, lower, upper } = problem;
  const set = new WorkingSet(problem, P);
  const movable = [...point.x.keys()].filter((j) => point.isInterior(j) || earlier?.has(j) === false);
  const isActive = (i: number): boolean =>
    Math.abs(point.values[size + i] - upper[size + i]) <= NEARNESS * point.spread[i];
  const equalities = [...C.keys()].filter((i) => lower[size + i] === upper[size + i]);

  // Gaussian elimination: each row comes in together with the variable that has the largest pivot in it.
  for (const i of new Set([...(earlier?.rows ?? []), ...equalities, ...C.keys()])) {
    if (set.free.length === movable.length || performance.now() >= deadline) break;
    if (!isActive(i) && !(earlier?.has(size + i) && point.excess(size + i) === 0)) continue;
    const { reduced, multipliers } = set.balance(C[i]);
    let [partner, pivot] = [-1, LEAST_PIVOT * Math.max(1, largestMagnitude(multipliers))];
    for (const j of movable)
      if (set.has(j) && Math.abs(reduced[j]) > pivot) [partner, pivot] = [j, Math.abs(reduced[j])];
    if (partner < 0) continue;
    set.release(partner);
    set.add(size + i);
  }

  for (const j of P ? movable : []) {
    if (performance.now() >= deadline) break;
    if (!set.has(j)) continue;
    set.release(j);
    if (set.lastPivot > SAFE_CURVATURE) continue;
    const { curvature, noise, isFlat } = set.edge();
    if (isFlat || curvature < LEAST_CURVATURE_OVER_NOISE * noise) set.add(j);
  }
  return set;
}
