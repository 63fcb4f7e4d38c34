// A pass of dual coordinate descent over the rows. Its twin, which explains it, is
// src/backends/plain-sweep.ts, and the two do the same arithmetic in the same order.

import { address, addTo, at, dot, int, Rows } from "./rows";

/** src/backends/wasm.ts is the other side. */
@unmanaged
class Sweep {
  total: f64;
  alongMean: f64;
  gap: f64;
  worst: f64;
  anchor: f64;
  rho: f64;
  settledAt: f64;
  epsilon: f64;
  softness: f64;
  isSigned: f64;
  meanNorm: f64;
  targets: usize;
  costs: usize;
  norms: usize;
  meanDots: usize;
  beta: usize;
  sum: usize;
  isSettled: usize;
  order: usize;
}

export function sweepCoordinates(rows: Rows, s: Sweep, start: i32, end: i32): void {
  const sum = s.sum;
  const epsilon = s.epsilon;
  for (let k = start; k < end; k++) {
    const row = int(s.order, k);
    const meanDot = at(s.meanDots, row);
    const f = dot(rows, row, sum) - s.alongMean + s.total * (s.meanNorm - meanDot) + s.anchor + s.rho * s.total;

    const old = at(s.beta, row);
    const target = at(s.targets, row);
    const cost = at(s.costs, row);
    const bound = s.softness > 0 ? Infinity : cost;
    const lower = s.isSigned > 0 && target > 0 ? 0 : -bound;
    const upper = s.isSigned > 0 && target < 0 ? 0 : bound;
    const ridge = s.softness > 0 ? s.softness / cost : 0;
    const above = f - target + ridge * old + epsilon;
    const below = above - 2 * epsilon;
    const wantsUp = -(old < 0 ? below : above);
    const wantsDown = old > 0 ? above : below;
    const violation = old === upper ? wantsDown : old === lower || wantsUp > wantsDown ? wantsUp : wantsDown;
    store<i32>(address<i32>(s.isSettled, row), violation < -s.settledAt ? 1 : 0);
    if (violation <= 0) continue;
    if (violation > s.worst) s.worst = violation;
    const miss = max(s.isSigned > 0 ? 1 - target * f : abs(f - target) - epsilon, 0);
    const gain = old * target - epsilon * abs(old) - (ridge * old * old) / 2;
    s.gap += cost * (s.softness > 0 ? miss * miss : miss) + old * f - gain;

    const rate = 1 / (at(s.norms, row) + s.rho + ridge + 1e-300);
    const best = min(max(max(old - above * rate, 0) + min(old - below * rate, 0), lower), upper);
    store<f64>(address<f64>(s.beta, row), best);
    const change = best - old;
    addTo(rows, row, change, sum);
    s.total += change;
    s.alongMean += change * meanDot;
  }
}
