// What the addon and its loops share. loops/ is compiled once for each instruction set, and trusts what it is given:
// every length and index has been checked by then. This file has no functions, so no code for one set can reach
// another.
#pragma once

#include "linear_loops.h"

#include <cstddef>
#include <cstdint>

namespace svm {

// In the order of src/kernels.ts.
enum class Measure { dot, squaredDistance, manhattan };
enum class Curve { power, tanh, exp, expOfRoot };
// An int16 word holds two columns. Its norms are int32, and its kernel values float32.
enum class Word { f32, f64, int16 };

struct Kernel {
  Measure measure;
  Curve curve;
  double scale, offset;
  int32_t degree;
  Word word;
  bool isDense;
  // Whether a distance between near rows must keep its digits.
  bool isExact;
  // The words of a dense row that count.
  int32_t width;
};

// Row r has lengths[r] words from starts[r] on. Dense rows have no indices.
struct Rows {
  const void* values;
  const int32_t* indices;
  const size_t* starts;
  const int32_t* lengths;
  const void* norms;
};

// Some of the rows. One side of a computation is streamed past the other, whose rows are the lanes of the vectors.
struct Side {
  Rows rows;
  const int32_t* list;
  int32_t count;
};

// A line has a word for each lane.
constexpr int maxLineVectors = 4;

// One thread's memory. `slots` has an entry for each sparse column, and is all 0 between calls.
struct Scratch {
  int32_t* slots;
  void* panel;
  void* table;
};

// K(streamed s, lane l) goes to values[starts[s] + offset + l], or if transposed to values[starts[l] + offset + s].
struct BlockOutput {
  void* values;
  const int32_t* starts;
  int32_t offset;
  bool isTransposed;
};

// A sparse matrix with a row for each output. Without `indptr`, there is one output with a weight for each streamed
// row.
struct Weights {
  int32_t outputs;
  const int32_t* indptr;
  const int32_t* indices;
  const double* values;
  const double* offsets;
};

// The start of SMO's state. @svm/qp's src/backends/state.ts describes every field of this and of State.
struct Header {
  int32_t isDouble, variables, groups, capacity, matrixLength;
  int32_t setSize, segments, recent, moved, settled, worstRising, worstFalling, steps, turn, idle;
};

constexpr int grades = 1024, rankings = 4, overrun = 16;

struct State {
  Header* header;
  double *x, *gradient, *lower, *upper, *totals;
  int32_t *places, *active, *activeStarts;
  double *leastRising, *mostFalling;
  int32_t *marks, *scratch, *histogram, *recent, *set, *segmentStarts, *rowAt, *moved;
  double *changes, *setX;
  void *slopes, *riseBars, *fallBars, *diagonal, *matrix;
};

// See Batch in @svm/qp's src/backends/backend.ts.
struct Problem {
  int32_t firstSize, secondSize, firstBlock, secondBlock, crossBlock, place;
};

struct Batch {
  double *costs, *start, *x, *products;
  void* values;
};

struct Loops {
  const char* name;
  int vectorBytes;
  void (*block)(const Kernel&, const Side& streamed, const Side& lanes, const BlockOutput&, const Scratch&);
  // out[l × outputs + o] = offsets[o] + Σₛ weights[o, s] · K(streamed s, lane l)
  void (*sums)(const Kernel&, const Side& streamed, const Side& lanes, const Weights&, double* out, const Scratch&);
  double (*findExtremes)(const State&);
  void (*shrink)(const State&);
  void (*select)(const State&, int32_t keep, int32_t salt, double violation, double unit);
  int32_t (*takeSteps)(const State&, double tolerance, int32_t maxSteps, double unit, double floor);
  void (*finish)(const State&);
  void (*combineRows)(const State&);
  void (*addTotals)(const State&);
  // Returns the steps taken.
  int32_t (*solve)(const State&, const Batch&, const Problem&, double tol);
  LinearLoops linear;
};

extern const Loops avx512, avx2, neon, portable;

} // namespace svm
