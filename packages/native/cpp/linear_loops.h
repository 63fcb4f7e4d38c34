// What the addon and the linear models' loops share. @svm/linear's src/backends/backend.ts describes every field.
// Lengths and lists of rows have been checked. A matrix is read in place, so the loops bound its indices as they go.
#pragma once

#include <cstddef>
#include <cstdint>

namespace svm {

// Dense rows have no `indptr`.
struct Matrix {
  const double* values;
  const int32_t *indptr, *indices;
  size_t stored;
  int32_t rows, width;
};

struct Run {
  size_t first, end;
};

// In the order of src/linear.ts.
enum class LossName { hinge, squaredHinge, log, epsilonInsensitive, squaredEpsilonInsensitive };

struct LossTerms {
  LossName name;
  double epsilon;
  const double *targets, *costs;
};

struct Smoothing {
  const double *centre, *decisions, *change;
  double *beta, *curvature;
  double sigma, step;
};

struct SweepScalars {
  double total, alongMean, gap, worst, anchor, rho, settledAt, epsilon, softness, isSigned, meanNorm;
};

struct SweepArrays {
  const double *targets, *costs, *norms, *meanDots;
  double *beta, *sum;
  int32_t* isSettled;
};

struct SgdScalars {
  double scale, scaleSum, intercept, interceptSum, mass, seen, total, alongMean, correctionTotal, correctionAlongMean;
  double lambda, rowNorm, meanNorm, epochWeight, interceptShare, interceptStep, smallScale, loss, schedule;
};

struct SgdArrays {
  const double *targets, *weights, *norms, *meanDots;
  double *v, *correction, *dualSums;
};

// `columns` has a row for each weight.
struct L1State {
  Matrix columns;
  const double *targets, *costs;
  double *point, *misses;
};

// weights[j × outputs + o] is column j's weight in output o. Zeros follow for one more column, and then `linePadding`.
struct Hyperplanes {
  const double *weights, *intercepts;
  int32_t width, outputs;
};

struct ColumnTotals {
  double *sums, *present, *least, *most;
};

constexpr size_t linePadding = 32;
// `gram` copies this many dense rows at a time, into lines of whole multiples of `gramStep` numbers.
constexpr size_t gramRows = 32, gramStep = 16;

struct LinearLoops {
  void (*multiply)(const Matrix&, const int32_t* listed, Run, const double* v, double shift, double* out);
  void (*addRows)(const Matrix&, const int32_t* listed, Run, const double* factors, double* v);
  void (*measure)(const Matrix&, Run, const double* mean, double meanNorm, double* meanDots, double* norms);
  // `out` has `stride` lines of `stride` numbers, and `scratch` 2 × gramRows lines.
  void (*gram)(const Matrix&, Run, const double* weights, size_t stride, double* out, double* scratch);
  double (*totalLoss)(const LossTerms&, Run, const double* decisions);
  double (*totalGain)(const LossTerms&, Run, const double* beta);
  double (*totalSlope)(const LossTerms&, Run, const double* decisions, double shift);
  double (*takeExcess)(size_t rows, const double* costs, double* beta, double excess, double bound, double* changes);
  void (*settle)(const LossTerms&, size_t rows, const double* beta, const double* decisions, double clear,
                 int32_t* isSettled);
  void (*shuffle)(const int32_t* rows, size_t count, uint32_t seed, int32_t* order);
  double (*smooth)(const LossTerms&, Run, const Smoothing&);
  void (*sweep)(const Matrix&, const int32_t* order, size_t count, const SweepArrays&, SweepScalars&);
  // Returns how many rows it took.
  size_t (*learn)(const Matrix&, const int32_t* order, size_t count, const SgdArrays&, SgdScalars&);
  double (*stepColumn)(const L1State&, int32_t column, double penalty);
  void (*addColumnTotals)(const Matrix&, const double* weights, const ColumnTotals&);
  // Returns whether the rows' indices rise within the matrix, and every output is finite.
  bool (*decide)(const Matrix&, Run, const Hyperplanes&, double* out);
};

} // namespace svm
