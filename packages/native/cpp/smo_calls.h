// The calls of src/smo.ts. The state lies in JavaScript's memory, so each call checks the indices that it will follow.
#pragma once

#include "arguments.h"
#include "context.h"
#include "state.h"

namespace svm {

class SmoCalls {
public:
  explicit SmoCalls(Context& context) : context(context) {}

  double findExtremes(Arguments& given) {
    const State s = readState(given);
    checkActive(s);
    return context.loops->findExtremes(s);
  }

  double shrink(Arguments& given) {
    const State s = readState(given);
    checkActive(s);
    context.loops->shrink(s);
    return 0;
  }

  double select(Arguments& given) {
    const State s = readState(given);
    const Header& h = *s.header;
    const int32_t keep = given.integer(INT32_MIN), salt = given.integer();
    const double violation = given.number(), unit = given.number();
    if (checkActive(s) > h.capacity) {
      require(h.capacity >= 2 && h.recent >= 0 && h.recent <= h.capacity && allBelow(s.recent, h.recent, h.variables),
              "the last set is out of range");
      require(allBelow(&h.worstRising, 1, h.variables) && allBelow(&h.worstFalling, 1, h.variables),
              "the worst pair is out of range");
    }
    context.loops->select(s, keep, salt, violation, unit);
    return 0;
  }

  double takeSteps(Arguments& given) {
    const State s = readState(given);
    const Header& h = *s.header;
    const double tolerance = given.number();
    const int32_t maxSteps = given.integer();
    const double unit = given.number(), floor = given.number();
    checkSet(s);
    require(h.segments >= 0 && h.segments <= h.setSize && rises(s.segmentStarts, h.segments, h.setSize),
            "the segments are out of range");
    require(h.idle >= 0 && h.steps >= 0 && h.turn >= 0 && h.turn < std::max(h.segments, 1),
            "the counters are out of range");
    int32_t lastRow = -1;
    for (int32_t k = 0; k < h.setSize; k++) lastRow = std::max(lastRow, s.rowAt[k]);
    require(lastRow < 0 || lastRow <= h.matrixLength - h.setSize, "a row is outside the matrix");
    return context.loops->takeSteps(s, tolerance, maxSteps, unit, floor);
  }

  double finish(Arguments& given) {
    const State s = readState(given);
    checkSet(s);
    context.loops->finish(s);
    return 0;
  }

  double combineRows(Arguments& given) {
    const State s = readState(given);
    const Header& h = *s.header;
    checkSet(s);
    require(h.moved >= 0 && h.moved <= h.setSize && allBelow(s.moved, h.moved, h.setSize),
            "the moved members are out of range");
    for (int32_t k = 0; k < h.moved; k++)
      require(s.rowAt[s.moved[k]] >= 0 && s.rowAt[s.moved[k]] <= h.matrixLength - h.setSize,
              "a row is outside the matrix");
    context.loops->combineRows(s);
    return 0;
  }

  double addTotals(Arguments& given) {
    const State s = readState(given);
    require(allBelow(s.places, checkActive(s), s.header->variables), "a place is out of range");
    context.loops->addTotals(s);
    return 0;
  }

  double solveBatch(Arguments& given) {
    const int allowed = given.threads();
    const bool isDouble = given.integer(0, 1);
    const int32_t first = given.integer(), count = given.integer();
    const double tol = given.number();
    const auto* problems =
        reinterpret_cast<const Problem*>(given.arrayOf<const int32_t>(6 * (size_t(first) + count))) + first;
    int32_t* steps = given.arrayOf<int32_t>(size_t(first) + count) + first;
    const auto costs = given.array<double>();
    Batch batch{costs.data, given.arrayOf<double>(costs.size), given.arrayOf<double>(costs.size),
                given.arrayOf<double>(costs.size), nullptr};
    const auto take = [&](auto values) { return batch.values = values.data, values.size; };
    const size_t values = isDouble ? take(given.array<double>()) : take(given.array<float>());
    int32_t largest = 2;
    for (int32_t k = 0; k < count; k++) largest = std::max(largest, checkProblem(problems[k], costs.size, values));
    std::vector<State> states;
    const double cost = 100.0 * largest;
    const int threads = context.prepareThreads(
        allowed, count, cost, [&](ThreadMemory& own) { states.push_back(ownState(own.state, isDouble, largest)); });
    context.pool.run(threads, count, cost, [&](size_t k, int thread) {
      steps[k] = context.loops->solve(states[thread], batch, problems[k], tol);
    });
    return 0;
  }

  // Readies an array's buffer to be a workspace, and returns where its first cache line begins.
  double alignedStart(Arguments& given) {
    Memory memory{};
    given.array<const int32_t>(false, &memory);
    preferHugePages(memory.data, memory.size);
    return double(-uintptr_t(memory.data) % 64);
  }

private:
  Context& context;

  // The arrays must follow the header in order, each whole and apart from the others.
  static State readState(Arguments& given) {
    Memory memory{};
    const auto words = given.array<int32_t>(false, &memory);
    require(words.size >= 64, "the header is too short");
    Header* h = reinterpret_cast<Header*>(words.data);
    require(h->capacity > 0 && h->capacity <= h->variables && h->variables < 1 << 29 && h->groups >= 0 &&
                h->matrixLength >= 0,
            "the state's shape is out of range");
    const int32_t* offset = words.data + sizeof(Header) / 4;
    size_t end = reinterpret_cast<char*>(words.end()) - memory.data;
    return stateOf(h, [&](size_t bytes) -> void* {
      const size_t start = uint32_t(*offset++);
      require(start >= end && start % 8 == 0 && start + bytes <= memory.size, "an array is outside the state");
      end = start + bytes;
      return memory.data + start;
    });
  }

  // Whether `count` ranges follow one another from 0, and end by `limit`.
  static bool rises(const int32_t* starts, int32_t count, int32_t limit) {
    return starts[0] == 0 && std::is_sorted(starts, starts + count + 1) && starts[count] <= limit;
  }

  // Returns how many there are.
  static int32_t checkActive(const State& s) {
    const Header& h = *s.header;
    require(rises(s.activeStarts, h.groups, h.variables) && allBelow(s.active, s.activeStarts[h.groups], h.variables),
            "the active variables are out of range");
    return s.activeStarts[h.groups];
  }

  static void checkSet(const State& s) {
    const Header& h = *s.header;
    require(h.setSize >= 0 && h.setSize <= h.capacity && allBelow(s.set, h.setSize, h.variables),
            "the working set is out of range");
  }

  // Returns its size.
  static int32_t checkProblem(const Problem& p, size_t variables, size_t values) {
    const auto fits = [](int32_t start, size_t length, size_t limit) { return start >= 0 && start + length <= limit; };
    const size_t first = p.firstSize, second = p.secondSize;
    require(p.firstSize > 0 && p.secondSize > 0 && first + second <= 1 << 15, "a problem's size is out of range");
    require(fits(p.firstBlock, first * first, values) && fits(p.secondBlock, second * second, values) &&
                fits(p.crossBlock, first * second, values) && fits(p.place, first + second, variables),
            "a problem is outside the batch");
    return int32_t(first + second);
  }
};

} // namespace svm
