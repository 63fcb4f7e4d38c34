// One instruction set's loops. The compiler's flags choose the set.

#include "batch.h"
#include "decide.h"
#include "descent.h"
#include "gram.h"
#include "tiles.h"

#define SVM_TEXT(name) #name
#define SVM_NAME(name) SVM_TEXT(name)

namespace svm {

const Loops SVM_SET = {
    SVM_NAME(SVM_SET),
    SVM_BYTES,
    [](const Kernel& kernel, const Side& streamed, const Side& lanes, const BlockOutput& out, const Scratch& scratch) {
      const auto loop = kernel.word == Word::f64   ? block<double, double>
                        : kernel.word == Word::f32 ? block<float, float>
                                                   : block<int32_t, float>;
      loop(kernel, streamed, lanes, out, scratch);
    },
    [](const Kernel& kernel, const Side& streamed, const Side& lanes, const Weights& weights, double* out,
       const Scratch& scratch) {
      const auto loop = kernel.word == Word::f64   ? sums<double, double>
                        : kernel.word == Word::f32 ? sums<float, float>
                                                   : sums<int32_t, float>;
      loop(kernel, streamed, lanes, weights, out, scratch);
    },
    findExtremes,
    shrink,
    [](const State& s, int32_t keep, int32_t salt, double violation, double unit) {
      (s.header->isDouble ? select<double> : select<float>)(s, keep, salt, violation, unit);
    },
    [](const State& s, double tolerance, int32_t maxSteps, double unit, double floor) {
      return (s.header->isDouble ? takeSteps<double> : takeSteps<float>)(s, tolerance, maxSteps, unit, floor);
    },
    finish,
    [](const State& s) { (s.header->isDouble ? combineRows<double> : combineRows<float>)(s); },
    addTotals,
    [](const State& s, const Batch& batch, const Problem& problem, double tol) {
      return (s.header->isDouble ? solve<double> : solve<float>)(s, batch, problem, tol);
    },
    {multiply, addRows, measureRows, gram, totalLoss, totalGain, totalSlope, takeExcess, settle, shuffle, smooth, sweep,
     learn, stepColumn, addColumnTotals, decide},
};

} // namespace svm
