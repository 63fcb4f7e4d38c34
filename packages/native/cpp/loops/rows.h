// Products with the rows of a matrix that is read in place.
#pragma once

#include "../linear_loops.h"
#include "simd.h"

namespace svm {
namespace {

constexpr size_t doubles = lanesOf<double>;

SVM_INLINE double sumOf(Doubles v) {
  return reduce<double, SVM_BYTES>(v, [](auto a, auto b) { return a + b; });
}

SVM_INLINE Run extentOf(const Matrix& X, size_t row) {
  if (!X.indptr) return {row * X.width, (row + 1) * X.width};
  const size_t end = min<size_t>(uint32_t(X.indptr[row + 1]), X.stored);
  return {min<size_t>(uint32_t(X.indptr[row]), end), end};
}

// A wrong index gives a wrong sum, but touches no memory outside the vector.
SVM_INLINE uint32_t columnAt(const Matrix& X, size_t at) { return min<uint32_t>(X.indices[at], X.width - 1); }

SVM_INLINE double denseDot(const double* a, const double* b, size_t length) {
  Doubles sums[4] = {};
  size_t j = 0;
  for (; j + 4 * doubles <= length; j += 4 * doubles) {
#pragma GCC unroll 4
    for (size_t k = 0; k < 4; k++) sums[k] = mulAdd(load(a + j + k * doubles), load(b + j + k * doubles), sums[k]);
  }
  for (; j + doubles <= length; j += doubles) sums[0] = mulAdd(load(a + j), load(b + j), sums[0]);
  double rest = 0;
  for (size_t k = 0; k < length % doubles; k++) rest += a[j + k] * b[j + k];
  return sumOf(sums[0] + sums[1] + (sums[2] + sums[3])) + rest;
}

// x·v
SVM_INLINE double dotRow(const Matrix& X, size_t row, const double* v) {
  auto [at, end] = extentOf(X, row);
  if (!X.indptr) return denseDot(X.values + at, v, X.width);
  const uint32_t width = X.width;
  double even = 0, odd = 0;
  for (; at + 1 < end; at += 2) {
    const uint32_t first = X.indices[at], second = X.indices[at + 1];
    if (first >= width || second >= width) return 0;
    even += X.values[at] * v[first];
    odd += X.values[at + 1] * v[second];
  }
  return even + odd + (at < end ? X.values[at] * v[columnAt(X, at)] : 0);
}

// v += factor · x
SVM_INLINE void addRow(const Matrix& X, size_t row, double factor, double* v) {
  const auto [first, end] = extentOf(X, row);
  if (X.indptr) {
    for (size_t at = first; at < end; at++) {
      const uint32_t column = X.indices[at];
      if (column >= uint32_t(X.width)) return;
      v[column] += factor * X.values[at];
    }
    return;
  }
  const double* x = X.values + first;
  const size_t width = X.width, whole = width - width % doubles;
  for (size_t j = 0; j < whole; j += doubles) store(v + j, mulAdd(splat(factor), load(x + j), load(v + j)));
  for (size_t k = 0; k < width % doubles; k++) v[whole + k] += factor * x[whole + k];
}

// Asks for the start of a row that will soon be read. The processor fetches the rest of a long one unasked.
SVM_INLINE void prefetchRow(const Matrix& X, size_t row) {
  const size_t first = X.indptr ? uint32_t(X.indptr[row]) : row * X.width;
  // An address past the end is harmless here, so it is worked out as a number.
  const auto fetch = [](const void* array, size_t bytes) {
    __builtin_prefetch(reinterpret_cast<const void*>(uintptr_t(array) + bytes));
  };
  fetch(X.values, 8 * first);
  fetch(X.values, 8 * first + 64);
  X.indptr ? fetch(X.indices, 4 * first) : fetch(X.values, 8 * first + 128);
}

// The loops take a copy of the matrix's fields, which the compiler then knows that no store can change.

void multiply(const Matrix& given, const int32_t* listed, Run run, const double* v, double shift, double* out) {
  const Matrix X = given;
  for (size_t k = run.first; k < run.end; k++) out[k] = dotRow(X, listed[k], v) + shift;
}

// Calls `visit(k)` for each k of the run whose weight is not 0. They are listed first, so that no branch is guessed.
template <class RowOf, class Visit>
SVM_INLINE void forEachWeighted(const Matrix& X, Run run, const double* weights, RowOf rowOf, Visit visit) {
  constexpr size_t most = 512, ahead = 6;
  size_t kept[most];
  for (size_t first = run.first; first < run.end; first += most) {
    size_t count = 0;
    for (size_t k = first; k < min(first + most, run.end); k++) {
      kept[count] = k;
      count += weights[k] != 0;
    }
    for (size_t k = 0; k < count; k++) {
      if (!X.indptr && k + ahead < count) prefetchRow(X, rowOf(kept[k + ahead]));
      visit(kept[k]);
    }
  }
}

void addRows(const Matrix& given, const int32_t* listed, Run run, const double* factors, double* v) {
  const Matrix X = given;
  forEachWeighted(
      X, run, factors, [&](size_t k) { return listed[k]; }, [&](size_t k) { addRow(X, listed[k], factors[k], v); });
}

void measureRows(const Matrix& given, Run run, const double* mean, double meanNorm, double* meanDots, double* norms) {
  const Matrix X = given;
  for (size_t row = run.first; row < run.end; row++) {
    const auto [first, end] = extentOf(X, row);
    const double squares = denseDot(X.values + first, X.values + first, end - first);
    meanDots[row] = meanNorm > 0 ? dotRow(X, row, mean) : 0;
    // In this order an overflow to NaN is kept.
    norms[row] = max(0.0, squares - 2 * meanDots[row] + meanNorm);
  }
}

void addColumnTotals(const Matrix& given, const double* weights, const ColumnTotals& totals) {
  const Matrix X = given;
  const ColumnTotals t = totals;
  for (int32_t row = 0; row < X.rows; row++) {
    const double weight = weights[row];
    if (weight == 0) continue;
    const auto [first, end] = extentOf(X, row);
    size_t at = first;
    for (; !X.indptr && at + doubles <= end; at += doubles) {
      const size_t j = at - first;
      const Doubles value = load(X.values + at);
      store(t.sums + j, load(t.sums + j) + weight * value);
      store(t.present + j, load(t.present + j) + (value != 0 ? splat(weight) : Doubles{}));
      store(t.least + j, min(value != 0 ? value : splat(infinity), load(t.least + j)));
      store(t.most + j, max(value != 0 ? value : splat(-infinity), load(t.most + j)));
    }
    for (; at < end; at++) {
      const size_t j = X.indptr ? columnAt(X, at) : at - first;
      const double value = X.values[at];
      if (value == 0) continue;
      t.sums[j] += weight * value;
      t.present[j] += weight;
      t.least[j] = min(value, t.least[j]);
      t.most[j] = max(value, t.most[j]);
    }
  }
}

} // namespace
} // namespace svm
