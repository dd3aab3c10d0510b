// What the CPU's encoder and decoder share: access to symbols by their bits, and wide instructions.
#pragma once

#include <cstring>

namespace skerry::detail {

// The memory has the caller's type, which need not be `Bits`.
template <class Bits>
Bits load_bits(const Bits* from) {
  Bits bits;
  std::memcpy(&bits, from, sizeof bits);
  return bits;
}

template <class Bits>
void store_bits(Bits* to, Bits bits) {
  std::memcpy(to, &bits, sizeof bits);
}

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::flatten]] auto with_avx2(const Work& work) {
  return work();
}
#endif

// Calls `work()`, compiled for the widest vectors that this processor has.
template <class Work>
auto vectorised(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return with_avx2(work);
#endif
  return work();
}

}  // namespace skerry::detail
