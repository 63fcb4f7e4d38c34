// Blocks, products and predictions over a table. Each is cut into panels, which the threads share.
#pragma once

#include "table.h"

namespace svm {

class Panels {
public:
  // `lanes` rows, of up to `longest` values, are to meet `streamed` rows each.
  Panels(Context& context, const Table& table, size_t lanes, size_t streamed, size_t longest,
         int vectors = maxLineVectors)
      : width(vectors * context.loops->vectorBytes / table.format.wordBytes()), count((lanes + width - 1) / width),
        cost((streamed + 8.0) * (table.meanLength + 16) * vectors * 0.3), table(table), lanes(lanes), longest(longest) {
  }

  // The lanes of a panel, the panels, and the nanoseconds that one takes.
  const size_t width, count;
  const double cost;

  int32_t sizeOf(size_t panel) const { return int32_t(std::min(width, lanes - panel * width)); }

  void prepare(ThreadMemory& own) const {
    const size_t columns = (size_t(table.transform.width) + 1) << table.format.splitsSigns;
    const size_t lines = table.format.isDense ? table.format.stride : std::min(columns, width * longest) + 1;
    own.panel.reserve(lines * width * table.format.wordBytes());
    if (!table.format.isDense && own.slots.reserve(columns)) std::fill_n(own.slots.data(), columns, 0);
  }

private:
  const Table& table;
  const size_t lanes, longest;
};

// out[starts[i] + j] = K(rows[i], columns[j])
inline void block(Context& context, int allowed, const Table& table, Span<const int32_t> rows,
                  Span<const int32_t> columns, void* out, const int32_t* starts) {
  // Packing a row costs more than writing a few of its values out of order, so a few long rows are the lanes.
  const bool isTransposed = rows.size < columns.size && rows.size < 2 * table.meanLength;
  const Span<const int32_t> lanes = isTransposed ? rows : columns, streamed = isTransposed ? columns : rows;
  // With few panels, the streamed rows are shared out too.
  const size_t run = lanes.size < size_t(256) * allowed && allowed > 1 ? 384 : std::max<size_t>(streamed.size, 1);
  const size_t runs = (streamed.size + run - 1) / run;
  const Panels panels(context, table, lanes.size, std::min(run, streamed.size), table.longest);
  const int threads = context.prepareThreads(allowed, panels.count * runs, panels.cost,
                                             [&](ThreadMemory& own) { panels.prepare(own); });
  const Rows held = table.storage.rows();
  context.pool.run(threads, panels.count * runs, panels.cost, [&](size_t item, int thread) {
    const size_t panel = item % panels.count, lane = panel * panels.width, first = item / panels.count * run;
    const BlockOutput output{out, starts + (isTransposed ? lane : first), int32_t(isTransposed ? first : lane),
                             isTransposed};
    context.loops->block(table.kernel, {held, &streamed[first], int32_t(std::min(run, streamed.size - first))},
                         {held, &lanes[lane], panels.sizeOf(panel)}, output, context.memory[thread].scratch());
  });
}

// out[i] = Σⱼ weights[j] · K(rows[i], columns[j])
inline void product(Context& context, int allowed, const Table& table, Span<const int32_t> rows,
                    Span<const int32_t> columns, const double* weights, double* out) {
  const Panels panels(context, table, rows.size, columns.size, table.longest);
  const int threads =
      context.prepareThreads(allowed, panels.count, panels.cost, [&](ThreadMemory& own) { panels.prepare(own); });
  const Rows held = table.storage.rows();
  context.pool.run(threads, panels.count, panels.cost, [&](size_t panel, int thread) {
    const size_t lane = panel * panels.width;
    context.loops->sums(table.kernel, {held, columns.data, int32_t(columns.size)},
                        {held, &rows[lane], panels.sizeOf(panel)}, {1, nullptr, nullptr, weights, nullptr}, out + lane,
                        context.memory[thread].scratch());
  });
}

// Weighted sums of kernel values with a table's rows, for rows that it does not hold.
class Expansion {
public:
  Expansion(const Table& table, Span<const int32_t> starts, Span<const int32_t> rows, Span<const double> weights,
            Span<const double> constants)
      : indptr(starts.begin(), starts.end()), indices(rows.begin(), rows.end()), places(std::max(table.count, 256)),
        values(weights.begin(), weights.end()), offsets(constants.begin(), constants.end()) {
    require(indptr.size() == offsets.size() + 1 && indices.size() == values.size(),
            "the coefficients' lengths do not match");
    require(indptr[0] == 0 && std::is_sorted(indptr.begin(), indptr.end()) && size_t(indptr.back()) == indices.size(),
            "the coefficients' rows must rise");
    for (size_t k = 0; k < places.size(); k++) places[k] = int32_t(k);
    isFused = offsets.size() == 1 && indices.size() == size_t(table.count) &&
              std::equal(indices.begin(), indices.end(), places.begin());
  }

  size_t outputs() const { return offsets.size(); }
  size_t bytes() const { return 12 * (values.size() + offsets.size()); }

  // A row that the table's format cannot hold gets an infinite norm.
  void evaluate(Context& context, int allowed, const Table& table, const Input& input, Span<const int32_t> rows,
                double* out, double* norms) const {
    preferHugePages(out, rows.size * outputs() * sizeof(double));
    const size_t capacity = table.capacityFor(input, rows);
    // A table of kernel values is read in no order, so it should stay in the cache, unless long rows make that the
    // lesser work: a narrower panel reads the vectors twice as often.
    const bool isTableLarge = !isFused && size_t(table.count) * context.loops->vectorBytes > (1 << 17);
    const int vectors = isTableLarge && table.meanLength * table.count < 8.0 * values.size() ? 2 : maxLineVectors;
    const Panels panels(context, table, rows.size, table.count, capacity, vectors);
    const double cost = panels.cost + (values.size() + 16.0 * outputs()) * vectors * 0.5;
    const int threads = context.prepareThreads(allowed, panels.count, cost, [&](ThreadMemory& own) {
      panels.prepare(own);
      own.row.reserve(capacity);
      own.lanes.reserve(table.format, panels.width, [&](size_t) { return capacity; });
      own.table.reserve(isFused ? 0 : table.count * panels.width * table.format.wordBytes());
    });
    const Weights weights{int32_t(outputs()), isFused ? nullptr : indptr.data(), indices.data(), values.data(),
                          offsets.data()};
    std::atomic<bool> isSound{true};
    context.pool.run(threads, panels.count, cost, [&](size_t panel, int thread) {
      ThreadMemory& own = context.memory[thread];
      const size_t first = panel * panels.width;
      for (int32_t lane = 0; lane < panels.sizeOf(panel); lane++) {
        if (!table.transform.apply(input, rows[first + lane], own.row)) return isSound.store(false);
        norms[first + lane] = own.lanes.write(table.format, lane, own.row) ? own.row.norm : INFINITY;
      }
      context.loops->sums(table.kernel, {table.storage.rows(), places.data(), table.count},
                          {own.lanes.rows(), places.data(), panels.sizeOf(panel)}, weights, out + first * outputs(),
                          own.scratch());
    });
    context.trim();
    require(isSound, "the matrix has an index out of order or range");
  }

private:
  // `places` is 0, 1, 2 …
  std::vector<int32_t> indptr, indices, places;
  std::vector<double> values, offsets;
  bool isFused;
};

} // namespace svm
