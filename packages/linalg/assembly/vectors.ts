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
