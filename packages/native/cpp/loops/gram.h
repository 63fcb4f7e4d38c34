// The lower triangle of Σ weight · zzᵀ, where z is a row with a 1 after it.
#pragma once

#include "rows.h"

namespace svm {
namespace {

// out += weightedᵀ · plain, for `count` lines of each. A tile of 4 lines by 2 vectors stays in registers.
void addProducts(const double* weighted, const double* plain, size_t count, size_t size, size_t stride, double* out) {
  for (size_t i = 0; i < size; i += 4) {
    for (size_t j = 0; j < i + 4; j += 2 * doubles) {
      Doubles sums[4][2] = {};
      for (size_t line = 0; line < count * stride; line += stride) {
        const Doubles left = load(plain + line + j), right = load(plain + line + j + doubles);
#pragma GCC unroll 4
        for (size_t k = 0; k < 4; k++) {
          sums[k][0] = mulAdd(splat(weighted[line + i + k]), left, sums[k][0]);
          sums[k][1] = mulAdd(splat(weighted[line + i + k]), right, sums[k][1]);
        }
      }
#pragma GCC unroll 4
      for (size_t k = 0; k < 4; k++) {
        double* to = out + (i + k) * stride + j;
        store(to, load(to) + sums[k][0]);
        store(to + doubles, load(to + doubles) + sums[k][1]);
      }
    }
  }
}

void gram(const Matrix& given, Run run, const double* weights, size_t stride, double* out, double* scratch) {
  const Matrix X = given;
  const size_t width = X.width;
  const auto itself = [](size_t row) { return row; };
  if (X.indptr) {
    return forEachWeighted(X, run, weights, itself, [&](size_t row) {
      const auto [first, end] = extentOf(X, row);
      for (size_t at = first; at < end; at++) {
        const double factor = weights[row] * X.values[at];
        double* line = out + columnAt(X, at) * stride;
        for (size_t other = first; other <= at; other++) line[columnAt(X, other)] += factor * X.values[other];
        out[width * stride + columnAt(X, at)] += factor;
      }
      out[width * stride + width] += weights[row];
    });
  }
  double *plain = scratch, *weighted = scratch + gramRows * stride;
  __builtin_memset(plain, 0, gramRows * stride * sizeof(double));
  size_t count = 0;
  forEachWeighted(X, run, weights, itself, [&](size_t row) {
    double* z = plain + count * stride;
    __builtin_memcpy(z, X.values + row * width, width * sizeof(double));
    z[width] = 1;
    for (size_t j = 0; j < stride; j += doubles) store(weighted + count * stride + j, weights[row] * load(z + j));
    if (++count < gramRows) return;
    addProducts(weighted, plain, count, width + 1, stride, out);
    count = 0;
  });
  addProducts(weighted, plain, count, width + 1, stride, out);
}

} // namespace
} // namespace svm
