// Solves one small problem from start to end, on one thread's state. Its twin is @svm/qp's assembly/batch.ts.
#pragma once

#include "select.h"

namespace svm {
namespace {

// Copies row k out of the shared blocks, into the matrix from `at` on. Returns where the next row goes.
template <class T> int32_t fetchRow(const State& s, const T* values, const Problem& p, int32_t k, int32_t at) {
  const size_t first = p.firstSize, second = p.secondSize;
  T* row = static_cast<T*>(s.matrix) + at;
  if (k < p.firstSize) {
    __builtin_memcpy(row, values + p.firstBlock + k * first, first * sizeof(T));
    for (size_t j = 0; j < second; j++) row[first + j] = values[p.crossBlock + j * first + k];
  } else {
    __builtin_memcpy(row, values + p.crossBlock + (k - first) * first, first * sizeof(T));
    __builtin_memcpy(row + first, values + p.secondBlock + (k - first) * second, second * sizeof(T));
  }
  s.rowAt[k] = at;
  return at + ((p.firstSize + p.secondSize + 15) & ~15);
}

// Returns the least curvature that a step believes.
template <class T> double setUp(const State& s, const Batch& batch, const Problem& p) {
  const int32_t size = p.firstSize + p.secondSize;
  double largest = 0;
  for (int32_t k = 0; k < size; k++) {
    const bool isFirst = k < p.firstSize;
    const T own = static_cast<T*>(batch.values)[isFirst ? p.firstBlock + k * (p.firstSize + 1)
                                                        : p.secondBlock + (k - p.firstSize) * (p.secondSize + 1)];
    s.lower[k] = isFirst ? -batch.costs[p.place + k] : 0;
    s.upper[k] = isFirst ? 0 : batch.costs[p.place + k];
    s.x[k] = batch.start[p.place + k];
    s.active[k] = k;
    s.rowAt[k] = -1;
    static_cast<T*>(s.diagonal)[k] = own;
    largest = max(__builtin_fabs(own), largest);
  }
  s.activeStarts[0] = 0;
  s.activeStarts[1] = s.header->setSize = size;
  return largest > 0 ? fuzz * largest : 1;
}

template <class T> int32_t solve(const State& s, const Batch& batch, const Problem& p, double tol) {
  constexpr int rounds = 6;
  const T* values = static_cast<T*>(batch.values);
  const double floor = setUp<T>(s, batch, p);
  const int32_t size = s.header->setSize, maxSteps = 1000 + 20 * size;
  int32_t used = 0, steps = 0;
  for (int round = 0;; round++) {
    int32_t count = 0;
    for (int32_t k = 0; k < size; k++) {
      if (s.x[k] == 0) continue;
      if (s.rowAt[k] < 0) used = fetchRow(s, values, p, k, used);
      s.moved[count] = k;
      s.changes[count++] = s.x[k];
    }
    s.header->moved = count;
    combineRows<T>(s);
    double least = infinity, most = -infinity;
    for (int32_t k = 0; k < size; k++) {
      s.gradient[k] = s.totals[k] + (k < p.firstSize ? 1 : -1);
      least = min(s.totals[k], least);
      most = max(s.totals[k], most);
    }
    const double violation = findExtremes(s), allowed = most > least ? tol * min(most - least, 1.0) : tol;
    if (violation <= allowed || steps >= maxSteps || round == rounds) break;
    select<T>(s, 0, 0, violation, 1);
    const double tolerance = max(0.9 * allowed, 1e-4 * violation);
    for (int32_t k; (k = takeSteps<T>(s, tolerance, maxSteps - steps, 1, floor)) >= 0;)
      used = fetchRow(s, values, p, k, used);
    steps += s.header->steps;
    finish(s);
  }
  __builtin_memcpy(batch.x + p.place, s.x, size * sizeof(double));
  __builtin_memcpy(batch.products + p.place, s.totals, size * sizeof(double));
  return steps;
}

} // namespace
} // namespace svm
