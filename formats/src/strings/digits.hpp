// Scans text and digits eight bytes at a time. All of it is constexpr, so device code can call it
// too.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

#ifdef __CUDACC__
#include <cuda/std/bit>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

namespace skerry::detail {

inline constexpr int word_bytes = 8;

// The eight bytes at `at`, the first one lowest. Where a caller has just read the first byte, g++
// no longer merges eight byte loads into one, hence the copy.
constexpr std::uint64_t load_word(const char* at) {
  std::uint64_t word = 0;
  if (std::is_constant_evaluated() || std::endian::native != std::endian::little) {
    for (int i = 0; i < word_bytes; ++i) word |= std::uint64_t{std::uint8_t(at[i])} << (8 * i);
  } else {
    std::memcpy(&word, at, word_bytes);
  }
  return word;
}

constexpr std::uint64_t in_every_byte(std::uint8_t byte) { return 0x0101010101010101U * byte; }

// The first byte of a word that is not 0, or 8.
constexpr int first_marked_byte(std::uint64_t marks) {
#ifdef __CUDA_ARCH__
  return cuda::std::countr_zero(marks) / 8;
#else
  return std::countr_zero(marks) / 8;
#endif
}

// The first byte from `at` on that is `wanted` or a control character, as a line end is.
constexpr const char* find_byte_or_control(const char* at, char wanted) {
  // A borrow can mark a byte wrongly, but only after one that is marked rightly.
  const auto bytes_below = [](std::uint64_t word, std::uint8_t limit) {
    return (word - in_every_byte(limit)) & ~word & in_every_byte(0x80);
  };
  for (;; at += word_bytes) {
    const std::uint64_t word = load_word(at);
    const std::uint64_t hits =
        bytes_below(word, ' ') | bytes_below(word ^ in_every_byte(wanted), 1);
    if (hits != 0) return at + first_marked_byte(hits);
  }
}

// The same, in the longer steps that suit text ids.
constexpr const char* find_in_text(const char* at, char wanted) {
#if defined(__SSE2__) && !defined(__CUDACC__)
  for (; !std::is_constant_evaluated(); at += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
    const __m128i controls = _mm_cmpeq_epi8(bytes & _mm_set1_epi8(-' '), _mm_setzero_si128());
    const unsigned hits =
        _mm_movemask_epi8(controls | _mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)));
    if (hits != 0) return at + std::countr_zero(hits);
  }
#endif
  return find_byte_or_control(at, wanted);
}

// Whether a token of 16 bytes or more has two letters among those, as no number has.
constexpr bool starts_with_letters(const char* token) {
  // Bit 6 is set in letters and in no digit, sign or point.
  const std::uint64_t letters = (load_word(token) & in_every_byte(0x40)) |
                                (load_word(token + word_bytes) & in_every_byte(0x40)) << 1;
  return (letters & (letters - 1)) != 0;
}

struct digit_run {
  std::uint64_t value = 0;
  int length = 0;
};

// The digits, up to eight, that start at `at`.
constexpr digit_run read_digit_word(const char* at) {
  const std::uint64_t word = load_word(at) ^ in_every_byte('0');
  // A byte above 9 gets its top bit set. A carry reaches only the bytes after such a byte.
  const std::uint64_t others = ((word + in_every_byte(0x80 - 10)) | word) & in_every_byte(0x80);
  const int length = first_marked_byte(others);
  // Shifting in two halves allows a shift by the whole word. Then neighbours merge, three times.
  const int half_shift = 4 * (word_bytes - length);
  std::uint64_t value = word << half_shift << half_shift;
  value = ((value * (1 + (10 << 8))) >> 8) & 0x00FF00FF00FF00FFU;
  value = ((value * (1 + (100 << 16))) >> 16) & 0x0000FFFF0000FFFFU;
  value = (value * (1 + (std::uint64_t{10000} << 32))) >> 32;
  return {value, length};
}

inline constexpr std::uint32_t powers_of_ten[] = {1,      10,      100,      1000,     10000,
                                                  100000, 1000000, 10000000, 100000000};

constexpr std::uint32_t power_of_ten(int exponent) {
#ifdef __CUDA_ARCH__
  // The table is in host memory.
  return ((exponent & 1) != 0 ? 10 : 1) * ((exponent & 2) != 0 ? 100 : 1) *
         ((exponent & 4) != 0 ? 10000 : 1) * ((exponent & 8) != 0 ? 100000000U : 1);
#else
  return powers_of_ten[exponent];
#endif
}

// The digits that start at `at`, leading zeros included. The length is 0 if there are none, more
// than 20, or too many for 64 bits. It reads up to 24 bytes, which a chunk's padding allows.
constexpr digit_run read_digits(const char* at) {
  constexpr int most_digits = 20;
  const digit_run first = read_digit_word(at);
  if (first.length < word_bytes) return first;
  const digit_run second = read_digit_word(at + word_bytes);
  const std::uint64_t value = first.value * power_of_ten(second.length) + second.value;
  if (second.length < word_bytes) return {value, word_bytes + second.length};
  const digit_run third = read_digit_word(at + 2 * word_bytes);
  const int length = 2 * word_bytes + third.length;
  const bool fits = length < most_digits ||
                    (length == most_digits &&
                     value <= (std::numeric_limits<std::uint64_t>::max() - third.value) / 10000);
  return fits ? digit_run{value * power_of_ten(third.length) + third.value, length} : digit_run{};
}

}  // namespace skerry::detail
