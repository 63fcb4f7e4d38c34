// Pair steps on the working set. @svm/qp's src/backends/plain-steps.ts explains them, and does the same arithmetic.
// The passes read and write whole vectors, for which the state's arrays have room at their ends.
#pragma once

#include "../loops.h"
#include "simd.h"

namespace svm {
namespace {

constexpr int32_t solved = -1, stepLimit = -2, unbounded = -3, stepped = -4;
constexpr double fuzz = 4 * 0x1p-52;

// The first place from `start` up to `end` with the greatest score above `bar`, or −1. It has no branch: each lane
// keeps its best score and where it was, and the lanes are compared at the end.
template <class T, class Scores> SVM_INLINE int32_t firstBest(int32_t start, int32_t end, T bar, Scores scoresAt) {
  using Place = decltype(+Ints<T>{}[0]);
  Ints<T> lanes = {};
  for (int lane = 0; lane < lanesOf<T>; lane++) lanes[lane] = lane;
  Vec<T> bests = splat(bar);
  Ints<T> places = lanes + start, found = Ints<T>{} - 1;
  auto visit = [&](Vec<T> scores) {
    found = scores > bests ? places : found;
    bests = max(scores, bests);
    places += lanesOf<T>;
  };
  int32_t k = start;
  for (; k + lanesOf<T> <= end; k += lanesOf<T>) visit(scoresAt(k));
  if (k < end) visit(places < end ? scoresAt(k) : splat(bar));
  const T best = reduce<T, SVM_BYTES>(bests, [](auto a, auto b) { return max(a, b); });
  return int32_t(reduce<Place, SVM_BYTES>(bests == best ? found : Ints<T>{} + INT32_MAX,
                                          [](auto a, auto b) { return min(a, b); }));
}

template <class T> SVM_INLINE void assign(const State& s, int32_t k, double value) {
  constexpr T bars[] = {T(infinity), 0};
  s.setX[k] = value;
  static_cast<T*>(s.riseBars)[k] = bars[value < s.upper[s.set[k]]];
  static_cast<T*>(s.fallBars)[k] = bars[value > s.lower[s.set[k]]];
}

// `next` is the member with the least slope that can rise, if the last step has found it, and otherwise −1.
template <class T>
SVM_INLINE int32_t step(const State& s, int32_t start, int32_t end, double tolerance, double unit, T floor,
                        int32_t& next) {
  T* const slopes = static_cast<T*>(s.slopes);
  const T *riseBars = static_cast<T*>(s.riseBars), *fallBars = static_cast<T*>(s.fallBars);
  const T *diagonal = static_cast<T*>(s.diagonal), *matrix = static_cast<T*>(s.matrix);
  const int32_t i = next >= 0 ? next : firstBest<T>(start, end, -infinity, [&](int32_t k) {
    return -load(slopes + k) - load(riseBars + k);
  });
  next = -1;
  if (i < 0) return solved;
  if (s.rowAt[i] < 0) return i;
  const T *rowI = matrix + s.rowAt[i], base = slopes[i], own = diagonal[i];
  const int32_t j = firstBest<T>(start, end, 0, [&](int32_t k) {
    const Vec<T> rises = load(slopes + k) - load(fallBars + k) - base;
    const Vec<T> curvatures = (own + load(diagonal + k)) - (load(rowI + k) + load(rowI + k));
    return rises * abs<T>(rises) / max(curvatures, splat(floor));
  });
  if (j < 0) return solved;
  const double rise = double(slopes[j]) - base;
  if (rise <= tolerance) {
    const int32_t steepest =
        firstBest<T>(start, end, -infinity, [&](int32_t k) { return load(slopes + k) - load(fallBars + k); });
    if (steepest < 0 || double(slopes[steepest]) - base <= tolerance) return solved;
  }
  if (s.rowAt[j] < 0) return j;
  const T* rowJ = matrix + s.rowAt[j];

  const double curvature = double(rowI[i]) + rowJ[j] - 2.0 * rowI[j];
  const double xI = s.setX[i], xJ = s.setX[j], top = s.upper[s.set[i]], bottom = s.lower[s.set[j]];
  const double room = min(top - xI, xJ - bottom), length = curvature > 0 ? min(rise * unit / curvature, room) : room;
  if (length == infinity) return unbounded;
  const double blur = fuzz * max(max(__builtin_fabs(xI), __builtin_fabs(xJ)), length);
  if (length <= blur && length < room) return solved;
  assign<T>(s, i, top - xI - length <= blur ? top : xI + length);
  assign<T>(s, j, xJ - bottom - length <= blur ? bottom : xJ - length);
  const T factor = T(length / unit);
  auto update = [&](int32_t k) {
    const Vec<T> updated = load(slopes + k) + factor * (load(rowI + k) - load(rowJ + k));
    store(slopes + k, updated);
    return -updated - load(riseBars + k);
  };
  // With one segment, the pass that updates the slopes also starts the next step.
  const int32_t size = s.header->setSize;
  if (end - start == size) next = firstBest<T>(0, size, -infinity, update);
  else
    for (int32_t k = 0; k < size; k += lanesOf<T>) update(k);
  return stepped;
}

template <class T> int32_t takeSteps(const State& s, double tolerance, int32_t maxSteps, double unit, double floor) {
  Header& h = *s.header;
  for (int32_t next = -1; h.idle < h.segments; h.turn = h.turn + 1 < h.segments ? h.turn + 1 : 0) {
    if (h.steps >= maxSteps) return stepLimit;
    const int32_t outcome =
        step<T>(s, s.segmentStarts[h.turn], s.segmentStarts[h.turn + 1], tolerance, unit, T(floor), next);
    if (outcome != solved && outcome != stepped) return outcome;
    h.idle = outcome == solved ? h.idle + 1 : 0;
    h.steps += outcome == stepped;
  }
  return solved;
}

void finish(const State& s) {
  int32_t count = 0;
  for (int32_t k = 0, size = s.header->setSize; k < size; k++) {
    double& x = s.x[s.set[k]];
    s.moved[count] = k;
    s.changes[count] = s.setX[k] - x;
    count += s.setX[k] != x;
    x = s.setX[k];
  }
  s.header->moved = count;
}

// Four rows at a time, added in their order.
template <class T> void combineRows(const State& s) {
  const int32_t size = s.header->setSize, count = s.header->moved;
  double* __restrict totals = s.totals;
  auto rowOf = [&](int32_t j) { return static_cast<const T*>(s.matrix) + s.rowAt[s.moved[j]]; };
  for (int32_t k = 0; k < size; k++) totals[k] = 0;
  int32_t j = 0;
  for (; j + 4 <= count; j += 4) {
    const T *a = rowOf(j), *b = rowOf(j + 1), *c = rowOf(j + 2), *d = rowOf(j + 3);
    const double w = s.changes[j], x = s.changes[j + 1], y = s.changes[j + 2], z = s.changes[j + 3];
    for (int32_t k = 0; k < size; k++) totals[k] = totals[k] + w * a[k] + x * b[k] + y * c[k] + z * d[k];
  }
  for (; j < count; j++) {
    const T* row = rowOf(j);
    const double change = s.changes[j];
    for (int32_t k = 0; k < size; k++) totals[k] += change * row[k];
  }
}

void addTotals(const State& s) {
  for (int32_t k = 0, end = s.activeStarts[s.header->groups]; k < end; k++)
    s.gradient[s.active[k]] += s.totals[s.places[k]];
}

} // namespace
} // namespace svm
