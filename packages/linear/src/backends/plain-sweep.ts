import { addRow, dotRow, type StoredRows } from "../rows.js";
import type { SweepArrays, SweepScalars } from "./backend.js";

/** Moves each βᵢ to the best value that it can take while the others stay. ../coordinate-steps.ts has the method. */
export function sweep(stored: StoredRows, arrays: SweepArrays, order: Int32Array, s: SweepScalars): void {
  const { targets, costs, norms, meanDots, beta, sum, isSettled } = arrays;
  const { epsilon, softness, isSigned, rho } = s;
  for (let k = 0; k < order.length; k++) {
    const row = order[k];
    const meanDot = meanDots[row];
    const f = dotRow(stored, row, sum) - s.alongMean + s.total * (s.meanNorm - meanDot) + s.anchor + rho * s.total;

    const old = beta[row];
    const target = targets[row];
    const cost = costs[row];
    const bound = softness > 0 ? Infinity : cost;
    const lower = isSigned && target > 0 ? 0 : -bound;
    const upper = isSigned && target < 0 ? 0 : bound;
    const ridge = softness / cost;
    // The objective's slope where β is positive, and where it is negative. ε|β| puts a kink between them.
    const above = f - target + ridge * old + epsilon;
    const below = above - 2 * epsilon;
    const wantsUp = -(old < 0 ? below : above);
    const wantsDown = old > 0 ? above : below;
    const violation = old === upper ? wantsDown : old === lower || wantsUp > wantsDown ? wantsUp : wantsDown;
    isSettled[row] = +(violation < -s.settledAt);
    if (violation <= 0) continue;
    if (violation > s.worst) s.worst = violation;
    const miss = Math.max(isSigned ? 1 - target * f : Math.abs(f - target) - epsilon, 0);
    const gain = old * target - epsilon * Math.abs(old) - (ridge * old * old) / 2;
    s.gap += cost * (softness > 0 ? miss * miss : miss) + old * f - gain;

    // One over the curvature. This division need not wait for f.
    const rate = 1 / (norms[row] + rho + ridge + 1e-300);
    const best = Math.max(old - above * rate, 0) + Math.min(old - below * rate, 0);
    beta[row] = Math.min(Math.max(best, lower), upper);
    const change = beta[row] - old;
    addRow(stored, row, change, sum);
    s.total += change;
    s.alongMean += change * meanDot;
  }
}
