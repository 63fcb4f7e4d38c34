import { l1Violation, MAX_HALVINGS, softStep } from "../lasso.js";
import type { L1State } from "./backend.js";

/** A step must gain this share of what its linear model promises. */
const SUFFICIENT_SHARE = 0.01;

export function stepColumns(state: L1State, order: Int32Array, penalty: number): number {
  let worst = 0;
  for (let k = 0; k < order.length; k++) worst = Math.max(worst, stepColumn(state, order[k], penalty));
  return worst;
}

/** A Newton step in one weight, soft-thresholded, and halved until it pays. */
function stepColumn({ columns, targets, costs, point, misses }: L1State, column: number, penalty: number): number {
  const { starts, rows, values } = columns;
  const start = starts[column];
  const end = starts[column + 1];
  let slope = 0;
  let curvature = 1e-300;
  let largest = 1e-300;
  for (let at = start; at < end; at++) {
    const row = rows[at];
    const weighted = 2 * costs[row] * values[at];
    largest += weighted * values[at];
    if (misses[row] <= 0) continue;
    slope -= weighted * targets[row] * misses[row];
    curvature += weighted * values[at];
  }
  const old = point[column];
  const violation = l1Violation(old, -slope, penalty);
  if (violation <= 0) return 0;
  let change = softStep(old, slope, curvature, penalty) - old;
  for (let halvings = 0; ; halvings++, change /= 2) {
    if (halvings === MAX_HALVINGS) return violation;
    const penalised = penalty * (Math.abs(old + change) - Math.abs(old));
    const needed = SUFFICIENT_SHARE * (slope * change + penalised);
    // The curvature with every row inside its margin bounds the loss, which often spares a pass.
    if (penalised + slope * change + (largest * change * change) / 2 <= needed) break;
    let rise = penalised;
    for (let at = start; at < end; at++) {
      const row = rows[at];
      const before = Math.max(misses[row], 0);
      const after = Math.max(misses[row] - change * targets[row] * values[at], 0);
      rise += costs[row] * (after - before) * (after + before);
    }
    if (rise <= needed) break;
  }
  point[column] = old + change;
  for (let at = start; at < end; at++) misses[rows[at]] -= change * targets[rows[at]] * values[at];
  return violation;
}
