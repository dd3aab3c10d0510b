// Scans and converts digits 32 bytes at a time, on processors for which `has_avx2` holds.
#pragma once

#if defined(__x86_64__)

#include <immintrin.h>

#include <array>
#include <cstdint>

namespace skerry::detail {

inline bool has_avx2() { return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"); }

[[gnu::target("avx2")]] inline __m256i load_bytes(const void* at) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(at));
}

// A bit for each of the 32 bytes from `at` that is not a digit.
[[gnu::target("avx2")]] inline unsigned non_digits(const char* at) {
  // Adding this moves the digits, and only them, above `below_digits` as signed bytes.
  constexpr char shift = 127 - '9';
  constexpr char below_digits = 127 - 10;
  return ~unsigned(_mm256_movemask_epi8(_mm256_cmpgt_epi8(
      _mm256_add_epi8(load_bytes(at), _mm256_set1_epi8(shift)), _mm256_set1_epi8(below_digits))));
}

inline constexpr unsigned lane_bytes = 16;

// The 16 bytes from index n are the shuffle that moves n digits to the end of a lane, behind zeros.
inline constexpr std::array<std::int8_t, 2 * lane_bytes> right_align{
    -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15};

[[gnu::target("avx2")]] inline __m256i load_lanes(const void* first, const void* second) {
  return _mm256_loadu2_m128i(static_cast<const __m128i*>(second),
                             static_cast<const __m128i*>(first));
}

// The two numbers whose 16 digits, as values from 0 to 9, fill the lanes.
[[gnu::target("avx2")]] inline __m128i lane_values(__m256i digits) {
  const __m256i twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8));
  const __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(100 | 1 << 16));
  const __m128i packed =
      _mm_packus_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1));
  const __m128i eights = _mm_madd_epi16(packed, _mm_set1_epi32(10000 | 1 << 16));
  return _mm_add_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(100000000)),
                       _mm_srli_epi64(eights, 32));
}

// Converts two numbers of up to 16 digits at once, one in each lane.
[[gnu::target("avx2")]] inline void convert_pair(const char* first, unsigned first_length,
                                                 const char* second, unsigned second_length,
                                                 std::uint64_t* ids) {
  const __m256i digits =
      _mm256_shuffle_epi8(_mm256_xor_si256(load_lanes(first, second), _mm256_set1_epi8('0')),
                          load_lanes(&right_align[first_length], &right_align[second_length]));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(ids), lane_values(digits));
}

}  // namespace skerry::detail

#endif
