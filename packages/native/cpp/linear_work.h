// Shares the linear models' passes among the threads. How a pass is cut depends on the data alone, and the parts' sums
// are added in order, so the bits do not depend on the number of threads.
#pragma once

#include "context.h"

namespace svm {

class LinearWork {
public:
  LinearWork(Context& context, int allowed) : context(context), loops(context.loops->linear), allowed(allowed) {}

  void multiply(const Matrix& X, Span<const int32_t> listed, const double* v, double shift, double* out) {
    share(listed.size, rowCost(X), [&](Run run) { loops.multiply(X, listed.data, run, v, shift, out); });
  }

  void addRows(const Matrix& X, Span<const int32_t> listed, const double* factors, double* v) {
    sum(listed.size, rowCost(X), X.width, 0, v,
        [&](Run run, double* part, double*) { loops.addRows(X, listed.data, run, factors, part); });
  }

  void measure(const Matrix& X, const double* mean, double* meanDots, double* norms) {
    double meanNorm = 0;
    for (int32_t j = 0; j < X.width; j++) meanNorm += mean[j] * mean[j];
    share(X.rows, rowCost(X), [&](Run run) { loops.measure(X, run, mean, meanNorm, meanDots, norms); });
  }

  // `out` has (width + 1)² entries.
  void gram(const Matrix& X, const double* weights, double* out) {
    const size_t size = size_t(X.width) + 1, stride = (size + gramStep - 1) / gramStep * gramStep;
    const double length = X.stored / (X.rows + 1.0);
    Buffer<double> padded(stride * stride);
    std::fill_n(padded.data(), stride * stride, 0);
    sum(X.rows, 1 + length * length / (X.indptr ? 16 : 128), stride * stride, 2 * gramRows * stride, padded.data(),
        [&](Run run, double* part, double* scratch) { loops.gram(X, run, weights, stride, part, scratch); });
    for (size_t i = 0; i < size; i++) std::copy_n(&padded[i * stride], i + 1, out + i * size);
  }

  // Adds up `term(run)` over `rows` rows, of a few numbers each.
  template <class Term> double total(size_t rows, Term term) {
    double result = 0;
    sum(rows, 0.7, 1, 0, &result, [&](Run run, double* part, double*) { *part += term(run); });
    return result;
  }

  bool decide(const Matrix& X, const Hyperplanes& planes, double* out) {
    std::atomic<bool> isSound{true};
    share(X.rows, rowCost(X) * (1 + planes.outputs / 8.0), [&](Run run) {
      if (!loops.decide(X, run, planes, out)) isSound.store(false);
    });
    return isSound;
  }

private:
  // In nanoseconds, the least work for a part of a sum. All parts together take at most `mostNumbers`.
  static constexpr double leastPart = 40e3;
  static constexpr size_t mostParts = 16, mostNumbers = 1 << 23;
  Context& context;
  const LinearLoops& loops;
  const int allowed;

  static double rowCost(const Matrix& X) { return 3 + X.stored / (X.rows + 1.0) * (X.indptr ? 0.6 : 0.25); }

  template <class Work> void share(size_t count, double cost, const Work& work) {
    constexpr size_t length = 64;
    const size_t runs = (count + length - 1) / length;
    context.pool.run(Pool::threadsFor(allowed, runs, length * cost), runs, length * cost, [&](size_t run, int) {
      work(Run{run * length, std::min((run + 1) * length, count)});
    });
  }

  // `work(run, part, scratch)` adds a run's share of the `length` numbers of `out` to `part`.
  template <class Work>
  void sum(size_t count, double cost, size_t length, size_t spare, double* out, const Work& work) {
    // Parts lie a cache line apart. Clearing and adding one must be a small share of its work.
    const size_t stride = (length + 7) / 8 * 8, room = stride + spare;
    const size_t worthwhile = size_t(count * cost / (leastPart + 8.0 * length));
    const size_t parts = std::max<size_t>(std::min({worthwhile, mostParts, mostNumbers / room}), 1);
    context.parts.reserve(parts > 1 || spare > 0 ? parts * room : 1);
    double* const memory = context.parts.data();
    if (parts == 1) return work(Run{0, count}, out, spare > 0 ? memory + stride : nullptr);
    const double each = count * cost / parts;
    context.pool.run(Pool::threadsFor(allowed, parts, each), parts, each, [&](size_t part, int) {
      double* own = memory + part * room;
      std::fill_n(own, length, 0);
      work(Run{count * part / parts, count * (part + 1) / parts}, own, own + stride);
    });
    for (size_t part = 0; part < parts; part++)
      for (size_t j = 0; j < length; j++) out[j] += memory[part * room + j];
    if (context.parts.size() > (1 << 20)) context.parts = Buffer<double>();
  }
};

} // namespace svm
