// The loops that this processor and its operating system can run, fastest first.
#pragma once

#include "loops.h"

#include <vector>
#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace svm {

inline std::vector<const Loops*> instructionSets() {
  std::vector<const Loops*> sets;
#if defined(__x86_64__)
  const auto has = [](unsigned flags, unsigned wanted) { return (flags & wanted) == wanted; };
  unsigned a = 0, b = 0, c = 0, d = 0, savedRegisters = 0;
  if (!__get_cpuid(1, &a, &b, &c, &d) || !has(c, bit_OSXSAVE | bit_AVX | bit_FMA)) return sets;
  __asm__("xgetbv" : "=a"(savedRegisters), "=d"(d) : "c"(0));
  if (!__get_cpuid_count(7, 0, &a, &b, &c, &d) || !has(b, bit_AVX2) || !has(savedRegisters, 0x6)) return sets;
  if (has(b, bit_AVX512F | bit_AVX512BW | bit_AVX512DQ | bit_AVX512VL) && has(savedRegisters, 0xe6))
    sets.push_back(&avx512);
  sets.push_back(&avx2);
#else
  sets.push_back(&neon);
#endif
#if defined(SVM_WITH_PORTABLE)
  sets.push_back(&portable);
#endif
  return sets;
}

} // namespace svm
