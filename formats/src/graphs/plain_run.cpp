#include "graphs/plain_run.hpp"

#include "graphs/plain_lines.hpp"

#include <array>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

namespace skerry::detail {
namespace {

template <auto read_line>
const char* read_run(const char* at, char separator, std::uint64_t*& ids) {
  std::uint64_t* out = ids;
  for (const char* next = nullptr; (next = read_line(at, separator, out)) != nullptr; at = next) {
    out += 2;
  }
  ids = out;
  return at;
}

#if defined(__x86_64__)

constexpr unsigned lane_bytes = 16;

// The 16 bytes from index n are the shuffle that moves n digits to the end of a lane, behind zeros.
constexpr std::array<std::int8_t, 2 * lane_bytes> right_align{
    -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1,
    0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15};

[[gnu::target("avx2")]] __m256i load_lanes(const void* first, const void* second) {
  return _mm256_loadu2_m128i(static_cast<const __m128i*>(second),
                             static_cast<const __m128i*>(first));
}

// Converts two numbers of up to 16 digits at once, one in each lane.
[[gnu::target("avx2")]] void convert_pair(const char* first, unsigned first_length,
                                          const char* second, unsigned second_length,
                                          std::uint64_t* ids) {
  const __m256i digits =
      _mm256_shuffle_epi8(_mm256_xor_si256(load_lanes(first, second), _mm256_set1_epi8('0')),
                          load_lanes(&right_align[first_length], &right_align[second_length]));
  const __m256i twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(10 | 1 << 8));
  const __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(100 | 1 << 16));
  const __m128i packed =
      _mm_packus_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1));
  const __m128i eights = _mm_madd_epi16(packed, _mm_set1_epi32(10000 | 1 << 16));
  const __m128i values =
      _mm_add_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(100000000)), _mm_srli_epi64(eights, 32));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(ids), values);
}

// One load shows where both ids end, so the next line's load need not wait for their values.
[[gnu::target("avx2,bmi")]] const char* read_line_avx2(const char* at, char separator,
                                                       std::uint64_t* ids) {
  // Adding this moves the digits, and only them, above `below_digits` as signed bytes.
  constexpr char shift = 127 - '9';
  constexpr char below_digits = 127 - 10;
  const __m256i bytes = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(at));
  const unsigned others = ~unsigned(_mm256_movemask_epi8(_mm256_cmpgt_epi8(
      _mm256_add_epi8(bytes, _mm256_set1_epi8(shift)), _mm256_set1_epi8(below_digits))));
  const unsigned first_length = _tzcnt_u32(others);
  const unsigned end = _tzcnt_u32(_blsr_u32(others));
  const unsigned second_length = end - first_length - 1;
  const char* const second = at + first_length + 1;
  const bool usual = first_length - 1 < lane_bytes && second_length - 1 < lane_bytes &&
                     end < 2 * lane_bytes && at[first_length] == separator && *at != '0' &&
                     *second != '0';
  if (!usual) [[unlikely]] {
    return read_plain_line(at, separator, ids);
  }
  convert_pair(at, first_length, second, second_length, ids);
  return finish_plain_line(at + end, separator);
}

[[gnu::target("avx2,bmi"), gnu::flatten]] const char* read_run_avx2(const char* at, char separator,
                                                                    std::uint64_t*& ids) {
  return read_run<read_line_avx2>(at, separator, ids);
}

#endif

}  // namespace

const char* read_plain_run(const char* at, char separator, std::uint64_t*& ids) {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi")) {
    return read_run_avx2(at, separator, ids);
  }
#endif
  return read_run<read_plain_line>(at, separator, ids);
}

}  // namespace skerry::detail
