// Vectors of the instruction set's width, as the vector extension of GCC and Clang writes them. Only this file names an
// instruction. The compiler fuses no multiplication with an addition unless `mulAdd` asks for it.
#pragma once

#if defined(SVM_PORTABLE_BYTES)
#define SVM_SET portable
#define SVM_BYTES SVM_PORTABLE_BYTES
#elif defined(__AVX512F__)
#include <immintrin.h>
#define SVM_SET avx512
#define SVM_BYTES 64
#elif defined(__AVX2__)
#include <immintrin.h>
#define SVM_SET avx2
#define SVM_BYTES 32
#else
#include <arm_neon.h>
#define SVM_SET neon
#define SVM_BYTES 16
#endif

#define SVM_INLINE inline __attribute__((always_inline))

namespace svm {
namespace {

template <class T, int bytes> struct VectorOf { typedef T Type __attribute__((vector_size(bytes))); };
template <class T> using Vec = typename VectorOf<T, SVM_BYTES>::Type;
// Whole numbers as wide as T, which is what a comparison gives.
template <class T> using Ints = decltype(Vec<T>{} < Vec<T>{});
template <class T> constexpr int lanesOf = SVM_BYTES / sizeof(T);
constexpr double infinity = __builtin_inf();

template <class T> SVM_INLINE Vec<T> load(const T* from) {
  Vec<T> v;
  __builtin_memcpy(&v, from, sizeof v);
  return v;
}
template <class T> SVM_INLINE void store(T* to, Vec<T> v) { __builtin_memcpy(to, &v, sizeof v); }
// Subtracting 0 changes no number, so it costs nothing. Adding 0 would change −0.
template <class T> SVM_INLINE Vec<T> splat(T value) { return value - Vec<T>{}; }
// Both give b where a is NaN.
template <class V> SVM_INLINE V max(V a, V b) { return a > b ? a : b; }
template <class V> SVM_INLINE V min(V a, V b) { return a < b ? a : b; }
template <class T> SVM_INLINE Ints<T> signsOf(Vec<T> v) { return Ints<T>(v) & Ints<T>(splat(T(-0.0))); }
template <class T> SVM_INLINE Vec<T> abs(Vec<T> v) { return Vec<T>(Ints<T>(v) & ~Ints<T>(splat(T(-0.0)))); }

template <class T> SVM_INLINE Vec<T> sqrt(Vec<T> v) {
  for (int lane = 0; lane < lanesOf<T>; lane++)
    v[lane] = sizeof(T) == 4 ? __builtin_sqrtf(v[lane]) : __builtin_sqrt(v[lane]);
  return v;
}

// Joins all the lanes by `join`, half against half.
template <class T, int bytes, class Join> SVM_INLINE T reduce(typename VectorOf<T, bytes>::Type v, Join join) {
  if constexpr (bytes == 2 * sizeof(T)) {
    return join(T(v[0]), T(v[1]));
  } else {
    typename VectorOf<T, bytes / 2>::Type halves[2];
    __builtin_memcpy(halves, &v, bytes);
    return reduce<T, bytes / 2>(join(halves[0], halves[1]), join);
  }
}

// `mulAdd` is a·b + c. `pairProducts` reads each 32-bit word as two 16-bit numbers, and adds their two products.
using Floats = Vec<float>;
using Doubles = Vec<double>;
using Words = Vec<int32_t>;
#if defined(SVM_PORTABLE_BYTES)
template <class V> SVM_INLINE V mulAdd(V a, V b, V c) { return a * b + c; }
SVM_INLINE Words pairProducts(Words a, Words b) {
  auto low = [](Words v) { return ((v & 0xffff) ^ 0x8000) - 0x8000; };
  return low(a) * low(b) + (a >> 16) * (b >> 16);
}
#elif SVM_BYTES == 64
SVM_INLINE Floats mulAdd(Floats a, Floats b, Floats c) { return _mm512_fmadd_ps(a, b, c); }
SVM_INLINE Doubles mulAdd(Doubles a, Doubles b, Doubles c) { return _mm512_fmadd_pd(a, b, c); }
SVM_INLINE Words pairProducts(Words a, Words b) { return Words(_mm512_madd_epi16(__m512i(a), __m512i(b))); }
#elif SVM_BYTES == 32
SVM_INLINE Floats mulAdd(Floats a, Floats b, Floats c) { return _mm256_fmadd_ps(a, b, c); }
SVM_INLINE Doubles mulAdd(Doubles a, Doubles b, Doubles c) { return _mm256_fmadd_pd(a, b, c); }
SVM_INLINE Words pairProducts(Words a, Words b) { return Words(_mm256_madd_epi16(__m256i(a), __m256i(b))); }
#else
SVM_INLINE Floats mulAdd(Floats a, Floats b, Floats c) { return vfmaq_f32(c, a, b); }
SVM_INLINE Doubles mulAdd(Doubles a, Doubles b, Doubles c) { return vfmaq_f64(c, a, b); }
SVM_INLINE Words pairProducts(Words a, Words b) {
  const int16x8_t x = int16x8_t(a), y = int16x8_t(b);
  return vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}
#endif

} // namespace
} // namespace svm
