// Loops over float64 vectors. Each does the arithmetic of its twin in src/simd/vector-loops.ts, in the same order.

import { address } from "./job";

function at(array: usize, index: i32): f64 {
  return load<f64>(address<f64>(array, index));
}

function pairAt(array: usize, index: i32): v128 {
  return v128.load(address<f64>(array, index));
}

export function addScaled32(target: usize, source: usize, factor: f64, length: i32): void {
  const factors = f64x2.splat(factor);
  let k = 0;
  for (; k + 2 <= length; k += 2) {
    const widened = f64x2.promote_low_f32x4(v128.load64_zero(address<f32>(source, k)));
    v128.store(address<f64>(target, k), f64x2.add(pairAt(target, k), f64x2.mul(factors, widened)));
  }
  if (k < length) store<f64>(address<f64>(target, k), at(target, k) + factor * <f64>load<f32>(address<f32>(source, k)));
}

export function addScaled64(target: usize, source: usize, factor: f64, length: i32): void {
  const factors = f64x2.splat(factor);
  let k = 0;
  for (; k + 2 <= length; k += 2) {
    v128.store(address<f64>(target, k), f64x2.add(pairAt(target, k), f64x2.mul(factors, pairAt(source, k))));
  }
  if (k < length) store<f64>(address<f64>(target, k), at(target, k) + factor * at(source, k));
}

export function addDifference(target: usize, plus: usize, minus: usize, factor: f64, length: i32): void {
  const factors = f64x2.splat(factor);
  let k = 0;
  for (; k + 2 <= length; k += 2) {
    const change = f64x2.mul(factors, f64x2.sub(pairAt(plus, k), pairAt(minus, k)));
    v128.store(address<f64>(target, k), f64x2.add(pairAt(target, k), change));
  }
  if (k < length) store<f64>(address<f64>(target, k), at(target, k) + factor * (at(plus, k) - at(minus, k)));
}

// The two searches skip ahead in vectors while nothing beats the best so far, which is nearly always.

export function argMinSum(a: usize, b: usize, start: i32, end: i32): i32 {
  let best: f64 = Infinity;
  let found = -1;
  for (let k = start; k < end; ) {
    for (const bests = f64x2.splat(best); k + 4 <= end; k += 4) {
      const low = f64x2.add(pairAt(a, k), pairAt(b, k));
      const high = f64x2.add(pairAt(a, k + 2), pairAt(b, k + 2));
      if (v128.any_true(f64x2.lt(f64x2.pmin(low, high), bests))) break;
    }
    for (const stop = min(k + 4, end); k < stop; k++) {
      const sum = at(a, k) + at(b, k);
      found = select(k, found, sum < best);
      best = select(sum, best, sum < best);
    }
  }
  return found;
}

/** Positive where the gain r²/c of one of two neighbours beats `bests`. Multiplying is quicker than dividing. */
function gainsOver(
  slopes: usize,
  bars: usize,
  diagonal: usize,
  row: usize,
  k: i32,
  bases: v128,
  owns: v128,
  floors: v128,
  bests: v128,
): v128 {
  const rises = f64x2.sub(f64x2.sub(pairAt(slopes, k), pairAt(bars, k)), bases);
  const crosses = pairAt(row, k);
  const curvatures = f64x2.pmax(f64x2.sub(f64x2.add(owns, pairAt(diagonal, k)), f64x2.add(crosses, crosses)), floors);
  return f64x2.gt(f64x2.mul(rises, f64x2.abs(rises)), f64x2.mul(bests, curvatures));
}

export function argMaxGain(
  slopes: usize,
  bars: usize,
  diagonal: usize,
  row: usize,
  pivot: i32,
  floor: f64,
  start: i32,
  end: i32,
): i32 {
  const base = at(slopes, pivot);
  const own = at(diagonal, pivot);
  const bases = f64x2.splat(base);
  const owns = f64x2.splat(own);
  const floors = f64x2.splat(floor);
  let best: f64 = 0;
  let found = -1;
  for (let k = start; k < end; ) {
    for (const bests = f64x2.splat(best); k + 4 <= end; k += 4) {
      const low = inline.always(gainsOver(slopes, bars, diagonal, row, k, bases, owns, floors, bests));
      const high = inline.always(gainsOver(slopes, bars, diagonal, row, k + 2, bases, owns, floors, bests));
      if (v128.any_true(v128.or(low, high))) break;
    }
    for (const stop = min(k + 4, end); k < stop; k++) {
      const rise = at(slopes, k) - at(bars, k) - base;
      if (rise <= 0) continue;
      const curvature = max(own + at(diagonal, k) - 2 * at(row, k), floor);
      if (rise * rise <= best * curvature) continue;
      found = k;
      best = (rise * rise) / curvature;
    }
  }
  return found;
}
