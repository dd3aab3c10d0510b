// A line's fields are all found from one mask of its non-digits, and converted with no loop over
// digits. Taking them one by one, with `std::from_chars` for the value, costs twice as much.
#include "matrices/market_run.hpp"

#include "strings/digits_avx2.hpp"
#include "strings/tokens.hpp"
#include "text/round_decimal.hpp"

namespace skerry::detail {

#if defined(__x86_64__)

namespace {

constexpr int register_bytes = 32;

// The number whose `count` digits end at `end`, passing over a point before the last `after_point`.
// It reads the 33 bytes before `end`. Returns false if the number has more than 19 digits of
// weight.
[[gnu::target("avx2")]] bool join_digits(const char* end, int count, int after_point,
                                         std::uint64_t& digits) {
  constexpr std::uint64_t lane_weight = 10'000'000'000'000'000;
  constexpr std::uint64_t first_lane_limit = 1000;
  // The 32 bytes from index n select the last n bytes of a register.
  static constexpr auto last_bytes = [] {
    std::array<std::int8_t, 2 * register_bytes> mask{};
    for (int i = register_bytes; i < 2 * register_bytes; ++i) mask[i] = -1;
    return mask;
  }();
  const __m256i joined =
      _mm256_blendv_epi8(load_bytes(end - register_bytes - 1), load_bytes(end - register_bytes),
                         load_bytes(&last_bytes[after_point]));
  const __m128i lanes = lane_values(_mm256_and_si256(
      _mm256_xor_si256(joined, _mm256_set1_epi8('0')), load_bytes(&last_bytes[count])));
  const auto high = static_cast<std::uint64_t>(_mm_cvtsi128_si64(lanes));
  digits = high * lane_weight + _mm_extract_epi64(lanes, 1);
  return high < first_lane_limit;
}

// Adds an exponent of one or two digits, such as `e-7`, to `power`, and returns where it stops.
const char* add_exponent(const char* at, int& power) {
  const bool shrinks = at[1] == '-';
  const char* const digits = at + (shrinks || at[1] == '+' ? 2 : 1);
  const auto digit = [&](int i) { return static_cast<unsigned>(digits[i] - '0'); };
  if (digit(0) > 9) return at;
  const bool has_two = digit(1) <= 9;
  const auto written = static_cast<int>(has_two ? 10 * digit(0) + digit(1) : digit(0));
  power += shrinks ? -written : written;
  return digits + (has_two ? 2 : 1);
}

// Returns the start of the next line, or null to decline this one.
template <std::floating_point Real>
[[gnu::target("avx2,bmi,bmi2")]] const char* read_line(const char* at, bool whole_only,
                                                       std::uint64_t* indices, Real& value) {
  std::uint64_t stops = non_digits(at) | std::uint64_t{non_digits(at + register_bytes)}
                                             << register_bytes;
  const auto next_stop = [&] {
    const auto position = static_cast<unsigned>(std::countr_zero(stops));
    stops &= stops - 1;
    return position;
  };
  const unsigned row_end = next_stop();
  const unsigned column_end = next_stop();
  const unsigned column_length = column_end - row_end - 1;
  if (row_end - 1 >= lane_bytes || column_length - 1 >= lane_bytes || !is_blank(at[row_end]) ||
      !is_blank(at[column_end])) {
    return nullptr;
  }
  convert_pair(at, row_end, at + row_end + 1, column_length, indices);

  const bool negative = at[column_end + 1] == '-';
  stops &= stops - (negative ? 1 : 0);
  const unsigned start = column_end + (negative ? 2 : 1);
  const unsigned whole_end = next_stop();
  if (whole_end == start || whole_end >= 2 * register_bytes) return nullptr;
  const bool has_point = at[whole_end] == '.';
  const unsigned end = has_point ? next_stop() : whole_end;
  const int count = static_cast<int>(end - start) - (has_point ? 1 : 0);
  int power = has_point ? static_cast<int>(whole_end + 1 - end) : 0;
  std::uint64_t digits = 0;
  if (end >= 2 * register_bytes || count > register_bytes ||
      !join_digits(at + end, count, has_point ? -power : count, digits)) {
    return nullptr;
  }

  at += end;
  if (*at == 'e' || *at == 'E') at = add_exponent(at, power);
  const bool fits = is_line_end(*at) && (power >= 0 || !whole_only);
  return fits && round_decimal(negative, digits, power, value) ? past_line_end(at) : nullptr;
}

template <std::floating_point Real>
[[gnu::target("avx2,bmi,bmi2"), gnu::flatten]] const char* read_run(const market_header& header,
                                                                    const char* at,
                                                                    entry_room<Real> room) {
  const std::uint64_t rows = header.rows;
  const std::uint64_t columns = header.columns;
  const bool whole_only = header.field == market_field::integer;
  std::int64_t count = room.count;
  // The zeros after the chunk are no line, and end the run.
  for (;; ++count) {
    std::uint64_t indices[2];
    Real value = 0;
    const char* const next = read_line(at, whole_only, indices, value);
    if (next == nullptr || indices[0] - 1 >= rows || indices[1] - 1 >= columns) break;
    room.rows[count] = static_cast<index_t>(indices[0] - 1);
    room.columns[count] = static_cast<index_t>(indices[1] - 1);
    room.values[count] = value;
    at = next;
  }
  room.count = count;
  return at;
}

}  // namespace

#endif

template <std::floating_point Real>
const char* read_entry_run([[maybe_unused]] const market_header& header,
                           [[maybe_unused]] const chunk& piece, const char* at,
                           [[maybe_unused]] entry_room<Real> room) {
#if defined(__x86_64__)
  static_assert(chunk_padding >= 2 * register_bytes);
  const bool has_one_value =
      header.field == market_field::real || header.field == market_field::integer;
  if (has_one_value && !header.is_array && !header.is_vector &&
      at - piece.begin() > register_bytes && has_avx2()) {
    return read_run(header, at, room);
  }
#endif
  return at;
}

template const char* read_entry_run(const market_header&, const chunk&, const char*,
                                    entry_room<float>);
template const char* read_entry_run(const market_header&, const chunk&, const char*,
                                    entry_room<double>);

}  // namespace skerry::detail
