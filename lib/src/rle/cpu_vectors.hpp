// What the CPU's encoder and decoder share: access to symbols by their bits, and wide instructions.
#pragma once

#include "backend/cpu_vectors.hpp"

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

}  // namespace skerry::detail
