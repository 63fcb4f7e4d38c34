// Checks the loops and the pool without Node, so that they can run under ThreadSanitizer, and on an emulated processor.
// It prints each instruction set that passed.

#include "instruction_sets.h"
#include "linear_work.h"
#include "products.h"
#include "state.h"

#include <array>
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <random>

using namespace svm;

namespace {

std::mt19937 draws(1);
double uniform() { return draws() / 4294967296.0; }

template <class T> Span<const T> spanOf(const std::vector<T>& values) { return {values.data(), values.size()}; }

std::vector<int32_t> range(int count, int step = 1) {
  std::vector<int32_t> list(count);
  for (int k = 0; k < count; k++) list[k] = k * step;
  return list;
}

void expect(bool condition, const char* what) {
  if (condition) return;
  std::printf("FAILED: %s\n", what);
  std::exit(1);
}

double textbook(const Kernel& kernel, const double* x, const double* y, int cols) {
  double m = 0;
  for (int k = 0; k < cols; k++)
    m += kernel.measure == Measure::dot         ? x[k] * y[k]
         : kernel.measure == Measure::manhattan ? std::fabs(x[k] - y[k])
                                                : std::pow(x[k] - y[k], 2);
  if (kernel.curve == Curve::power) return std::pow(kernel.scale * m + kernel.offset, kernel.degree);
  if (kernel.curve == Curve::tanh) return std::tanh(kernel.scale * m + kernel.offset);
  return std::exp(-kernel.scale * (kernel.curve == Curve::exp ? m : std::sqrt(m)));
}

template <class T> void checkKernel(Context& context, Kernel kernel, double density, bool isWhole, int count) {
  constexpr int cols = 21, threads = 3;
  kernel.word = sizeof(T) == 4 ? Word::f32 : Word::f64;
  std::vector<double> X(count * cols), origin(cols), norms(count), weights(count), sums(count), outputs(2 * count);
  for (double& value : X) value = uniform() > density ? 0 : isWhole ? std::floor(7 * uniform()) - 3 : 6 * uniform() - 3;
  for (double& weight : weights) weight = uniform() - 0.5;
  const Input input{spanOf(X), {}, {}, count, cols};
  const std::vector<int32_t> columns = range(cols), rows = range(count), starts = range(count, count),
                             indptr{0, count, count};
  const bool isManhattan = kernel.measure == Measure::manhattan;
  const Table table(context, threads, kernel, Method::quickest, Transform(spanOf(columns), spanOf(origin), isManhattan),
                    input, spanOf(rows), norms.data());
  expect(table.format.isDense == (density == 1), "the layout");
  expect((table.format.word == Word::int16) == (isWhole && density == 1 && sizeof(T) == 4 && !isManhattan),
         "the encoding");
  std::vector<T> values(count * count), few(3 * count);
  block(context, threads, table, spanOf(rows), spanOf(rows), values.data(), starts.data());
  block(context, threads, table, {rows.data(), 3}, spanOf(rows), few.data(), starts.data());
  expect(std::equal(few.begin(), few.end(), values.begin()), "a few rows are those of the whole block");
  product(context, threads, table, spanOf(rows), spanOf(rows), weights.data(), sums.data());
  const std::vector<double> offsets{1, 2};
  Expansion(table, spanOf(indptr), spanOf(rows), spanOf(weights), spanOf(offsets))
      .evaluate(context, threads, table, input, spanOf(rows), outputs.data(), norms.data());
  const double tolerance = sizeof(T) == 4 ? 2e-5 : 1e-12;
  for (int i = 0; i < count; i++) {
    double sum = 0;
    for (int j = 0; j < count; j++) {
      const double value = textbook(kernel, &X[i * cols], &X[j * cols], cols);
      expect(std::fabs(values[i * count + j] - value) < tolerance, "a block's value");
      sum += weights[j] * value;
    }
    expect(std::fabs(sums[i] - sum) < tolerance, "a product");
    expect(std::fabs(outputs[2 * i] - 1 - sum) < tolerance && outputs[2 * i + 1] == 2, "a prediction");
  }
}

// The same problem many times over, on threads. Each answer must meet the KKT conditions.
template <class T> void checkSteps(Context& context) {
  constexpr int first = 23, second = 30, size = first + second, copies = 40;
  std::vector<double> points(size), costs(size * copies, 2), start(size * copies), x(start), products(start);
  for (int k = 0; k < size; k++) points[k] = 3 * uniform() + (k >= first);
  const auto K = [&](int i, int j) { return T(std::exp(-std::pow(points[i] - points[j], 2))); };
  std::vector<T> values;
  for (const auto& [row, rows, column, columns] :
       {std::array{0, first, 0, first}, {first, second, first, second}, {first, second, 0, first}})
    for (int k = 0; k < rows * columns; k++) values.push_back(K(row + k / columns, column + k % columns));
  const Batch batch{costs.data(), start.data(), x.data(), products.data(), values.data()};
  std::vector<State> states;
  const int threads = context.prepareThreads(
      4, copies, 1e5, [&](ThreadMemory& own) { states.push_back(ownState(own.state, sizeof(T) == 8, size)); });
  context.pool.run(threads, copies, 1e5, [&](size_t k, int thread) {
    context.loops->solve(states[thread], batch,
                         {first, second, 0, first * first, first * first + second * second, int32_t(k * size)}, 1e-3);
  });
  double leastRising = INFINITY, mostFalling = -INFINITY;
  for (int i = 0; i < size; i++) {
    double gradient = i < first ? 1 : -1;
    for (int j = 0; j < size; j++) gradient += x[j] * K(i, j);
    if (x[i] < (i < first ? 0 : 2)) leastRising = std::min(leastRising, gradient);
    if (x[i] > (i < first ? -2 : 0)) mostFalling = std::max(mostFalling, gradient);
  }
  expect(mostFalling - leastRising <= 1e-3 && std::fabs(std::accumulate(&x[0], &x[size], 0.0)) < 1e-12,
         "the KKT conditions");
  expect(std::equal(x.begin() + size, x.end(), x.begin()), "every thread's answer is the same");
}

// Each item runs once, on an allowed thread, whether the helpers were awake or asleep. Helpers do take part.
void checkPool() {
  Pool pool;
  std::atomic<int> helped{0};
  for (int job = 0; job < 300; job++) {
    const int threads = 1 + job % 5;
    std::vector<int> visits(1 + draws() % 50);
    pool.run(threads, visits.size(), 1e4, [&](size_t item, int thread) {
      visits[item] += thread < threads ? 1 : 2;
      helped += thread > 0;
      if (job % 30 == 4) std::this_thread::sleep_for(std::chrono::microseconds(500));
    });
    expect(std::count(visits.begin(), visits.end(), 1) == int(visits.size()), "each item runs once");
    if (job % 10 == 3) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  expect(helped > 0, "helpers take part");
}

// Enough rows to be cut into parts, against sums in the textbook's order.
void checkLinear(Context& context) {
  constexpr size_t rows = 20001, width = 11, size = width + 1, outputs = 5;
  std::vector<double> values(rows * width), factors(rows), weights(size * outputs + linePadding), ones(rows, 1);
  for (double& value : values) value = uniform() - 0.5;
  for (double& factor : factors) factor = uniform() < 0.3 ? 0 : uniform();
  for (size_t k = 0; k < width * outputs; k++) weights[k] = uniform();
  const Matrix X{values.data(), nullptr, nullptr, values.size(), rows, width};
  std::vector<double> products(rows), sum(width), gram(size * size), decisions(rows * outputs);
  LinearWork work(context, 3);
  work.multiply(X, spanOf(range(rows)), weights.data(), 0.5, products.data());
  work.addRows(X, spanOf(range(rows)), factors.data(), sum.data());
  work.gram(X, factors.data(), gram.data());
  work.decide(X, {weights.data(), ones.data(), width, outputs}, decisions.data());
  const LossTerms terms{LossName::hinge, 0, ones.data(), factors.data()};
  double loss = work.total(rows, [&](Run run) { return context.loops->linear.totalLoss(terms, run, products.data()); });
  for (size_t row = 0; row < rows; row++) {
    const double* x = &values[row * width];
    loss -= factors[row] * std::max(1 - products[row], 0.0);
    for (size_t i = 0; i < width; i++) {
      products[row] -= x[i] * weights[i];
      sum[i] -= factors[row] * x[i];
      for (size_t j = 0; j <= i; j++) gram[i * size + j] -= factors[row] * x[i] * x[j];
      for (size_t o = 0; o < outputs; o++) decisions[row * outputs + o] -= x[i] * weights[i * outputs + o];
    }
  }
  const auto areAll = [](const std::vector<double>& list, size_t count, double wanted) {
    return std::all_of(list.data(), list.data() + count,
                       [&](double value) { return std::fabs(value - wanted) < 1e-8; });
  };
  expect(areAll(products, rows, 0.5) && areAll(sum, width, 0), "a linear model's products");
  expect(areAll(gram, width * size, 0), "the Gram matrix");
  expect(areAll(decisions, rows * outputs, 1) && std::fabs(loss) < 1e-8, "decisions and their loss");
}

} // namespace

int main() {
  const auto kernel = [](Measure measure, Curve curve) {
    return Kernel{measure, curve, 0.01, 0.5, 2, Word::f32, false, false, 0};
  };
  checkPool();
  for (const Loops* loops : instructionSets()) {
    Context context{loops, {}, {}, {}};
    for (const Kernel& each :
         {kernel(Measure::dot, Curve::power), kernel(Measure::dot, Curve::tanh),
          kernel(Measure::squaredDistance, Curve::exp), kernel(Measure::squaredDistance, Curve::expOfRoot),
          kernel(Measure::manhattan, Curve::exp)}) {
      for (const double density : {1.0, 0.2}) {
        for (const int count : {5, 43, 150}) {
          checkKernel<float>(context, each, density, false, count);
          checkKernel<float>(context, each, density, true, count);
          checkKernel<double>(context, each, density, false, count);
        }
      }
    }
    checkLinear(context);
    checkSteps<float>(context);
    checkSteps<double>(context);
    std::printf("%s\n", loops->name);
  }
}
