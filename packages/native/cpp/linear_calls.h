// The calls of src/linear.ts. They keep nothing: every array is the caller's, and is read or written in place.
#pragma once

#include "arguments.h"
#include "linear_work.h"

namespace svm {

class LinearCalls {
public:
  explicit LinearCalls(Context& context) : context(context) {}

  double multiply(Arguments& given) {
    LinearWork work(context, given.threads());
    const Matrix X = matrixOf(given);
    const auto listed = given.indices(X.rows);
    const double* v = given.arrayOf<const double>(X.width);
    const double shift = given.number();
    work.multiply(X, listed, v, shift, given.arrayOf<double>(listed.size));
    return 0;
  }

  double addRows(Arguments& given) {
    LinearWork work(context, given.threads());
    const Matrix X = matrixOf(given);
    const auto listed = given.indices(X.rows);
    const double* factors = given.arrayOf<const double>(listed.size);
    work.addRows(X, listed, factors, given.arrayOf<double>(X.width));
    return 0;
  }

  // `facts` gets the sum of the norms, and the largest.
  double measure(Arguments& given) {
    LinearWork work(context, given.threads());
    const Matrix X = matrixOf(given);
    const double* mean = given.arrayOf<const double>(X.width);
    double* meanDots = given.arrayOf<double>(X.rows);
    double *norms = given.arrayOf<double>(X.rows), *facts = given.arrayOf<double>(2);
    work.measure(X, mean, meanDots, norms);
    double total = 0, largest = 0;
    for (int32_t row = 0; row < X.rows; row++) total += norms[row], largest = std::max(largest, norms[row]);
    facts[0] = total, facts[1] = largest;
    return 0;
  }

  double gram(Arguments& given) {
    LinearWork work(context, given.threads());
    const Matrix X = matrixOf(given);
    const double* weights = given.arrayOf<const double>(X.rows);
    const size_t size = size_t(X.width) + 1;
    work.gram(X, weights, given.arrayOf<double>(size * size));
    return 0;
  }

  double totalLoss(Arguments& given) { return total(given, loops().totalLoss); }
  double totalGain(Arguments& given) { return total(given, loops().totalGain); }

  double totalSlope(Arguments& given) {
    LinearWork work(context, given.threads());
    const size_t rows = given.integer();
    const LossTerms terms = termsOf(given, rows);
    const double* decisions = given.arrayOf<const double>(rows);
    const double shift = given.number();
    return work.total(rows, [&](Run run) { return loops().totalSlope(terms, run, decisions, shift); });
  }

  double takeExcess(Arguments& given) {
    const size_t rows = given.integer();
    const double* costs = given.arrayOf<const double>(rows);
    double* beta = given.arrayOf<double>(rows);
    const double excess = given.number(), bound = given.number();
    return loops().takeExcess(rows, costs, beta, excess, bound, given.arrayOf<double>(rows));
  }

  double settle(Arguments& given) {
    const size_t rows = given.integer();
    const LossTerms terms = termsOf(given, rows);
    const double *beta = given.arrayOf<const double>(rows), *decisions = given.arrayOf<const double>(rows);
    const double clear = given.number();
    loops().settle(terms, rows, beta, decisions, clear, given.arrayOf<int32_t>(rows));
    return 0;
  }

  double keepUnsettled(Arguments& given) {
    const size_t size = given.integer();
    const auto rows = given.indices(size);
    const int32_t* isSettled = given.arrayOf<const int32_t>(size);
    int32_t* kept = given.arrayOf<int32_t>(rows.size);
    size_t count = 0;
    for (const int32_t row : rows) {
      kept[count] = row;
      count += isSettled[row] == 0;
    }
    return double(count);
  }

  double shuffle(Arguments& given) {
    const auto rows = given.array<const int32_t>();
    const uint32_t seed = given.integer();
    loops().shuffle(rows.data, rows.size, seed, given.arrayOf<int32_t>(rows.size));
    return 0;
  }

