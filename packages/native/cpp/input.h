// The caller's rows, and their way through a column transform. @svm/kernels's src/column-transform.ts does the same.
#pragma once

#include "buffer.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace svm {

template <class T> struct Span {
  T* data = nullptr;
  size_t size = 0;
  T& operator[](size_t k) const { return data[k]; }
  T* begin() const { return data; }
  T* end() const { return data + size; }
};

// A dense matrix has no `indptr`. Another thread may be writing to these arrays, so each index is checked as it is
// read.
struct Input {
  Span<const double> values;
  Span<const int32_t> indptr, indices;
  int32_t rows, cols;

  struct Extent {
    size_t start, end;
  };

  // Nothing, for a row whose bounds are wrong.
  Extent extentOf(int32_t row, bool& isSound) const {
    if (!indptr.data) return {size_t(row) * cols, size_t(row + 1) * cols};
    const int32_t start = indptr[row], end = indptr[row + 1];
    isSound = isSound && start >= 0 && start <= end && size_t(end) <= values.size;
    return isSound ? Extent{size_t(start), size_t(end)} : Extent{0, 0};
  }
};

// A transformed row: its values other than 0, by rising position.
struct Row {
  Buffer<int32_t> positions;
  Buffer<double> values;
  int32_t length = 0;
  double norm = 0;

  void reserve(size_t capacity) {
    positions.reserve(capacity);
    values.reserve(capacity);
  }
};

class Transform {
public:
  // The position that stands for all the columns that the transform has never seen.
  const int32_t width;

  Transform(Span<const int32_t> used, Span<const double> centre, bool isManhattan)
      : width(int32_t(used.size)), columns(used.begin(), used.end()), origin(centre.begin(), centre.end()),
        isManhattan(isManhattan) {
    require(used.size == centre.size && used.size < INT32_MAX / 2, "the origin must have a value for each column");
    for (int32_t position = 0; position < width; position++) {
      require(columns[position] > (position > 0 ? columns[position - 1] : -1), "the columns must rise");
      if (origin[position] != 0) shifted.push_back(position);
    }
    shifted.push_back(INT32_MAX);
    const size_t span = width > 0 ? size_t(columns.back()) + 1 : 0;
    keptColumns = span == size_t(width) ? width : 0;
    if (keptColumns > 0 || span > 65536 + 16 * size_t(width)) return;
    table.assign(span, -1);
    for (int32_t position = 0; position < width; position++) table[columns[position]] = position;
  }

  // The room that `apply` needs for a row that stores this many values.
  size_t capacityFor(size_t stored) const { return std::min(stored + shifted.size(), size_t(width) + 1) + 1; }

  // Returns false if the row's indices are wrong, or it has outgrown `out`.
  bool apply(const Input& input, int32_t row, Row& out) const {
    bool isSound = true;
    const auto [start, end] = input.extentOf(row, isSound);
    if (!isSound || capacityFor(end - start) > out.values.size()) return false;
    int32_t* positions = out.positions.data();
    double *values = out.values.data(), unseen = 0;
    int32_t length = 0;
    const auto add = [&](int32_t position, double value) {
      positions[length] = position;
      values[length] = value;
      length += value != 0;
    };
    if (!input.indptr.data && input.cols == keptColumns) {
      for (int32_t k = 0; k < width; k++) add(k, input.values[start + k] - origin[k]);
    } else {
      // A zero that the row leaves out is no zero in a shifted column.
      const int32_t* pending = shifted.data();
      int32_t last = -1;
      for (size_t at = start; at < end; at++) {
        const int32_t column = input.indptr.data ? input.indices[at] : int32_t(at - start);
        if (column <= last) return false;
        const int32_t position = positionOf(last = column);
        const double value = input.values[at];
        if (position < 0) {
          unseen += isManhattan ? std::fabs(value) : value * value;
          continue;
        }
        for (; *pending < position; pending++) add(*pending, -origin[*pending]);
        pending += *pending == position;
        add(position, value - origin[position]);
      }
      for (; *pending < width; pending++) add(*pending, -origin[*pending]);
      add(width, isManhattan ? unseen : std::sqrt(unseen));
    }
    out.length = length;
    out.norm = normOf(values, length);
    return true;
  }

private:
  std::vector<int32_t> columns, table, shifted;
  std::vector<double> origin;
  bool isManhattan;
  // Columns below this keep their numbers.
  int32_t keptColumns;

  int32_t positionOf(int32_t column) const {
    if (keptColumns > 0) return column < keptColumns ? column : -1;
    if (!table.empty()) return size_t(column) < table.size() ? table[column] : -1;
    const auto found = std::lower_bound(columns.begin(), columns.end(), column);
    return found != columns.end() && *found == column ? int32_t(found - columns.begin()) : -1;
  }

  // Four sums, which the processor adds side by side.
  double normOf(const double* values, int32_t length) const {
    const auto term = [&](int32_t k) { return isManhattan ? std::fabs(values[k]) : values[k] * values[k]; };
    double sums[4] = {};
    int32_t k = 0;
    for (; k + 4 <= length; k += 4)
      for (int part = 0; part < 4; part++) sums[part] += term(k + part);
    for (; k < length; k++) sums[0] += term(k);
    return sums[0] + sums[1] + (sums[2] + sums[3]);
  }
};

} // namespace svm
