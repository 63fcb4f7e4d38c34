// Reads and checks a call's arguments, in order. They are numbers and typed arrays, so reading them runs no JavaScript,
// and no buffer can be detached while the call holds it.
#pragma once

#include "input.h"

#include <node_api.h>
#include <type_traits>

namespace svm {

inline bool allBelow(const int32_t* values, size_t count, size_t limit) {
  uint32_t most = 0;
  for (size_t k = 0; k < count; k++) most = std::max(most, uint32_t(values[k]));
  return count == 0 || most < std::min<size_t>(limit, INT32_MAX);
}

// The whole buffer that a typed array lies in.
struct Memory {
  char* data;
  size_t size;
};

class Arguments {
public:
  const napi_env env;

  Arguments(napi_env env, napi_callback_info info) : env(env) {
    napi_get_cb_info(env, info, &count, values, nullptr, nullptr);
  }

  double number() {
    double value = 0;
    require(napi_get_value_double(env, next(), &value) == napi_ok, "expected a number");
    return value;
  }

  int32_t integer(int32_t least = 0, int32_t most = INT32_MAX) {
    const double value = number();
    require(value >= least && value <= most && value == std::floor(value), "a whole number is out of range");
    return int32_t(value);
  }

  int threads() { return integer(1, 256); }

  // What is written must lie apart from the call's other arrays, or it could change an index that has been checked.
  template <class T> Span<T> array(bool mayBeShared = false, Memory* memory = nullptr) {
    using Value = std::remove_const_t<T>;
    napi_typedarray_type type;
    napi_value buffer;
    size_t length = 0, offset = 0;
    void* data = nullptr;
    bool isOwn = false;
    const auto expected = std::is_same_v<Value, int32_t> ? napi_int32_array
                          : sizeof(T) == 4               ? napi_float32_array
                                                         : napi_float64_array;
    const napi_value value = next();
    // A small array moves when its buffer is first asked for. Asked for both at once, Bun 1.2 gives the old address.
    require(napi_get_typedarray_info(env, value, &type, &length, nullptr, &buffer, &offset) == napi_ok &&
                type == expected &&
                napi_get_typedarray_info(env, value, nullptr, nullptr, &data, nullptr, nullptr) == napi_ok,
            "expected another type of array");
    require(napi_is_arraybuffer(env, buffer, &isOwn) == napi_ok && (isOwn || mayBeShared),
            "an array is in shared memory");
    require(mayBeShared || length <= INT32_MAX, "an array is too long");
    if (memory)
      require(napi_get_arraybuffer_info(env, buffer, reinterpret_cast<void**>(&memory->data), &memory->size) == napi_ok,
              "expected a buffer");
    static Value none{};
    if (length == 0) return {&none, 0};
    const Range range{uintptr_t(data), uintptr_t(data) + length * sizeof(T), !std::is_const_v<T>};
    for (size_t k = 0; k < rangeCount; k++)
      require(!(range.isWritten || ranges[k].isWritten) || range.end <= ranges[k].start || ranges[k].end <= range.start,
              "two arrays overlap");
    ranges[rangeCount++] = range;
    return {static_cast<T*>(data), length};
  }

  // A list of numbers from 0 up to `limit`.
  Span<const int32_t> indices(size_t limit) {
    const auto list = array<const int32_t>();
    require(allBelow(list.data, list.size, limit), "an index is out of range");
    return list;
  }

  template <class T> T* arrayOf(size_t leastLength) {
    const auto found = array<T>();
    require(found.size >= leastLength, "an array is too short");
    return found.data;
  }

  // Rows, columns, values, indptr and indices. The last two are empty for a dense matrix.
  Input matrix() {
    Input input{};
    input.rows = integer(0, INT32_MAX - 1);
    input.cols = integer();
    input.values = array<const double>(true);
    const auto indptr = array<const int32_t>(true), columns = array<const int32_t>(true);
    const bool isDense = indptr.size == 0;
    require(isDense ? input.values.size == size_t(input.rows) * input.cols
                    : indptr.size == size_t(input.rows) + 1 && columns.size == input.values.size,
            "the matrix's arrays do not match its shape");
    if (!isDense) input.indptr = indptr, input.indices = columns;
    return input;
  }

private:
  static constexpr size_t most = 24;
  struct Range {
    uintptr_t start, end;
    bool isWritten;
  } ranges[most];
  napi_value values[most];
  size_t count = most, used = 0, rangeCount = 0;

  napi_value next() {
    require(used < std::min(count, most), "an argument is missing");
    return values[used++];
  }
};

} // namespace svm