  double smooth(Arguments& given) {
    LinearWork work(context, given.threads());
    const size_t rows = given.integer();
    const LossTerms terms = termsOf(given, rows);
    const Smoothing smoothing{given.arrayOf<const double>(rows),
                              given.arrayOf<const double>(rows),
                              given.arrayOf<const double>(rows),
                              given.arrayOf<double>(rows),
                              given.arrayOf<double>(rows),
                              given.number(),
                              given.number()};
    return work.total(rows, [&](Run run) { return loops().smooth(terms, run, smoothing); });
  }

  double sweep(Arguments& given) {
    const Matrix X = matrixOf(given);
    const auto order = given.indices(X.rows);
    const auto byRow = [&] { return given.arrayOf<const double>(X.rows); };
    const SweepArrays arrays{byRow(),
                             byRow(),
                             byRow(),
                             byRow(),
                             given.arrayOf<double>(X.rows),
                             given.arrayOf<double>(X.width),
                             given.arrayOf<int32_t>(X.rows)};
    loops().sweep(X, order.data, order.size, arrays, scalarsOf<SweepScalars>(given));
    return 0;
  }

  double learn(Arguments& given) {
    const Matrix X = matrixOf(given);
    const auto order = given.indices(X.rows);
    const auto byRow = [&] { return given.arrayOf<const double>(X.rows); };
    const SgdArrays arrays{byRow(),
                           byRow(),
                           byRow(),
                           byRow(),
                           given.arrayOf<double>(X.width),
                           given.arrayOf<double>(X.width),
                           given.arrayOf<double>(X.rows)};
    return double(loops().learn(X, order.data, order.size, arrays, scalarsOf<SgdScalars>(given)));
  }

  double stepColumns(Arguments& given) {
    const Matrix columns = matrixOf(given);
    require(columns.indptr != nullptr, "the columns must be sparse");
    const auto order = given.indices(columns.rows);
    const auto byRow = [&] { return given.arrayOf<const double>(columns.width); };
    const L1State state{columns, byRow(), byRow(), given.arrayOf<double>(columns.rows),
                        given.arrayOf<double>(columns.width)};
    const double penalty = given.number();
    double worst = 0;
    for (const int32_t column : order) worst = std::max(worst, loops().stepColumn(state, column, penalty));
    return worst;
  }

  double addColumnTotals(Arguments& given) {
    const Matrix X = matrixOf(given);
    const double* weights = given.arrayOf<const double>(X.rows);
    const auto byColumn = [&] { return given.arrayOf<double>(X.width); };
    loops().addColumnTotals(X, weights, {byColumn(), byColumn(), byColumn(), byColumn()});
    return 0;
  }

  double decide(Arguments& given) {
    LinearWork work(context, given.threads());
    const Matrix X = matrixOf(given, 0);
    Hyperplanes planes{};
    planes.width = given.integer();
    planes.outputs = given.integer(1);
    planes.weights = given.arrayOf<const double>((size_t(planes.width) + 1) * planes.outputs + linePadding);
    planes.intercepts = given.arrayOf<const double>(planes.outputs);
    return work.decide(X, planes, given.arrayOf<double>(size_t(X.rows) * planes.outputs));
  }

private:
  Context& context;

  const LinearLoops& loops() const { return context.loops->linear; }

  static Matrix matrixOf(Arguments& given, int32_t leastWidth = 1) {
    const Input input = given.matrix();
    require(input.cols >= leastWidth, "the matrix has no columns");
    return {input.values.data, input.indptr.data, input.indices.data, input.values.size, input.rows, input.cols};
  }

  // A braced list is read from left to right, which is the arguments' order.
  static LossTerms termsOf(Arguments& given, size_t rows) {
    return {LossName(given.integer(0, 4)), given.number(), given.arrayOf<const double>(rows),
            given.arrayOf<const double>(rows)};
  }

  template <class Scalars> static Scalars& scalarsOf(Arguments& given) {
    return *reinterpret_cast<Scalars*>(given.arrayOf<double>(sizeof(Scalars) / sizeof(double)));
  }

  double total(Arguments& given, double (*loop)(const LossTerms&, Run, const double*)) {
    LinearWork work(context, given.threads());
    const size_t rows = given.integer();
    const LossTerms terms = termsOf(given, rows);
    const double* values = given.arrayOf<const double>(rows);
    return work.total(rows, [&](Run run) { return loop(terms, run, values); });
  }
};

} // namespace svm
