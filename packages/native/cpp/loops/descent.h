// The solvers that take one row or one column at a time. Their twins in @svm/linear explain them.
#pragma once

#include "losses.h"

namespace svm {
namespace {

// Rows come in a random order, so each is asked for this many steps before it is needed.
constexpr size_t stepsAhead = 6;

// A number for a rise of β, and one for a fall.
using Pair = VectorOf<double, 16>::Type;

// See src/backends/plain-order.ts.
template <size_t run> void shuffleRuns(const int32_t* rows, size_t count, uint32_t seed, int32_t* order) {
  const size_t lead = seed % run, runs = (count - lead) / run, end = lead + runs * run;
  __builtin_memcpy(order + runs * run, rows + end, (count - end) * sizeof *rows);
  __builtin_memcpy(order + count - lead, rows, lead * sizeof *rows);
  for (size_t k = 0; k < runs; k++) {
    seed = seed * 1664525 + 1013904223;
    const size_t other = size_t(seed * 0x1p-32 * double(k + 1));
    __builtin_memmove(order + k * run, order + other * run, run * sizeof *rows);
    __builtin_memcpy(order + other * run, rows + lead + k * run, run * sizeof *rows);
  }
}

void shuffle(const int32_t* rows, size_t count, uint32_t seed, int32_t* order) {
  (count > 8192 ? shuffleRuns<16> : shuffleRuns<1>)(rows, count, seed, order);
}

// See src/backends/plain-sweep.ts.
void sweep(const Matrix& matrix, const int32_t* order, size_t count, const SweepArrays& arrays, SweepScalars& scalars) {
  const Matrix X = matrix;
  const SweepArrays a = arrays;
  SweepScalars s = scalars;
  const bool isSigned = s.isSigned > 0, isSquared = s.softness > 0;
  for (size_t k = 0; k < count; k++) {
    if (k + stepsAhead < count) prefetchRow(X, order[k + stepsAhead]);
    const int32_t row = order[k];
    const double meanDot = a.meanDots[row], old = a.beta[row], target = a.targets[row], cost = a.costs[row];
    const double f =
        dotRow(X, row, a.sum) - s.alongMean + s.total * (s.meanNorm - meanDot) + s.anchor + s.rho * s.total;
    const double bound = isSquared ? infinity : cost, ridge = isSquared ? s.softness / cost : 0;
    const double above = f - target + ridge * old + s.epsilon, below = above - 2 * s.epsilon;
    // A branch on a row's class, or on which bound it is at, could not be guessed. Vectors select without one.
    const Pair none = {-infinity, -infinity}, zero = {}, ends = {bound, -bound}, at = {old, old};
    const Pair range = (Pair{-target, target} * s.isSigned > 0) ? zero : ends;
    const Pair slopes = Pair{-old, old} > 0 ? Pair{-below, above} : Pair{-above, below};
    const Pair wants = at == range ? none : slopes;
    const double violation = max(wants[0], wants[1]);
    a.isSettled[row] = violation < -s.settledAt;
    if (violation <= 0) continue;
    s.worst = max(violation, s.worst);
    const double miss = max(0.0, isSigned ? 1 - target * f : __builtin_fabs(f - target) - s.epsilon);
    const double gain = old * target - s.epsilon * __builtin_fabs(old) - ridge * old * old / 2;
    s.gap += cost * (isSquared ? miss * miss : miss) + old * f - gain;

    const double rate = 1 / (a.norms[row] + s.rho + ridge + 1e-300);
    const double best = max(0.0, old - above * rate) + min(0.0, old - below * rate);
    a.beta[row] = min(range[0], max(range[1], best));
    const double change = a.beta[row] - old;
    addRow(X, row, change, a.sum);
    s.total += change;
    s.alongMean += change * meanDot;
  }
  scalars = s;
}

// See `step` in src/sgd-learner.ts. The schedules are "inverse", "inverseSqrt" and "constant".
size_t learn(const Matrix& matrix, const int32_t* order, size_t count, const SgdArrays& arrays, SgdScalars& scalars) {
  const Matrix X = matrix;
  const SgdArrays a = arrays;
  SgdScalars s = scalars;
  const bool isSquared = s.loss == int(LossName::squaredHinge), isLog = s.loss == int(LossName::log);
  const double first = 1 / (s.rowNorm + 2 * s.lambda);
  size_t k = 0;
  for (; k < count && s.scale >= s.smallScale; k++) {
    if (k + stepsAhead < count) prefetchRow(X, order[k + stepsAhead]);
    const int32_t row = order[k];
    const double age = 2 * first * s.lambda * s.seen;
    const double planned = first / (s.schedule == 0 ? 1 + age : s.schedule == 1 ? __builtin_sqrt(1 + age) : 1);
    const double meanDot = a.meanDots[row], target = a.targets[row], weight = a.weights[row];
    const double f = s.scale * (dotRow(X, row, a.v) - s.alongMean + s.total * (s.meanNorm - meanDot)) + s.intercept;
    const double miss = max(0.0, 1 - target * f);
    const double steepness = isLog ? 1 / (1 + __builtin_exp(target * f)) : isSquared ? 2 * miss : miss != 0;
    const double gradient = weight * target * steepness;
    s.scale /= 1 + planned * s.lambda;
    if (gradient != 0) {
      const double value = isLog ? logLoss(target * f) : isSquared ? miss * miss : miss;
      const double interceptNorm =
          max(s.interceptShare * s.rowNorm, s.interceptStep / (planned * __builtin_sqrt(s.seen + 1)));
      const double apart = gradient * gradient * (a.norms[row] + interceptNorm);
      const double step = apart > 0 ? min(planned, weight * value / apart) : 0;
      const double change = step * gradient / s.scale, correction = s.scaleSum * change;
      addRow(X, row, change, a.v);
      s.total += change;
      s.alongMean += change * meanDot;
      addRow(X, row, correction, a.correction);
      s.correctionTotal += correction;
      s.correctionAlongMean += correction * meanDot;
      a.dualSums[row] += s.epochWeight * gradient * step / planned;
      s.intercept += step * interceptNorm * gradient;
    }
    s.seen += 1;
    const double share = (s.seen + 0.5) * s.seen * s.seen;
    s.scaleSum += share * s.scale;
    s.interceptSum += share * s.intercept;
    s.mass += share;
  }
  scalars = s;
  return k;
}

// See src/backends/plain-l1.ts.
double stepColumn(const L1State& state, int32_t column, double penalty) {
  constexpr double sufficientShare = 0.01;
  constexpr int maxHalvings = 30;
  const L1State s = state;
  const Matrix& X = s.columns;
  const auto [first, end] = extentOf(X, column);
  double slope = 0, curvature = 1e-300, largest = 1e-300;
  for (size_t at = first; at < end; at++) {
    const uint32_t row = columnAt(X, at);
    const double weighted = 2 * s.costs[row] * X.values[at], isInside = s.misses[row] > 0;
    largest += weighted * X.values[at];
    slope -= weighted * s.targets[row] * s.misses[row] * isInside;
    curvature += weighted * X.values[at] * isInside;
  }
  const double old = s.point[column];
  const double violation =
      old == 0 ? __builtin_fabs(slope) - penalty : __builtin_fabs(slope + __builtin_copysign(penalty, old));
  if (violation <= 0) return 0;
  double change = max(0.0, old - (slope + penalty) / curvature) + min(0.0, old - (slope - penalty) / curvature) - old;
  for (int halvings = 0;; halvings++, change /= 2) {
    if (halvings == maxHalvings) return violation;
    const double penalised = penalty * (__builtin_fabs(old + change) - __builtin_fabs(old));
    const double needed = sufficientShare * (slope * change + penalised);
    if (penalised + slope * change + largest * change * change / 2 <= needed) break;
    double rise = penalised;
    for (size_t at = first; at < end; at++) {
      const uint32_t row = columnAt(X, at);
      const double moved = s.misses[row] - change * s.targets[row] * X.values[at];
      // Twice the positive parts, with no branch to guess.
      const double before = s.misses[row] + __builtin_fabs(s.misses[row]), after = moved + __builtin_fabs(moved);
      rise += s.costs[row] * (after - before) * (after + before) / 4;
    }
    if (rise <= needed) break;
  }
  s.point[column] = old + change;
  for (size_t at = first; at < end; at++) {
    const uint32_t row = columnAt(X, at);
    s.misses[row] -= change * s.targets[row] * X.values[at];
  }
  return violation;
}

} // namespace
} // namespace svm
