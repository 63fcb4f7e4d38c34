// The calls of src/kernels.ts. JavaScript knows a table by a number, so one that is gone is simply not found.
#pragma once

#include "arguments.h"
#include "products.h"

#include <map>
#include <memory>

namespace svm {

class KernelCalls {
public:
  explicit KernelCalls(Context& context) : context(context) {}

  // Returns the table's number. `facts` gets whether it is of int16 words, whether it is dense, and its bytes.
  double pack(Arguments& given) {
    const int threads = given.threads();
    Kernel kernel{};
    kernel.measure = Measure(given.integer(0, 2));
    kernel.curve = Curve(given.integer(0, 3));
    kernel.scale = given.number();
    kernel.offset = given.number();
    kernel.degree = given.integer();
    kernel.word = Word(given.integer(0, 1));
    const auto method = Method(given.integer(0, 2));
    const auto columns = given.array<const int32_t>();
    const auto origin = given.array<const double>();
    const Input input = given.matrix();
    const auto rows = given.indices(input.rows);
    double *norms = given.arrayOf<double>(rows.size), *facts = given.arrayOf<double>(3);
    Transform transform(columns, origin, kernel.measure == Measure::manhattan);
    auto table = std::make_unique<Table>(context, threads, kernel, method, std::move(transform), input, rows, norms);
    facts[0] = table->format.word == Word::int16;
    facts[1] = table->format.isDense;
    facts[2] = double(table->storage.bytes());
    entries[++lastNumber].table = std::move(table);
    return lastNumber;
  }

  double block(Arguments& given) {
    const Table& table = *find(given).table;
    const int threads = given.threads();
    const auto rows = given.indices(table.count), columns = given.indices(table.count);
    const auto [out, length] =
        table.format.word == Word::f64 ? untyped(given.array<double>()) : untyped(given.array<float>());
    const int32_t* starts = given.arrayOf<const int32_t>(rows.size);
    if (rows.size == 0 || columns.size == 0) return 0;
    require(columns.size <= length && allBelow(starts, rows.size, length - columns.size + 1), "a block does not fit");
    svm::block(context, threads, table, rows, columns, out, starts);
    return 0;
  }

  double product(Arguments& given) {
    const Table& table = *find(given).table;
    const int threads = given.threads();
    const auto rows = given.indices(table.count), columns = given.indices(table.count);
    const double* weights = given.arrayOf<const double>(columns.size);
    svm::product(context, threads, table, rows, columns, weights, given.arrayOf<double>(rows.size));
    return 0;
  }

  // Returns the bytes that they take.
  double setCoefficients(Arguments& given) {
    Entry& entry = find(given);
    const auto indptr = given.array<const int32_t>(), indices = given.indices(entry.table->count);
    const auto values = given.array<const double>(), offsets = given.array<const double>();
    entry.expansion = std::make_unique<Expansion>(*entry.table, indptr, indices, values, offsets);
    return double(entry.expansion->bytes());
  }

  double evaluate(Arguments& given) {
    const Entry& entry = find(given);
    require(entry.expansion != nullptr, "the table has no coefficients");
    const int threads = given.threads();
    const Input input = given.matrix();
    const auto rows = given.indices(input.rows);
    double *out = given.arrayOf<double>(rows.size * entry.expansion->outputs()),
           *norms = given.arrayOf<double>(rows.size);
    entry.expansion->evaluate(context, threads, *entry.table, input, rows, out, norms);
    return 0;
  }

  double release(Arguments& given) {
    entries.erase(numberOf(given));
    context.trim();
    return 0;
  }

private:
  struct Entry {
    std::unique_ptr<Table> table;
    std::unique_ptr<Expansion> expansion;
  };
  Context& context;
  std::map<double, Entry> entries;
  double lastNumber = 0;

  template <class T> static std::pair<void*, size_t> untyped(Span<T> span) { return {span.data, span.size}; }

  static double numberOf(Arguments& given) {
    const double number = given.number();
    require(number > 0, "no table has this number");
    return number;
  }

  Entry& find(Arguments& given) {
    const auto found = entries.find(numberOf(given));
    require(found != entries.end(), "no table has this number");
    return found->second;
  }
};

} // namespace svm
