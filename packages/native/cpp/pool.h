// Threads that share a loop. The caller posts a job, then every thread, the caller too, claims chunks of it from an
// atomic counter. The caller waits only for chunks that were claimed, so a thread that is slow to wake costs nothing.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace svm {

// One thread at a time may call `run`.
class Pool {
public:
  ~Pool() {
    post(closed);
    for (std::thread& helper : helpers) helper.join();
  }

  // How many of `threads` are worth using on this many items, of `cost` nanoseconds each.
  static int threadsFor(int threads, size_t count, double cost) {
    return int(std::max(std::min({double(threads), double(count), count * cost / leastShare}), 1.0));
  }

  // Calls `work(item, thread)` for each item below `count`. It must not throw. The caller is thread 0.
  template <class Work> void run(int threads, size_t count, double cost, const Work& work) {
    const auto loop = [](const void* given, size_t first, size_t end, int thread) {
      for (size_t item = first; item < end; item++) (*static_cast<const Work*>(given))(item, thread);
    };
    if (threads <= 1 || count <= 1) return loop(&work, 0, count, 0);
    startHelpers(threads - 1);
    const size_t chunk = size_t(std::min(std::max(leastChunk / cost, count / 1e6), double(count))) + 1;
    job = {loop, &work, count, chunk, uint32_t((count + chunk - 1) / chunk)};
    unfinished.store(job.chunks, std::memory_order_relaxed);
    post(uint64_t(threads) << 32 | job.chunks);
    while (runChunk(0)) {}
    for (int spins = 0; unfinished.load(std::memory_order_acquire) > 0;)
      spins < 4096 ? (spins++, pause()) : std::this_thread::yield();
  }

private:
  // In nanoseconds: the least work for one thread, and for one chunk.
  static constexpr double leastShare = 10e3, leastChunk = 3e3;
  // Jobs come in quick succession, and waking a thread takes a good part of this.
  static constexpr std::chrono::microseconds spinTime{150};
  static constexpr uint64_t closed = ~uint64_t(0);

  struct Job {
    void (*loop)(const void*, size_t, size_t, int);
    const void* work;
    size_t count, chunk;
    uint32_t chunks;
  } job{};
  // The threads that may take part, and in the low half the unclaimed chunks. Whoever takes one sees its job.
  alignas(64) std::atomic<uint64_t> posted{0};
  alignas(64) std::atomic<uint32_t> unfinished{0};
  std::atomic<int> sleepers{0};
  std::mutex mutex;
  std::condition_variable wake;
  std::vector<std::thread> helpers;

  static void pause() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("yield");
#endif
  }

  static bool hasWork(uint64_t word, int thread) { return uint32_t(word) > 0 && (word >> 32) > uint64_t(thread); }

  void post(uint64_t word) {
    posted.store(word);
    if (sleepers.load() == 0) return;
    { const std::lock_guard<std::mutex> lock(mutex); }
    wake.notify_all();
  }

  bool runChunk(int thread) {
    uint64_t word = posted.load(std::memory_order_relaxed);
    do {
      if (word == closed || !hasWork(word, thread)) return false;
    } while (!posted.compare_exchange_weak(word, word - 1, std::memory_order_acquire, std::memory_order_relaxed));
    const size_t first = (job.chunks - uint32_t(word)) * job.chunk;
    job.loop(job.work, first, std::min(first + job.chunk, job.count), thread);
    unfinished.fetch_sub(1, std::memory_order_release);
    return true;
  }

  void serve(int thread) {
    const auto isWanted = [&] { return hasWork(posted.load(), thread); };
    while (posted.load() != closed) {
      while (runChunk(thread)) {}
      const auto until = std::chrono::steady_clock::now() + spinTime;
      while (!isWanted() && std::chrono::steady_clock::now() < until) pause();
      if (isWanted()) continue;
      std::unique_lock<std::mutex> lock(mutex);
      sleepers++;
      wake.wait(lock, isWanted);
      sleepers--;
    }
  }

  void startHelpers(int count) {
    try {
      while (int(helpers.size()) < count) helpers.emplace_back(&Pool::serve, this, int(helpers.size()) + 1);
    } catch (const std::exception&) {
      // The system refuses more threads. Those that exist do all the chunks.
    }
  }
};

} // namespace svm
