// One line of a Matrix Market file's body.
#pragma once

#include "matrices/market_header.hpp"
#include "matrices/values.hpp"
#include "strings/digits.hpp"
#include "strings/lines.hpp"
#include "strings/tokens.hpp"
#include "text/warnings.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace skerry::detail {

template <std::floating_point Real>
struct market_entry {
  // From 0. An array's lines do not set them.
  index_t row = 0;
  index_t column = 0;
  // The real part, then the imaginary one. A pattern's lines do not set them.
  std::array<Real, 2> parts{1, 0};
};

// What is accepted with a warning.
template <class Tally>
struct market_tallies {
  Tally fractions;
  Tally pattern_values;
  Tally underflows;
};

inline int value_parts(const market_header& header) {
  if (header.field == market_field::pattern) return 0;
  return header.field == market_field::complex ? 2 : 1;
}

// Reads an entry by the full rules. `is_cut` says that the file stops on this line without a line
// end. Throws `text_fault`.
template <std::floating_point Real>
market_entry<Real> read_entry(const market_header& header, std::string_view line, bool is_cut,
                              market_tallies<chunk_tally>& tallies);

// Whether a value under `integer` deserves a warning.
inline bool is_fraction(std::floating_point auto value) { return value != std::trunc(value); }

// Moves `at` past an index from 1 to `count` in bare digits, which must end its word.
inline bool take_plain_index(const char*& at, index_t count, index_t& index) {
  at = skip_blanks(at);
  const digit_run digits = read_digits(at);
  at += digits.length;
  index = static_cast<index_t>(digits.value - 1);
  return digits.value - 1 < static_cast<std::uint64_t>(count) &&
         (is_blank(*at) || is_line_end(*at));
}

// The fast way through the lines on which `read_entry` would have nothing to decide or report.
// Returns the start of the next line, or null for any other line. `at` is in a chunk that stops at
// `end`.
template <std::floating_point Real>
[[gnu::always_inline]] inline const char* read_plain_entry(const market_header& header,
                                                           const char* at, const char* end,
                                                           market_entry<Real>& entry) {
  if (!header.is_array) {
    if (!take_plain_index(at, header.rows, entry.row)) return nullptr;
    if (!header.is_vector && !take_plain_index(at, header.columns, entry.column)) return nullptr;
  }
  for (Real& part : std::span(entry.parts).first(value_parts(header))) {
    const auto [stop, failure] = std::from_chars(skip_blanks(at), end, part);
    if (failure != std::errc{} || !(is_blank(*stop) || is_line_end(*stop))) return nullptr;
    if (header.field == market_field::integer && is_fraction(part)) return nullptr;
    at = stop;
  }
  at = skip_blanks(at);
  return is_line_end(*at) ? past_line_end(at) : nullptr;
}

}  // namespace skerry::detail
