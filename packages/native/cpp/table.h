// A kernel's rows, packed in the quickest format that holds them.
#pragma once

#include "context.h"

namespace svm {

// In the order of src/kernels.ts.
enum class Method { quickest, floats, exact };

class Table {
public:
  const Transform transform;
  const int32_t count;
  Kernel kernel;
  Format format;
  Storage storage;
  // The words of a row, on average and at most.
  double meanLength = 0;
  size_t longest = 0;

  // Writes each row's norm to `norms`.
  Table(Context& context, int threads, Kernel given, Method method, Transform&& columns, const Input& input,
        Span<const int32_t> rows, double* norms)
      : transform(std::move(columns)), count(int32_t(rows.size)), kernel(given) {
    const Format floats = chooseFormats(context, method, input, rows);
    if (!fill(context, threads, input, rows, norms)) {
      require(format.word == Word::int16, "the matrix has an index out of order or range");
      format = floats;
      require(fill(context, threads, input, rows, norms), "the matrix has an index out of order or range");
    }
    // Up to γ‖x‖² = 1000, cancellation in ‖x‖² + ‖y‖² − 2x·y costs the kernel value at most ten bits.
    const double largest = count > 0 ? *std::max_element(norms, norms + count) : 0;
    const bool isRbf = kernel.measure == Measure::squaredDistance && kernel.curve == Curve::exp;
    kernel.isExact =
        kernel.measure != Measure::dot && (method == Method::exact || !isRbf || !(kernel.scale * largest <= 1000));
    kernel.word = format.word;
    kernel.isDense = format.isDense;
    // The last column, of values that the other side lacks, counts only in a direct difference.
    kernel.width = format.word == Word::int16 ? format.stride : transform.width + kernel.isExact;
    if (format.word == Word::int16)
      kernel.scale *= kernel.curve == Curve::expOfRoot ? format.step : format.step * format.step;
    for (int32_t row = 0; !format.isDense && row < count; row++) {
      meanLength += double(storage.rows().lengths[row]) / count;
      longest = std::max(longest, size_t(storage.rows().lengths[row]));
    }
    if (format.isDense) meanLength = kernel.width;
  }

  // The room that any of these rows needs once it is transformed.
  size_t capacityFor(const Input& input, Span<const int32_t> rows) const {
    size_t most = input.indptr.data ? 0 : input.cols;
    bool isSound = true;
    for (size_t k = 0; input.indptr.data && k < rows.size; k++) {
      const auto [start, end] = input.extentOf(rows[k], isSound);
      most = std::max(most, end - start);
    }
    return transform.capacityFor(most);
  }

private:
  // Sets the format to try first, judged on a sample, and returns the one that holds any rows.
  Format chooseFormats(Context& context, Method method, const Input& input, Span<const int32_t> rows) {
    context.prepareThreads(1, 1, 0, [&](ThreadMemory& own) { own.row.reserve(capacityFor(input, rows)); });
    Row& row = context.memory[0].row;
    const size_t sampled = std::min<size_t>(rows.size, 24);
    double stored = 0, least = INFINITY;
    bool areWhole = true;
    for (size_t k = 0; k < sampled && transform.apply(input, rows[k * rows.size / sampled], row); k++) {
      stored += double(row.length) / sampled;
      for (int32_t at = 0; at < row.length; at++) {
        least = std::min(least, std::fabs(row.values[at]));
        areWhole = areWhole && row.values[at] == std::floor(row.values[at]);
      }
    }
    // A sparse value costs a little more than a dense one, and an int16 word does two columns for the price of one.
    const int32_t width = transform.width;
    const bool isManhattan = kernel.measure == Measure::manhattan;
    format = {kernel.word, stored > 0.6 * width, width + 1, 1, isManhattan};
    const Format floats = format;
    const bool mayBeInt16 = method == Method::quickest && kernel.word == Word::f32 && !isManhattan;
    if (mayBeInt16 && width >= 16 && stored > 0.35 * width && least > 1e-9)
      format = {Word::int16, true, width / 2 + 1, areWhole ? 1 : least, false};
    return floats;
  }

  bool fill(Context& context, int allowed, const Input& input, Span<const int32_t> rows, double* norms) {
    const size_t capacity = capacityFor(input, rows);
    const double cost = 30 + 2.0 * input.values.size / std::max(input.rows, 1);
    const int threads =
        context.prepareThreads(allowed, rows.size, cost, [&](ThreadMemory& own) { own.row.reserve(capacity); });
    storage = Storage();
    storage.reserve(format, rows.size, [&](size_t k) {
      bool isSound = true;
      const auto [start, end] = input.extentOf(rows[k], isSound);
      const double* values = input.values.data;
      return transform.capacityFor(input.indptr.data ? end - start
                                                     : end - start - std::count(values + start, values + end, 0.0));
    });
    std::atomic<bool> fits{true};
    context.pool.run(threads, rows.size, cost, [&](size_t k, int thread) {
      Row& row = context.memory[thread].row;
      if (!fits.load(std::memory_order_relaxed)) return;
      if (transform.apply(input, rows[k], row) && storage.write(format, k, row)) norms[k] = row.norm;
      else fits = false;
    });
    return fits;
  }
};

} // namespace svm
