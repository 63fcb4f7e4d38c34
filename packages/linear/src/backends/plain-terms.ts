// The passes that read a few numbers for each row, and not the row itself.

import type { LossTerms, Smoothing } from "./backend.js";

export function totalLoss({ targets, costs, loss }: LossTerms, decisions: Float64Array): number {
  let total = 0;
  for (let row = 0; row < costs.length; row++) total += costs[row] * loss.value(decisions[row], targets[row]);
  return total;
}

export function totalGain({ targets, costs, loss }: LossTerms, beta: Float64Array): number {
  let total = 0;
  for (let row = 0; row < costs.length; row++)
    if (beta[row] !== 0) total += loss.gain(beta[row], targets[row], costs[row]);
  return total;
}

/** Each β maximises gain(β) − βf − (β − β₀)²/2σC over its range. */
export function smooth({ targets, costs, loss }: LossTerms, smoothing: Smoothing, sigma: number, step: number): number {
  const { centre, decisions, change, beta, curvature } = smoothing;
  const { epsilon, softness, isSigned } = loss;
  const damping = 1 / (1 + sigma * softness);
  let total = 0;
  for (let row = 0; row < beta.length; row++) {
    const target = targets[row];
    const rate = sigma * costs[row];
    const bound = softness > 0 ? Infinity : costs[row];
    const pull = centre[row] + rate * (target - decisions[row] - step * change[row]);
    const free = damping * (pull - Math.max(-rate * epsilon, Math.min(pull, rate * epsilon)));
    beta[row] = Math.max(isSigned && target > 0 ? 0 : -bound, Math.min(free, isSigned && target < 0 ? 0 : bound));
    curvature[row] = beta[row] === free && free !== 0 ? damping * rate : 0;
    total += beta[row] * change[row];
  }
  return total;
}

export function totalSlope({ targets, costs, loss }: LossTerms, decisions: Float64Array, shift: number): number {
  let total = 0;
  for (let row = 0; row < costs.length; row++) total += costs[row] * loss.slope(decisions[row] + shift, targets[row]);
  return total;
}

export function takeExcess(
  costs: Float64Array,
  beta: Float64Array,
  excess: number,
  bound: number,
  changes: Float64Array,
): number {
  const side = Math.sign(excess);
  let available = 0;
  for (let row = 0; row < beta.length; row++) {
    changes[row] = side * beta[row] > 0 && side * beta[row] < bound * costs[row] ? beta[row] : 0;
    available += changes[row];
  }
  const share = Math.abs(available) > Math.abs(excess) ? excess / available : 1;
  for (let row = 0; row < beta.length; row++) {
    changes[row] *= -share;
    beta[row] += changes[row];
  }
  return available;
}

export function settle(
  { targets, costs, loss }: LossTerms,
  beta: Float64Array,
  decisions: Float64Array,
  clear: number,
  isSettled: Int32Array,
): void {
  for (let row = 0; row < beta.length; row++) {
    const residual = decisions[row] - targets[row];
    const side = residual > 0 ? -1 : 1;
    const end = loss.isSigned && targets[row] !== side ? 0 : side * loss.bound * costs[row];
    isSettled[row] = +(Math.abs(residual) > clear && beta[row] === end);
  }
}
