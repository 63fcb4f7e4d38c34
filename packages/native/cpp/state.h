// SMO's state as arrays in one piece of memory. @svm/qp's src/backends/state.ts has the same layout.
#pragma once

#include "buffer.h"
#include "loops.h"

#include <type_traits>

namespace svm {

// `place(bytes)` gives the address of each array in turn.
template <class Place> State stateOf(Header* header, Place place) {
  const size_t variables = header->variables, groups = header->groups, capacity = header->capacity;
  const size_t valueBytes = header->isDouble ? 8 : 4;
  const auto doubles = [&](size_t length) { return static_cast<double*>(place(8 * length)); };
  const auto ints = [&](size_t length) { return static_cast<int32_t*>(place(4 * length)); };
  const auto values = [&](size_t length) { return place(valueBytes * (length + overrun)); };
  // A braced list is evaluated in order.
  return State{header,
               doubles(variables),
               doubles(variables),
               doubles(variables),
               doubles(variables),
               doubles(variables),
               ints(variables),
               ints(variables),
               ints(groups + 1),
               doubles(groups),
               doubles(groups),
               ints(variables),
               ints(variables),
               ints(2 * rankings * grades),
               ints(2 * capacity),
               ints(capacity),
               ints(capacity + 1),
               ints(capacity),
               ints(capacity),
               doubles(capacity),
               doubles(capacity),
               values(capacity),
               values(capacity),
               values(capacity),
               values(capacity),
               values(header->matrixLength)};
}

// A state in `memory`, for problems of one group and up to `largest` variables.
inline State ownState(Buffer<char>& memory, bool isDouble, int32_t largest) {
  Header header{};
  header.isDouble = isDouble;
  header.variables = header.capacity = largest;
  header.groups = 1;
  header.matrixLength = largest * (largest + 16);
  size_t used = 128;
  const auto take = [&](size_t bytes) { return std::exchange(used, used + (bytes + 127) / 128 * 128); };
  stateOf(&header, [&](size_t bytes) -> void* { return take(bytes), nullptr; });
  memory.reserve(std::exchange(used, 128));
  return stateOf(new (memory.data()) Header(header), [&](size_t bytes) -> void* { return &memory[take(bytes)]; });
}

} // namespace svm
