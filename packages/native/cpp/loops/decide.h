// A linear model's decisions: out[row × outputs + o] = x·wₒ + bₒ, in one pass over the rows. Each sum runs in the order
// of the columns, so a row gets the same bits whether it is dense or sparse.
#pragma once

#include "losses.h"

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

// One output for `rows` dense rows, whose sums the processor adds side by side.
template <size_t rows> void decideOne(const Matrix& X, size_t row, const Hyperplanes& planes, double* out) {
  const double *x = X.values + row * X.width, *weights = planes.weights;
  const size_t stride = X.width, width = min(X.width, planes.width);
  double sums[rows] = {};
  for (size_t j = 0; j < width; j++) {
#pragma GCC unroll 8
    for (size_t k = 0; k < rows; k++) sums[k] += x[k * stride + j] * weights[j];
  }
  for (size_t k = 0; k < rows; k++) out[row + k] = sums[k] + planes.intercepts[0];
}

template <size_t rows> void decideMany(const Matrix& X, size_t row, const Hyperplanes& planes, double* out) {
  for (size_t first = 0; first < size_t(planes.outputs); first += decidedVectors * doubles)
    decideTile<rows>(X, row, planes, first, out);
}

// Tells whether the row's indices are sound. One output is summed in the pass that checks them.
SVM_INLINE bool decideSparse(const Matrix& X, size_t row, const Hyperplanes& planes, double* out) {
  const auto [start, end] = extentOf(X, row);
  bool isSound = size_t(X.indptr[row]) == start && size_t(X.indptr[row + 1]) == end;
  double sum = 0;
  int32_t last = -1;
  for (size_t at = start; at < end; at++) {
    const int32_t column = X.indices[at];
    isSound &= column > last;
    last = column;
    if (planes.outputs == 1) sum += X.values[at] * planes.weights[min<uint32_t>(column, planes.width)];
  }
  if (planes.outputs == 1) out[row] = sum + planes.intercepts[0];
  else decideMany<1>(X, row, planes, out);
  return isSound && last < X.width;
}

bool decide(const Matrix& matrix, Run run, const Hyperplanes& given, double* out) {
  const Matrix X = matrix;
  const Hyperplanes planes = given;
  bool isSound = true;
  size_t row = run.first;
  if (X.indptr) {
    for (; row < run.end; row++) isSound &= decideSparse(X, row, planes, out);
  } else if (planes.outputs == 1) {
    for (; row + 8 <= run.end; row += 8) decideOne<8>(X, row, planes, out);
    for (; row < run.end; row++) decideOne<1>(X, row, planes, out);
  } else {
    for (; row + decidedRows <= run.end; row += decidedRows) decideMany<decidedRows>(X, row, planes, out);
    for (; row < run.end; row++) decideMany<1>(X, row, planes, out);
  }
  const double spoilt =
      sumOver({run.first * planes.outputs, run.end * planes.outputs}, [&](Lanes of) { return of(out) * 0; });
  return isSound && spoilt == 0;
}

} // namespace
} // namespace svm
