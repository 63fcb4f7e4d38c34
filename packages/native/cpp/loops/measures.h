// Dot products and distances between streamed rows and the rows of a panel.
//
//     panel                  lane 0  lane 1  lane 2 …        tile             lane 0  lane 1  lane 2 …
//     column 0 (a line)      y₀₀     y₁₀     y₂₀             streamed row 0   m       m       m
//     column 1               y₀₁     y₁₁     y₂₁             streamed row 1   m       m       m
//
// Each value of a streamed row is broadcast against its column's line, so every lane sums in the order of the columns,
// whatever else is in the panel. A sparse panel has lines only for the columns that it uses: `slots` leads to them, and
// line 0 is zeros.
#pragma once

#include "../loops.h"
#include "simd.h"

namespace svm {
namespace {

// Dense rows go this many at a time, so that one load of a line serves them all.
constexpr int groupRows = 6;
constexpr int tileRows = 8 * groupRows;
// A group's sums must fit in the registers, of which AVX2 has 16 and the others 32.
constexpr int groupVectors = SVM_BYTES == 32 ? 2 : 4;

// Each of these adds one column's term to a sum. If the term is shared, a distance is ‖x‖ + ‖y‖ − 2 × that sum.
template <class T> struct Product {
  static constexpr bool isShared = true;
  static SVM_INLINE Vec<T> add(Vec<T> sum, Vec<T> x, Vec<T> y) {
    if constexpr (T(0.5) == 0) return sum + pairProducts(x, y);
    else return mulAdd(x, y, sum);
  }
};
// Of rows whose signs are split, so that no value is negative.
template <class T> struct Overlap {
  static constexpr bool isShared = true;
  static SVM_INLINE Vec<T> add(Vec<T> sum, Vec<T> x, Vec<T> y) { return sum + min(x, y); }
};
template <class T> struct SquaredDifference {
  static constexpr bool isShared = false;
  static SVM_INLINE Vec<T> add(Vec<T> sum, Vec<T> x, Vec<T> y) { return mulAdd(x - y, x - y, sum); }
};
template <class T> struct AbsoluteDifference {
  static constexpr bool isShared = false;
  static SVM_INLINE Vec<T> add(Vec<T> sum, Vec<T> x, Vec<T> y) { return sum + abs<T>(x - y); }
};

// W is the type of a word, and T that of a kernel value.
template <class W, class T> class Panel {
public:
  // The lanes in a line, with padding.
  const int line;

  Panel(const Kernel& kernel, const Side& lanes, const Scratch& scratch)
      : line((lanes.count + width - 1) / width * width), kernel(kernel), lanes(lanes), slots(scratch.slots),
        lines(static_cast<W*>(scratch.panel)) {
    for (int lane = 0; lane < line; lane++) norms[lane] = lane < lanes.count ? normOf(lanes.rows, lanes.list[lane]) : 0;
    kernel.isDense ? packDense() : packSparse();
  }

  ~Panel() {
    for (int lane = 0; !kernel.isDense && lane < lanes.count; lane++) {
      const int32_t row = lanes.list[lane], *columns = lanes.rows.indices + lanes.rows.starts[row];
      for (int32_t k = 0, length = lanes.rows.lengths[row]; k < length; k++) slots[columns[k]] = 0;
    }
  }

  // Writes a line of `tile` for each of up to `tileRows` streamed rows, from `first` on.
  void measure(const Side& streamed, int32_t first, int count, T* tile) const {
    const Tile rows{streamed.rows, streamed.list + first, count, streamed.count - first, tile};
    if constexpr (W(0.5) != 0) {
      const bool isManhattan = kernel.measure == Measure::manhattan;
      if (kernel.isDense && isManhattan) return fill<AbsoluteDifference<W>, true>(rows);
      if (kernel.isDense && kernel.isExact) return fill<SquaredDifference<W>, true>(rows);
      if (!kernel.isDense) return isManhattan ? fill<Overlap<W>, false>(rows) : fill<Product<W>, false>(rows);
    }
    fill<Product<W>, true>(rows);
  }

private:
  static constexpr int width = lanesOf<W>;
  // A distance below this share of ‖x‖ + ‖y‖ has lost ten bits or more, and is worked out again from differences.
  static constexpr T cancelled = T(1) / 1024;
  struct Tile {
    const Rows& rows;
    const int32_t* list;
    // `listed` counts the rows of later tiles too.
    int32_t count, listed;
    T* out;
  };
  const Kernel& kernel;
  const Side& lanes;
  int32_t* const slots;
  W* const lines;
  alignas(64) W norms[maxLineVectors * width];

  static const W* valuesOf(const Rows& rows, int32_t row) {
    return static_cast<const W*>(rows.values) + rows.starts[row];
  }
  static W normOf(const Rows& rows, int32_t row) { return static_cast<const W*>(rows.norms)[row]; }

  // A few columns at a time, so that the lines being written stay in the cache. Spare lanes repeat the last row.
  void packDense() {
    const size_t step = line, columns = kernel.width;
    for (size_t first = 0; first < columns; first += 32) {
      for (int lane = 0; lane < line; lane++) {
        const W* values = valuesOf(lanes.rows, lanes.list[min(lane, lanes.count - 1)]);
        for (size_t k = first, end = min(first + 32, columns); k < end; k++) lines[k * step + lane] = values[k];
      }
    }
    for (int lane = lanes.count; lane < line; lane++) norms[lane] = norms[lanes.count - 1];
  }

  void packSparse() {
    int32_t used = 1;
    for (int lane = 0; lane < lanes.count; lane++) {
      const int32_t row = lanes.list[lane], *columns = lanes.rows.indices + lanes.rows.starts[row];
      for (int32_t k = 0, length = lanes.rows.lengths[row]; k < length; k++) {
        const int32_t slot = slots[columns[k]];
        slots[columns[k]] = slot ? slot : used;
        used += !slot;
      }
    }
    __builtin_memset(lines, 0, sizeof(W) * used * line);
    for (int lane = 0; lane < lanes.count; lane++) {
      const int32_t row = lanes.list[lane], *columns = lanes.rows.indices + lanes.rows.starts[row];
      const W* values = valuesOf(lanes.rows, row);
      for (int32_t k = 0, length = lanes.rows.lengths[row]; k < length; k++)
        lines[size_t(slots[columns[k]]) * line + lane] = values[k];
    }
  }

  template <class Term, bool isDense, int vectors = maxLineVectors> void fill(const Tile& tile) const {
    if constexpr (vectors > 1) {
      if (line < vectors * width) return fill<Term, isDense, vectors - 1>(tile);
    }
    if constexpr (isDense) {
      for (int first = 0; first < tile.count; first += groupRows) {
        denseGroup<Term, vectors, 0, (vectors < groupVectors ? vectors : groupVectors)>(tile, first);
        if constexpr (vectors > groupVectors)
          denseGroup<Term, vectors, groupVectors, vectors - groupVectors>(tile, first);
      }
    } else {
      for (int k = 0; k < tile.count; k++) sparseRow<Term, vectors>(tile, k);
    }
  }

  template <class Term> SVM_INLINE Vec<W> put(Vec<W> sum, W norm, int lane, T* out) const {
    if (Term::isShared && kernel.measure != Measure::dot) sum = (load(norms + lane) + norm) - (sum + sum);
    store(out + lane, __builtin_convertvector(sum, Vec<T>));
    return sum;
  }

  // Does `count` of the line's vectors, from `from` on. A short last group repeats its last row.
  template <class Term, int vectors, int from, int count>
  SVM_INLINE void denseGroup(const Tile& tile, int first) const {
    const W* x[groupRows];
    Vec<W> sums[groupRows][count] = {};
#pragma GCC unroll 6
    for (int i = 0; i < groupRows; i++) x[i] = valuesOf(tile.rows, tile.list[min(first + i, tile.count - 1)]);
    const size_t columns = kernel.width;
    const W* y = lines + from * width;
    const auto addColumn = [&](size_t k) __attribute__((always_inline)) {
#pragma GCC unroll 6
      for (int i = 0; i < groupRows; i++) {
#pragma GCC unroll 4
        for (int j = 0; j < count; j++) sums[i][j] = Term::add(sums[i][j], splat(x[i][k]), load(y + j * width));
      }
      y += vectors * width;
    };
    size_t k = 0;
    if (columns >= 64) {
      // Long rows come from main memory, so the next group's are fetched while this one is summed: a cache line of each
      // for every run of columns. Where two calls share a group, they take turns at the lines.
      constexpr size_t perLine = 64 / sizeof(W), run = vectors > groupVectors ? 2 * perLine : perLine;
      const W* next[groupRows];
      for (int i = 0; i < groupRows; i++)
        next[i] = valuesOf(tile.rows, tile.list[min(first + groupRows + i, tile.listed - 1)]) + (from > 0) * perLine;
      for (; k + run <= columns; k += run) {
        for (int i = 0; i < groupRows; i++) __builtin_prefetch(next[i] + k, 0, 2);
#pragma GCC unroll 4
        for (size_t at = 0; at < run; at++) addColumn(k + at);
      }
    }
    for (; k < columns; k++) addColumn(k);
#pragma GCC unroll 6
    for (int i = 0; i < groupRows; i++) {
      const W norm = normOf(tile.rows, tile.list[min(first + i, tile.count - 1)]);
#pragma GCC unroll 4
      for (int j = 0; j < count; j++)
        put<Term>(sums[i][j], norm, (from + j) * width, tile.out + (first + i) * vectors * width);
    }
  }

  template <class Term, int vectors> SVM_INLINE void sparseRow(const Tile& tile, int place) const {
    const int32_t row = tile.list[place], *columns = tile.rows.indices + tile.rows.starts[row];
    const W* x = valuesOf(tile.rows, row);
    Vec<W> sums[vectors] = {};
    for (int32_t k = 0, length = tile.rows.lengths[row]; k < length; k++) {
      const W* y = lines + size_t(slots[columns[k]]) * (vectors * width);
#pragma GCC unroll 4
      for (int j = 0; j < vectors; j++) sums[j] = Term::add(sums[j], splat(x[k]), load(y + j * width));
    }
    const W norm = normOf(tile.rows, row);
    T* const out = tile.out + place * vectors * width;
    Vec<W> least = splat(W(infinity));
#pragma GCC unroll 4
    for (int j = 0; j < vectors; j++) least = min(put<Term>(sums[j], norm, j * width, out), least);
    // Rows that close have nearly equal norms, so 3‖x‖ is more than ‖x‖ + ‖y‖ wherever it matters.
    if (kernel.isExact && reduce<W, SVM_BYTES>(least, [](auto a, auto b) { return min(a, b); }) < 3 * cancelled * norm)
      repair(tile.rows, row, out);
  }

  void repair(const Rows& rows, int32_t row, T* distances) const {
    for (int lane = 0; lane < lanes.count; lane++)
      if (distances[lane] < (normOf(rows, row) + norms[lane]) * cancelled)
        distances[lane] = T(directDistance(rows, row, lanes.list[lane]));
  }

  double directDistance(const Rows& rows, int32_t rowX, int32_t rowY) const {
    const int32_t *columnsX = rows.indices + rows.starts[rowX],
                  *columnsY = lanes.rows.indices + lanes.rows.starts[rowY];
    const int32_t endX = rows.lengths[rowX], endY = lanes.rows.lengths[rowY];
    const W *x = valuesOf(rows, rowX), *y = valuesOf(lanes.rows, rowY);
    double sum = 0;
    for (int32_t i = 0, j = 0; i < endX || j < endY;) {
      const int32_t order = i == endX ? 1 : j == endY ? -1 : columnsX[i] - columnsY[j];
      const double difference = (order <= 0 ? double(x[i++]) : 0) - (order >= 0 ? double(y[j++]) : 0);
      sum += kernel.measure == Measure::manhattan ? __builtin_fabs(difference) : difference * difference;
    }
    return sum;
  }
};

} // namespace
} // namespace svm
