// A linear model's decisions: out[row × outputs + o] = x·wₒ + bₒ, in one pass over the rows.
#pragma once

#include "rows.h"

namespace svm {
namespace {

// Three vectors of outputs for four rows are 12 sums, which every instruction set has the registers for.
constexpr size_t decidedVectors = 3, decidedRows = 4;

// The outputs from `first` on, for `rows` dense rows or one sparse row. Lanes past the last output are dropped.
template <size_t rows, size_t vectors = decidedVectors>
void decideTile(const Matrix& X, size_t row, const Hyperplanes& planes, size_t first, double* out) {
  const size_t outputs = planes.outputs, count = min(outputs - first, vectors * doubles);
  if constexpr (vectors > 1) {
    if (count <= (vectors - 1) * doubles) return decideTile<rows, vectors - 1>(X, row, planes, first, out);
  }
  Doubles sums[rows][vectors] = {};
  const auto add = [&](size_t at, size_t column) {
    const double* line = planes.weights + column * outputs + first;
#pragma GCC unroll 4
    for (size_t k = 0; k < rows; k++) {
#pragma GCC unroll 3
      for (size_t j = 0; j < vectors; j++)
        sums[k][j] = mulAdd(splat(X.values[at + k * X.width]), load(line + j * doubles), sums[k][j]);
    }
  };
  const auto [start, end] = extentOf(X, row);
  if (rows == 1 && X.indptr)
    for (size_t at = start; at < end; at++) add(at, min<uint32_t>(X.indices[at], planes.width));
  else
    for (size_t column = 0; column < size_t(min(X.width, planes.width)); column++) add(start + column, column);
  double totals[rows][vectors * doubles];
#pragma GCC unroll 4
  for (size_t k = 0; k < rows; k++) {
#pragma GCC unroll 3
    for (size_t j = 0; j < vectors; j++) store(totals[k] + j * doubles, sums[k][j]);
  }
  for (size_t k = 0; k < rows; k++)
    for (size_t o = 0; o < count; o++)
      out[(row + k) * outputs + first + o] = totals[k][o] + planes.intercepts[first + o];
}

bool decide(const Matrix& given, Run run, const Hyperplanes& planes, double* out) {
  const Matrix X = given;
  const size_t outputs = planes.outputs;
  bool isSound = true;
  for (size_t row = run.first; row < run.end; row++) {
    const auto [start, end] = extentOf(X, row);
    if (X.indptr) {
      // One output is summed in the pass that checks the indices.
      double sum = 0;
      int32_t last = -1;
      for (size_t at = start; at < end; at++) {
        const int32_t column = X.indices[at];
        isSound &= column > last;
        last = column;
        if (outputs == 1) sum += X.values[at] * planes.weights[min<uint32_t>(column, planes.width)];
      }
      isSound &= last < X.width && size_t(X.indptr[row]) == start && size_t(X.indptr[row + 1]) == end;
      if (outputs == 1) out[row] = sum + planes.intercepts[0];
    } else if (outputs == 1) {
      out[row] = denseDot(X.values + start, planes.weights, min(X.width, planes.width)) + planes.intercepts[0];
    }
    if (outputs == 1) continue;
    const bool isWhole = !X.indptr && row + decidedRows <= run.end;
    for (size_t first = 0; first < outputs; first += decidedVectors * doubles)
      (isWhole ? decideTile<decidedRows> : decideTile<1>)(X, row, planes, first, out);
    if (isWhole) row += decidedRows - 1;
  }
  return isSound;
}

} // namespace
} // namespace svm
