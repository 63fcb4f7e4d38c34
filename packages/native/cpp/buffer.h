// Memory, and the two ways in which a call can fail.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>
#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace svm {

struct Refusal {
  const char* reason;
};

struct OutOfMemory {
  double bytes;
};

inline void require(bool condition, const char* reason) {
  if (!condition) throw Refusal{reason};
}

// Fresh memory costs a fault for each page at first touch, which can take longer than filling it.
inline void preferHugePages([[maybe_unused]] void* data, [[maybe_unused]] size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr uintptr_t page = 2 << 20;
  const uintptr_t start = (uintptr_t(data) + page - 1) / page * page, end = (uintptr_t(data) + bytes) / page * page;
  if (start < end) madvise(reinterpret_cast<void*>(start), end - start, MADV_HUGEPAGE);
#endif
}

// An array that starts on a cache line. Its values start undefined.
template <class T> class Buffer {
public:
  Buffer() = default;
  explicit Buffer(size_t length) { reserve(length); }
  Buffer(Buffer&& other) noexcept { *this = std::move(other); }
  ~Buffer() { ::operator delete(values, alignment); }

  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(values, other.values);
    std::swap(length, other.length);
    return *this;
  }

  // Returns whether it had to grow, which loses its values.
  bool reserve(size_t wanted) {
    if (values && wanted <= length) return false;
    *this = Buffer();
    if (wanted < size_t(1) << 44) values = static_cast<T*>(::operator new(wanted * sizeof(T), alignment, std::nothrow));
    if (!values) throw OutOfMemory{double(wanted) * sizeof(T)};
    preferHugePages(values, wanted * sizeof(T));
    length = wanted;
    return true;
  }

  T* data() const { return values; }
  size_t size() const { return length; }
  T& operator[](size_t k) const { return values[k]; }

private:
  static constexpr std::align_val_t alignment{64};
  T* values = nullptr;
  size_t length = 0;
};

} // namespace svm
