// Hashes and compares the bytes of text ids, a word at a time, on the host or the device.
#pragma once

#include "backend/compiler.hpp"

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// The eight bytes at `at`. The device reads the aligned words that hold them.
SKERRY_PORTABLE inline std::uint64_t word_at(const char* at) {
#ifdef __CUDACC__
  const auto address = reinterpret_cast<std::uintptr_t>(at);
  const auto* const words = reinterpret_cast<const std::uint64_t*>(at - address % 8);
  const auto shift = static_cast<int>(address % 8 * 8);
  return shift == 0 ? words[0] : words[0] >> shift | words[1] << (64 - shift);
#else
  std::uint64_t word = 0;
  std::memcpy(&word, at, sizeof(word));
  return word;
#endif
}

// Up to eight bytes, with zeros after them.
SKERRY_PORTABLE inline std::uint64_t word_at(const char* at, std::size_t size) {
  if (size >= 8) return word_at(at);
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < size; ++i)
    word |= std::uint64_t{static_cast<unsigned char>(at[i])} << 8 * i;
  return word;
}

// It takes 16 bytes a multiplication, and the last 16 may overlap the others. Texts that share a
// hash are told apart by their bytes.
SKERRY_PORTABLE inline std::uint64_t hash_of(const char* text, std::size_t size) {
  std::uint64_t hash = size * 0xC4CEB9FE1A85EC53;
  const auto absorb = [&](std::uint64_t first, std::uint64_t second) {
    const auto product = __uint128_t{first ^ 0x9E3779B97F4A7C15} * (second ^ hash);
    hash += static_cast<std::uint64_t>(product ^ (product >> 64));
  };
  for (std::size_t at = 0; at + 16 < size; at += 16)
    absorb(word_at(text + at), word_at(text + at + 8));
  absorb(size >= 16 ? word_at(text + size - 16) : word_at(text, size),
         size > 8 ? word_at(text + size - 8) : 0);
  return hash;
}

// How many leading bytes two texts of at least that size share.
SKERRY_PORTABLE inline std::size_t shared_size(const char* a, const char* b, std::size_t size) {
  std::size_t at = 0;
  while (at + 8 <= size && word_at(a + at) == word_at(b + at)) at += 8;
  while (at < size && a[at] == b[at]) ++at;
  return at;
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
