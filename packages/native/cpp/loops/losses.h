// The losses of @svm/linear's src/losses.ts, and their sums over the rows.
#pragma once

#include "rows.h"

namespace svm {
namespace {

SVM_INLINE double logLoss(double margin) {
  return max(-margin, 0.0) + __builtin_log1p(__builtin_exp(-__builtin_fabs(margin)));
}

SVM_INLINE double entropyTerm(double p) { return p > 0 ? -p * __builtin_log(p) : 0; }

// Every loss but the logistic one, for a vector of rows.
struct MarginLoss {
  const bool isSigned, isSquared;
  const double epsilon, softness;

  explicit MarginLoss(const LossTerms& terms)
      : isSigned(terms.name <= LossName::squaredHinge),
        isSquared(terms.name == LossName::squaredHinge || terms.name == LossName::squaredEpsilonInsensitive),
        epsilon(terms.epsilon), softness(isSquared ? 0.5 : 0) {}

  SVM_INLINE Doubles value(Doubles f, Doubles target) const {
    const Doubles miss = max(Doubles{}, isSigned ? 1 - target * f : abs<double>(f - target) - epsilon);
    return isSquared ? miss * miss : miss;
  }

  struct Range {
    Doubles lower, upper;
  };

  // Of β.
  SVM_INLINE Range rangeOf(Doubles target, Doubles cost) const {
    const Doubles bound = isSquared ? splat(infinity) : cost;
    if (!isSigned) return {-bound, bound};
    return {target > 0 ? Doubles{} : -bound, target < 0 ? Doubles{} : bound};
  }

  SVM_INLINE Doubles gain(Doubles beta, Doubles target, Doubles cost) const {
    const Doubles linear = beta * target - epsilon * abs<double>(beta);
    if (!isSquared) return linear;
    return beta == 0 ? Doubles{} : linear - beta * beta / (4 * cost);
  }
};

// One vector's worth of a run. Past the run's end it reads zeros, which are rows that cost nothing.
struct Lanes {
  const size_t at, count;

  SVM_INLINE Doubles operator()(const double* array) const {
    if (count == doubles) return load(array + at);
    Doubles v = {};
    __builtin_memcpy(&v, array + at, count * sizeof(double));
    return v;
  }

  SVM_INLINE void write(double* array, Doubles v) const { __builtin_memcpy(array + at, &v, count * sizeof(double)); }
};

template <class Term> SVM_INLINE double sumOver(Run run, Term term) {
  Doubles total = {};
  size_t at = run.first;
  for (; at + doubles <= run.end; at += doubles) total += term(Lanes{at, doubles});
  return sumOf(at < run.end ? total + term(Lanes{at, run.end - at}) : total);
}

double totalLoss(const LossTerms& terms, Run run, const double* decisions) {
  if (terms.name != LossName::log) {
    const MarginLoss loss(terms);
    return sumOver(run, [&](Lanes of) { return of(terms.costs) * loss.value(of(decisions), of(terms.targets)); });
  }
  double total = 0;
  for (size_t row = run.first; row < run.end; row++)
    total += terms.costs[row] * logLoss(terms.targets[row] * decisions[row]);
  return total;
}

double totalGain(const LossTerms& terms, Run run, const double* beta) {
  if (terms.name != LossName::log) {
    const MarginLoss loss(terms);
    return sumOver(run, [&](Lanes of) { return loss.gain(of(beta), of(terms.targets), of(terms.costs)); });
  }
  double total = 0;
  for (size_t row = run.first; row < run.end; row++) {
    const double share = beta[row] * terms.targets[row] / terms.costs[row];
    if (beta[row] != 0) total += terms.costs[row] * (entropyTerm(share) + entropyTerm(1 - share));
  }
  return total;
}

double totalSlope(const LossTerms& terms, Run run, const double* decisions, double shift) {
  const MarginLoss loss(terms);
  return sumOver(run, [&](Lanes of) {
    const Doubles f = of(decisions) + shift, target = of(terms.targets), cost = of(terms.costs);
    return loss.value(f, target) == 0 ? Doubles{} : f > target ? cost : -cost;
  });
}

double takeExcess(size_t rows, const double* costs, double* beta, double excess, double bound, double* changes) {
  const double side = (excess > 0) - (excess < 0);
  const auto offered = [&](Lanes of) {
    const Doubles size = side * of(beta);
    return ((size > 0) & (size < bound * of(costs))) ? of(beta) : Doubles{};
  };
  const double available = sumOver({0, rows}, offered);
  const double share = __builtin_fabs(available) > __builtin_fabs(excess) ? excess / available : 1;
  sumOver({0, rows}, [&](Lanes of) {
    const Doubles change = -share * offered(of);
    of.write(changes, change);
    of.write(beta, of(beta) + change);
    return change;
  });
  return available;
}

void settle(const LossTerms& terms, size_t rows, const double* beta, const double* decisions, double clear,
            int32_t* isSettled) {
  const MarginLoss loss(terms);
  sumOver({0, rows}, [&](Lanes of) {
    const Doubles residual = of(decisions) - of(terms.targets);
    const auto [lower, upper] = loss.rangeOf(of(terms.targets), of(terms.costs));
    const auto isHeld = ((residual > clear) & (of(beta) == lower)) | ((residual < -clear) & (of(beta) == upper));
    for (size_t lane = 0; lane < of.count; lane++) isSettled[of.at + lane] = isHeld[lane] & 1;
    return residual;
  });
}

double smooth(const LossTerms& terms, Run run, const Smoothing& given) {
  const Smoothing s = given;
  const MarginLoss loss(terms);
  const double damping = 1 / (1 + s.sigma * loss.softness);
  const Doubles zero = {};
  return sumOver(run, [&](Lanes of) {
    const Doubles target = of(terms.targets), rate = s.sigma * of(terms.costs), change = of(s.change);
    const auto [lower, upper] = loss.rangeOf(target, of(terms.costs));
    const Doubles pull = of(s.centre) + rate * (target - of(s.decisions) - s.step * change);
    const Doubles free = damping * (pull - max(-rate * loss.epsilon, min(pull, rate * loss.epsilon)));
    const Doubles beta = max(lower, min(free, upper));
    of.write(s.beta, beta);
    of.write(s.curvature, ((beta == free) & (free != 0)) ? damping * rate : zero);
    return beta * change;
  });
}

} // namespace
} // namespace svm
