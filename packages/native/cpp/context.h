// What one JavaScript thread has: its loops, its pool, and memory for each of the pool's threads.
#pragma once

#include "pool.h"
#include "storage.h"

namespace svm {

struct ThreadMemory {
  Buffer<int32_t> slots;
  Buffer<char> panel, table, state;
  Row row;
  // A panel's worth of rows that are being predicted.
  Storage lanes;

  Scratch scratch() const { return {slots.data(), panel.data(), table.data()}; }
};

struct Context {
  const Loops* loops;
  Pool pool;
  std::vector<ThreadMemory> memory;
  // The parts of a linear model's sum.
  Buffer<double> parts;

  // Returns how many threads to use, once `prepare` has readied the memory of each. The loops themselves allocate
  // nothing.
  template <class Prepare> int prepareThreads(int allowed, size_t count, double cost, Prepare prepare) {
    const int threads = Pool::threadsFor(allowed, count, cost);
    if (memory.size() < size_t(threads)) memory.resize(threads);
    for (int thread = 0; thread < threads; thread++) prepare(memory[thread]);
    return threads;
  }

  // Gives up all but small memory, which is quicker kept.
  void trim() {
    for (ThreadMemory& own : memory)
      if (own.panel.size() + own.table.size() + own.state.size() + own.lanes.bytes() + 16 * own.slots.size() >
          (8 << 20))
        own = ThreadMemory();
  }
};

} // namespace svm
