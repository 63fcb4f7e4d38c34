// Blocks and weighted sums of kernel values for one panel, a tile of streamed rows at a time.
#pragma once

#include "curves.h"
#include "measures.h"

namespace svm {
namespace {

template <class T> constexpr int maxLanes = maxLineVectors* lanesOf<T>;

// Turns measures into kernel values. `to` may be `from`.
template <class T> void applyCurve(const Kernel& kernel, const T* from, T* to, int count) {
  withCurve<T>(kernel, [&](auto curve) {
    for (int at = 0; at < count; at += lanesOf<T>) store(to + at, curve(load(from + at)));
  });
}

template <class W, class T>
void block(const Kernel& kernel, const Side& streamed, const Side& lanes, const BlockOutput& output,
           const Scratch& scratch) {
  const Panel<W, T> panel(kernel, lanes, scratch);
  const int line = panel.line, filled = lanes.count;
  alignas(64) T tile[tileRows * maxLanes<T>];
  T* const out = static_cast<T*>(output.values) + output.offset;
  for (int32_t first = 0; first < streamed.count; first += tileRows) {
    const int count = min(tileRows, streamed.count - first);
    panel.measure(streamed, first, count, tile);
    if (!output.isTransposed && filled == line) {
      withCurve<T>(kernel, [&](auto curve) {
        for (int k = 0; k < count; k++) {
          T* to = out + output.starts[first + k];
          for (int lane = 0; lane < line; lane += lanesOf<T>) store(to + lane, curve(load(tile + k * line + lane)));
        }
      });
      continue;
    }
    applyCurve(kernel, tile, tile, count * line);
    for (int lane = 0; output.isTransposed && lane < filled; lane++) {
      T* to = out + output.starts[lane] + first;
      for (int k = 0; k < count; k++) to[k] = tile[k * line + lane];
    }
    for (int k = 0; !output.isTransposed && k < count; k++)
      __builtin_memcpy(out + output.starts[first + k], tile + k * line, filled * sizeof(T));
  }
}

// A float32 sum runs over one tile's worth of terms, and is then added to a float64 total.
template <class T> SVM_INLINE void addLanes(double* totals, Vec<T> sum) {
  alignas(64) T parts[lanesOf<T>];
  store(parts, sum);
  for (int lane = 0; lane < lanesOf<T>; lane++) totals[lane] += parts[lane];
}

// One output: each value is used as soon as it is computed.
template <class W, class T>
void fusedSums(const Kernel& kernel, const Panel<W, T>& panel, const Side& streamed, const double* weights,
               double* totals) {
  alignas(64) T tile[tileRows * maxLanes<T>], factors[tileRows];
  const int line = panel.line;
  for (int32_t first = 0; first < streamed.count; first += tileRows) {
    const int count = min(tileRows, streamed.count - first);
    panel.measure(streamed, first, count, tile);
    for (int k = 0; k < count; k++) factors[k] = T(weights[first + k]);
    withCurve<T>(kernel, [&](auto curve) {
      for (int lane = 0; lane < line; lane += lanesOf<T>) {
        Vec<T> sum = {};
#pragma GCC unroll 2
        for (int k = 0; k < count; k++) sum = mulAdd(curve(load(tile + k * line + lane)), splat(factors[k]), sum);
        addLanes<T>(totals + lane, sum);
      }
    });
  }
}

// Adds one output's terms, from a table with a line of kernel values for each streamed row.
template <class T, int vectors = maxLineVectors>
SVM_INLINE void tableSum(const T* table, int line, const Weights& weights, int32_t output, double* totals) {
  if constexpr (vectors > 1) {
    if (line < vectors * lanesOf<T>) return tableSum<T, vectors - 1>(table, line, weights, output, totals);
  }
  for (int32_t at = weights.indptr[output], end = weights.indptr[output + 1]; at < end;) {
    Vec<T> sums[vectors] = {};
    for (const int32_t stop = at + min(tileRows, end - at); at < stop; at++) {
      const T* values = table + size_t(weights.indices[at]) * (vectors * lanesOf<T>);
#pragma GCC unroll 4
      for (int j = 0; j < vectors; j++)
        sums[j] = mulAdd(load(values + j * lanesOf<T>), splat(T(weights.values[at])), sums[j]);
    }
#pragma GCC unroll 4
    for (int j = 0; j < vectors; j++) addLanes<T>(totals + j * lanesOf<T>, sums[j]);
  }
}

template <class W, class T>
void sums(const Kernel& kernel, const Side& streamed, const Side& lanes, const Weights& weights, double* out,
          const Scratch& scratch) {
  const Panel<W, T> panel(kernel, lanes, scratch);
  // Outputs are written a run at a time, since each lane's lie far from the next one's.
  constexpr int run = 16;
  alignas(64) double totals[run][maxLanes<T>];
  if (!weights.indptr) {
    for (double& total : totals[0]) total = 0;
    fusedSums(kernel, panel, streamed, weights.values, totals[0]);
    for (int lane = 0; lane < lanes.count; lane++)
      out[lane] = totals[0][lane] + (weights.offsets ? weights.offsets[0] : 0);
    return;
  }
  alignas(64) T tile[tileRows * maxLanes<T>];
  T* const table = static_cast<T*>(scratch.table);
  for (int32_t first = 0; first < streamed.count; first += tileRows) {
    const int count = min(tileRows, streamed.count - first);
    panel.measure(streamed, first, count, tile);
    applyCurve(kernel, tile, table + size_t(first) * panel.line, count * panel.line);
  }
  for (int32_t first = 0; first < weights.outputs; first += min(run, weights.outputs - first)) {
    const int count = min(run, weights.outputs - first);
    for (int k = 0; k < count; k++) {
      for (int lane = 0; lane < panel.line; lane += lanesOf<double>) store(totals[k] + lane, Doubles{});
      tableSum(table, panel.line, weights, first + k, totals[k]);
    }
    for (int lane = 0; lane < lanes.count; lane++) {
      double* to = out + size_t(lane) * weights.outputs + first;
      for (int k = 0; k < count; k++) to[k] = totals[k][lane] + weights.offsets[first + k];
    }
  }
}

} // namespace
} // namespace svm
