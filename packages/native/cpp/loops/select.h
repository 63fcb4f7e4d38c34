// The choice of a working set, as in @svm/qp's src/backends/plain-select.ts. Conditions are joined by `&` and `|`,
// since a branch on a variable's bound cannot be predicted.
#pragma once

#include "steps.h"

namespace svm {
namespace {

// From this grade on, which is 55% of the worst, a variable violates much.
constexpr int much = 563;

// `value` where the condition holds, else 0.
SVM_INLINE double masked(double value, bool condition) {
  int64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  bits &= -int64_t(condition);
  __builtin_memcpy(&value, &bits, sizeof bits);
  return value;
}

SVM_INLINE int isUnsettled(const State& s, int32_t i, double least, double most) {
  const double x = s.x[i], gradient = s.gradient[i];
  return (int(x < s.upper[i]) & int(gradient <= most)) | (int(x > s.lower[i]) & int(gradient >= least));
}

void shrink(const State& s) {
  for (int32_t group = 0, k = 0, staying = 0; group < s.header->groups; group++) {
    for (const int32_t end = s.activeStarts[group + 1]; k < end; k++) {
      const int32_t i = s.scratch[k - staying] = s.active[staying] = s.active[k];
      staying += isUnsettled(s, i, s.leastRising[group], s.mostFalling[group]);
    }
    s.activeStarts[group + 1] = staying;
  }
}

double findExtremes(const State& s) {
  Header& h = *s.header;
  const double *x = s.x, *gradient = s.gradient, *lower = s.lower, *upper = s.upper;
  double violation = 0;
  int32_t unsettled = 0;
  for (int32_t group = 0; group < h.groups; group++) {
    const int32_t *first = s.active + s.activeStarts[group], *last = s.active + s.activeStarts[group + 1];
    double least = infinity, most = -infinity;
    int32_t rising = 0, falling = 0;
    for (const int32_t* at = first; at < last; at++) {
      const int32_t i = *at;
      if (__builtin_expect(gradient[i] + masked(infinity, !(x[i] < upper[i])) < least, 0)) least = gradient[rising = i];
      if (__builtin_expect(gradient[i] - masked(infinity, !(x[i] > lower[i])) > most, 0)) most = gradient[falling = i];
    }
    for (const int32_t* at = first; at < last; at++) unsettled += isUnsettled(s, *at, least, most);
    s.leastRising[group] = least;
    s.mostFalling[group] = most;
    if (!(most - least > violation)) continue;
    violation = most - least;
    h.worstRising = rising;
    h.worstFalling = falling;
  }
  h.settled = s.activeStarts[h.groups] - unsettled;
  return violation;
}

// Lists the violators that are not yet chosen, and counts their bins. Returns how many there are.
// `scratch` takes the list, and `totals`, which is free until the round ends, takes each one's bin.
int32_t grade(const State& s, int32_t salt, double violation) {
  const double scale = (grades - 1) / violation;
  __builtin_memset(s.histogram, 0, 2 * rankings * grades * sizeof(int32_t));
  int32_t count = 0, *binOf = reinterpret_cast<int32_t*>(s.totals);
  for (int32_t group = 0; group < s.header->groups; group++) {
    const double least = s.leastRising[group], most = s.mostFalling[group];
    const int32_t listed = count;
    for (int32_t k = s.activeStarts[group], end = s.activeStarts[group + 1]; k < end; k++) {
      const int32_t i = s.active[k];
      const double riseGain = masked(most - s.gradient[i], s.x[i] < s.upper[i]);
      const double fallGain = masked(s.gradient[i] - least, s.x[i] > s.lower[i]);
      const double gain = max(riseGain, fallGain);
      s.scratch[count] = i;
      binOf[count] =
          (2 * (group % 2) + !(riseGain > fallGain)) * grades + int32_t(max(min(gain * scale, grades - 1.0), 0.0));
      count += int(gain > 0) & int(!s.marks[i]);
    }
    for (int32_t k = listed; k < count; k++) {
      const int32_t rank = binOf[k] % grades;
      if (salt != 0 && rank >= much)
        binOf[k] += much + int32_t((uint32_t(s.scratch[k] ^ salt) * 0x9e3779b1u >> 12) % (grades - much)) - rank;
      s.histogram[binOf[k]]++;
    }
  }
  return count;
}

// How many to take from each bin. The rankings share the room equally, then pass on what they cannot use.
int32_t* setQuotas(const State& s, int32_t room) {
  int32_t* quotas = s.histogram + rankings * grades;
  const int used = s.header->groups > 1 ? rankings : 2;
  for (int turn = 0; turn < 2 * used; turn++) {
    int32_t share = turn < used ? room / (used - turn) : room;
    for (int lowest = turn % used * grades, bin = lowest + grades - 1; bin >= lowest && share > 0; bin--) {
      const int32_t taken = min(s.histogram[bin] - quotas[bin], share);
      quotas[bin] += taken;
      share -= taken;
      room -= taken;
    }
  }
  return quotas;
}

void markChosen(const State& s, int32_t keep, int32_t salt, double violation) {
  Header& h = *s.header;
  int32_t kept = 0, fresh = 0;
  for (int32_t k = 0; k < h.recent && kept < min(keep, h.capacity - 2); k++) {
    const int32_t i = s.recent[k];
    if (!(s.x[i] > s.lower[i] && s.x[i] < s.upper[i])) continue;
    s.marks[i] = 1;
    s.recent[h.capacity + kept++] = i;
  }
  auto choose = [&](int32_t i) { s.marks[s.recent[fresh++] = i] = 1; };
  if (!s.marks[h.worstRising]) choose(h.worstRising);
  if (!s.marks[h.worstFalling]) choose(h.worstFalling);
  const int32_t count = grade(s, salt, violation), *binOf = reinterpret_cast<int32_t*>(s.totals);
  int32_t* quotas = setQuotas(s, h.capacity - kept - fresh);
  for (int32_t k = 0; k < count; k++) {
    if (quotas[binOf[k]] == 0) continue;
    quotas[binOf[k]]--;
    choose(s.scratch[k]);
  }
  __builtin_memmove(s.recent + fresh, s.recent + h.capacity, kept * sizeof(int32_t));
  h.recent = fresh + kept;
}

template <class T> void select(const State& s, int32_t keep, int32_t salt, double violation, double unit) {
  Header& h = *s.header;
  const bool takesAll = s.activeStarts[h.groups] <= h.capacity;
  if (!takesAll) markChosen(s, keep, salt, violation);
  int32_t size = 0, segments = 0;
  s.segmentStarts[0] = 0;
  for (int32_t group = 0; group < h.groups; group++) {
    const double middle = s.leastRising[group] / 2 + s.mostFalling[group] / 2;
    for (int32_t k = s.activeStarts[group], end = s.activeStarts[group + 1]; k < end && size < h.capacity; k++) {
      const int32_t i = s.active[k];
      if (!takesAll && !s.marks[i]) continue;
      s.marks[i] = 0;
      s.set[size] = i;
      static_cast<T*>(s.slopes)[size] = __builtin_isfinite(middle) ? T((s.gradient[i] - middle) / unit) : 0;
      assign<T>(s, size++, s.x[i]);
    }
    if (size > s.segmentStarts[segments]) s.segmentStarts[++segments] = size;
  }
  h.setSize = size;
  h.segments = segments;
  h.steps = h.turn = h.idle = 0;
}

} // namespace
} // namespace svm
