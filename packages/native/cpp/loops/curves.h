// The curves that turn a measure m into a kernel value.
//
// exp and tanh share one reduction: 2ᵗ = 2ⁿ(1 + p), where n is the integer nearest to t and p = 2ᵗ⁻ⁿ − 1 is a
// polynomial. Adding a large constant leaves n plus the exponent's bias in the low bits, and a shift turns that into
// 2ⁿ.
#pragma once

#include "../loops.h"
#include "simd.h"

namespace svm {
namespace {

constexpr double log2e = 1.4426950408889634, ln2 = 0.6931471805599453;

// 2ᶠ − 1 for |f| ≤ ½: a minimax fit in float32 (error 9e-8), and the Taylor series in float64 (error 2e-16).
SVM_INLINE Floats fractionPower(Floats f) {
  const Floats high = mulAdd(mulAdd(splat(0.0013264736f), f, splat(0.00967151585f)), f, splat(0.0555073375f));
  return mulAdd(mulAdd(high, f, splat(0.24022242f)), f, splat(0.693146978f)) * f;
}

SVM_INLINE Doubles fractionPower(Doubles f) {
  constexpr double factorials[] = {39916800, 3628800, 362880, 40320, 5040, 720, 120, 24, 6, 2, 1};
  const Doubles x = f * ln2;
  Doubles p = splat(1 / 479001600.0);
#pragma GCC unroll 11
  for (const double factorial : factorials) p = mulAdd(p, x, splat(1 / factorial));
  return p * x;
}

// 2ᵗ for t ≤ 0, or 2ᵗ − 1 with all its digits.
template <class T, bool lessOne> SVM_INLINE Vec<T> powerOfTwo(Vec<T> exponent) {
  constexpr bool isSingle = sizeof(T) == 4;
  constexpr T rounder = isSingle ? 12582912.0 + 127 : 6755399441055744.0 + 1023;
  // The floor keeps later products clear of subnormal numbers, which are slow.
  const Vec<T> t = max(exponent, splat(T(isSingle ? -80 : -900)));
  const Vec<T> rounded = t + rounder;
  const Vec<T> whole = isSingle ? Vec<T>(Vec<uint32_t>(rounded) << 23) : Vec<T>(Vec<uint64_t>(rounded) << 52);
  return mulAdd(whole, fractionPower(t - (rounded - rounder)), lessOne ? whole - 1 : whole);
}

// Calls `use` with the kernel's curve, as a function of a vector.
template <class T, class Use> SVM_INLINE void withCurve(const Kernel& kernel, Use use) {
  using V = Vec<T>;
  const V scale = splat(T(kernel.scale)), offset = splat(T(kernel.offset)), decay = splat(T(-kernel.scale * log2e));
  const int32_t degree = kernel.degree;
  switch (kernel.curve) {
  case Curve::exp:
    return use([=](V m) { return powerOfTwo<T, false>(m * decay); });
  case Curve::expOfRoot:
    return use([=](V m) { return powerOfTwo<T, false>(sqrt<T>(m) * decay); });
  case Curve::tanh:
    // With e = exp(−2|z|) − 1, the size of tanh z is |e| / (2 + e).
    return use([=](V m) {
      const V z = mulAdd(m, scale, offset), e = powerOfTwo<T, true>(abs<T>(z) * T(-2 * log2e));
      return V(Ints<T>(abs<T>(e) / (e + 2)) | signsOf<T>(z));
    });
  case Curve::power:
    return use([=](V m) {
      V base = mulAdd(m, scale, offset), power = splat(T(1));
      for (int32_t bits = degree; bits > 0; bits >>= 1, base *= base)
        if (bits & 1) power *= base;
      return power;
    });
  }
}

} // namespace
} // namespace svm
