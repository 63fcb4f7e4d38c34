// Rows in the form that the loops read: dense or sparse, as floats or as 16-bit whole numbers.
#pragma once

#include "input.h"
#include "loops.h"

#include <cstring>

namespace svm {

struct Format {
  Word word;
  bool isDense;
  // The words that a dense row takes.
  int32_t stride;
  // Of int16 words: the value that 1 stands for.
  double step;
  // Of sparse rows: whether column j is held as two, 2j for values above 0 and 2j + 1 for the sizes of those below.
  // That keeps every Manhattan distance, and makes it ‖x‖₁ + ‖y‖₁ − 2 Σ min(xⱼ, yⱼ).
  bool splitsSigns;

  size_t wordBytes() const { return word == Word::f64 ? 8 : 4; }
};

class Storage {
public:
  // `capacityOf` gives the most values that each sparse row will have.
  template <class Capacity> void reserve(const Format& format, size_t count, Capacity capacityOf) {
    starts.reserve(count + 1);
    lengths.reserve(count);
    norms.reserve(count * format.wordBytes());
    starts[0] = 0;
    for (size_t row = 0; row < count; row++)
      starts[row + 1] = starts[row] + (format.isDense ? format.stride : capacityOf(row));
    // The loops prefetch a little past a row's start.
    values.reserve(starts[count] * format.wordBytes() + 512);
    indices.reserve(format.isDense ? 0 : starts[count]);
  }

  // Returns false, and leaves a row of zeros, if the format cannot hold the row.
  bool write(const Format& format, size_t place, const Row& row) {
    const bool fits = format.word == Word::int16 ? writeInt16(format, place, row)
                      : format.word == Word::f32 ? writeFloats<float>(format, place, row)
                                                 : writeFloats<double>(format, place, row);
    if (!fits) clear(format, place);
    return fits;
  }

  void clear(const Format& format, size_t place) {
    const size_t bytes = format.wordBytes();
    lengths[place] = 0;
    std::memset(&norms[place * bytes], 0, bytes);
    if (format.isDense) std::memset(&values[starts[place] * bytes], 0, format.stride * bytes);
  }

  Rows rows() const { return {values.data(), indices.data(), starts.data(), lengths.data(), norms.data()}; }
  size_t bytes() const { return values.size() + norms.size() + 4 * (indices.size() + 3 * lengths.size()); }

private:
  Buffer<char> values, norms;
  Buffer<int32_t> indices, lengths;
  Buffer<size_t> starts;

  template <class T> bool writeFloats(const Format& format, size_t place, const Row& row) {
    T* out = reinterpret_cast<T*>(values.data()) + starts[place];
    if (format.isDense) {
      clear(format, place);
      for (int32_t k = 0; k < row.length; k++) out[row.positions[k]] = T(row.values[k]);
    } else {
      if (size_t(row.length) > starts[place + 1] - starts[place]) return false;
      for (int32_t k = 0; k < row.length; k++) {
        const double value = row.values[k];
        indices[starts[place] + k] = format.splitsSigns ? 2 * row.positions[k] + (value < 0) : row.positions[k];
        out[k] = T(format.splitsSigns ? std::fabs(value) : value);
      }
    }
    lengths[place] = row.length;
    reinterpret_cast<T*>(norms.data())[place] = T(row.norm);
    return true;
  }

  bool writeInt16(const Format& format, size_t place, const Row& row) {
    // A squared distance must stay below 2³¹. A value that was once a float32 may be off its multiple by 2⁻²³.
    const double perStep = 1 / format.step, rounder = 0x1.8p52;
    if (!(row.norm * perStep * perStep < 0x1p29 - 0x1p16)) return false;
    clear(format, place);
    int16_t* out = reinterpret_cast<int16_t*>(values.data()) + 2 * starts[place];
    int32_t norm = 0;
    bool fits = true;
    for (int32_t k = 0; k < row.length; k++) {
      const double exact = row.values[k] * perStep, nearest = exact + rounder - rounder;
      const int32_t whole = int32_t(nearest);
      fits &= std::fabs(exact - nearest) <= 0x1p-23 * std::fabs(exact);
      out[row.positions[k]] = int16_t(whole);
      norm += fits * whole * whole;
    }
    reinterpret_cast<int32_t*>(norms.data())[place] = norm;
    return fits;
  }
};

} // namespace svm
