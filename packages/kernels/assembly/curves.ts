// Turns each measure m in a tile into a kernel value, in place.
//
// exp and tanh share one reduction: 2ᵗ = 2ⁿ(1 + p), where n is the integer nearest to t and p = 2ᵗ⁻ⁿ − 1 is a polynomial.
// Adding a large constant leaves n plus the exponent's bias in the low bits, and a shift turns that into 2ⁿ.

const LOG2E: f64 = Math.LOG2E;
const LN2: f64 = Math.LN2;

function horner<T>(sum: v128, x: v128, coefficient: f64): v128 {
  return v128.add<T>(v128.mul<T>(sum, x), v128.splat<T>(<T>coefficient));
}

/** a·x + b */
function linear<T>(a: f64, x: v128, b: f64): v128 {
  return inline.always(horner<T>(v128.splat<T>(<T>a), x, b));
}

function mulAdd<T>(a: v128, b: v128, c: v128): v128 {
  return v128.add<T>(v128.mul<T>(a, b), c);
}

/**
 * 2ᶠ − 1 for |f| ≤ ½: a minimax fit in float32 (error 9e-8), the Taylor series in float64 (error 2e-16). Terms are
 * paired, as in Estrin's scheme, since one long chain of dependent steps would leave the processor waiting.
 */
function fractionPower<T>(f: v128): v128 {
  if (sizeof<T>() === 4) {
    const f2 = v128.mul<T>(f, f);
    const high = inline.always(linear<T>(0.0013264736, f, 0.00967151585));
    const middle = inline.always(linear<T>(0.0555073375, f, 0.24022242));
    const low = v128.mul<T>(f, v128.splat<T>(<T>0.693146978));
    return inline.always(mulAdd<T>(inline.always(mulAdd<T>(high, f2, middle)), f2, low));
  }
  const x = v128.mul<T>(f, v128.splat<T>(<T>LN2));
  const x2 = v128.mul<T>(x, x);
  let p = inline.always(linear<T>(1.0 / 479001600, x, 1.0 / 39916800));
  p = inline.always(mulAdd<T>(p, x2, inline.always(linear<T>(1.0 / 3628800, x, 1.0 / 362880))));
  p = inline.always(mulAdd<T>(p, x2, inline.always(linear<T>(1.0 / 40320, x, 1.0 / 5040))));
  p = inline.always(mulAdd<T>(p, x2, inline.always(linear<T>(1.0 / 720, x, 1.0 / 120))));
  p = inline.always(mulAdd<T>(p, x2, inline.always(linear<T>(1.0 / 24, x, 1.0 / 6))));
  return inline.always(mulAdd<T>(inline.always(horner<T>(p, x, 0.5)), x2, x));
}

/** 2ᵗ − `less` for t ≤ 0. With `less` = 1 the result keeps its digits near t = 0. */
function powerOfTwo<T>(exponent: v128, less: bool): v128 {
  const single = sizeof<T>() === 4;
  // The floor keeps later products clear of subnormal numbers, which are slow.
  const t = v128.pmax<T>(exponent, v128.splat<T>(<T>(single ? -80 : -900)));
  const rounder = v128.splat<T>(<T>(single ? 12582912.0 + 127 : 6755399441055744.0 + 1023));
  const rounded = v128.add<T>(t, rounder);
  const p = inline.always(fractionPower<T>(v128.sub<T>(t, v128.sub<T>(rounded, rounder))));
  const whole = single ? i32x4.shl(rounded, 23) : i64x2.shl(rounded, 52);
  return v128.add<T>(v128.mul<T>(whole, p), less ? v128.sub<T>(whole, v128.splat<T>(1)) : whole);
}

/** exp(−scale·m) */
export function applyExp<T>(tile: usize, end: usize, scale: f64): void {
  const factor = v128.splat<T>(<T>(-scale * LOG2E));
  // V8 lifts constants out of a loop only if its test is at the bottom.
  let at = tile;
  do {
    const first = v128.mul<T>(v128.load(at), factor);
    const second = v128.mul<T>(v128.load(at, 16), factor);
    v128.store(at, inline.always(powerOfTwo<T>(first, false)));
    v128.store(at, inline.always(powerOfTwo<T>(second, false)), 16);
    at += 32;
  } while (at < end);
}

export function applyRoot<T>(tile: usize, end: usize): void {
  for (let at = tile; at < end; at += 16) v128.store(at, v128.sqrt<T>(v128.load(at)));
}

/** tanh z for z = scale·m + offset: with e = exp(−2|z|) − 1, its size is |e| / (2 + e). */
export function applyTanh<T>(tile: usize, end: usize, scale: f64, offset: f64): void {
  const signBit = v128.neg<T>(i32x4.splat(0));
  for (let at = tile; at < end; at += 16) {
    const z = inline.always(horner<T>(v128.load(at), v128.splat<T>(<T>scale), offset));
    const e = inline.always(powerOfTwo<T>(v128.mul<T>(v128.abs<T>(z), v128.splat<T>(<T>(-2 * LOG2E))), true));
    const size = v128.div<T>(v128.abs<T>(e), v128.add<T>(e, v128.splat<T>(2)));
    v128.store(at, v128.or(size, v128.and(z, signBit)));
  }
}

/** (scale·m + offset) to a whole power, by repeated squaring. */
export function applyPower<T>(tile: usize, end: usize, scale: f64, offset: f64, degree: i32): void {
  for (let at = tile; at < end; at += 16) {
    let base = inline.always(horner<T>(v128.load(at), v128.splat<T>(<T>scale), offset));
    let power = v128.splat<T>(1);
    for (let bits = degree; bits > 0; bits >>= 1) {
      if (bits & 1) power = v128.mul<T>(power, base);
      base = v128.mul<T>(base, base);
    }
    v128.store(at, power);
  }
}
