// Reads a line of a given form, on the host or the device.
#pragma once

#include "graphs/plain_lines.hpp"
#include "text/tokens.hpp"

#include <skerry/formats/detail/line_offload.hpp>

namespace skerry::detail {

// Moves `at` past any digits, and returns how many there were.
constexpr int skip_digits(const char*& at) {
  const char* const first = at;
  for (int length = word_bytes; length == word_bytes; at += length)
    length = read_digit_word(at).length;
  return static_cast<int>(at - first);
}

// Moves `at` past a decimal number that is surely neither too large for a double nor too small. Its
// value does not matter to a graph, but a cut or garbled file shows in it.
constexpr bool skip_value(const char*& at, bool whole) {
  constexpr int most_digits = 50;
  constexpr std::uint64_t largest_exponent = 250;
  if (*at == '-') ++at;
  int digits = skip_digits(at);
  if (!whole && *at == '.') digits += skip_digits(++at);
  if (digits == 0 || digits > most_digits) return false;
  if (whole || (*at != 'e' && *at != 'E')) return true;
  at += at[1] == '-' || at[1] == '+' ? 2 : 1;
  const digit_run exponent = read_digit_word(at);
  at += exponent.length;
  return exponent.length > 0 && exponent.value <= largest_exponent;
}

// As `read_plain_line`, for an entry of a Matrix Market file.
constexpr const char* read_plain_position(const char* at, line_form::rest after_ids,
                                          std::uint64_t* ids) {
  using enum line_form::rest;
  at = skip_blanks(at);
  if (!take_plain_id(at, ids[0]) || !is_blank(*at)) return nullptr;
  at = skip_blanks(at);
  if (!take_plain_id(at, ids[1])) return nullptr;
  for (int values = after_ids == nothing       ? 0
                    : after_ids == two_numbers ? 2
                                               : 1;
       values > 0; --values) {
    if (!is_blank(*at)) return nullptr;
    at = skip_blanks(at);
    if (!skip_value(at, after_ids == whole_number)) return nullptr;
  }
  at = skip_blanks(at);
  return is_line_end(*at) ? past_line_end(at) : nullptr;
}

// Stores the ids of the line at `at` and returns the next line's start, or null to decline.
constexpr const char* read_formed_line(const char* at, const line_form& form, std::uint64_t* ids) {
  const char* const next = form.after_ids == line_form::rest::columns
                               ? read_plain_line(at, form.separator, ids)
                               : read_plain_position(at, form.after_ids, ids);
  const auto allowed = [&](int end) {
    return ids[end] >= form.lowest && ids[end] <= form.highest[end];
  };
  return next != nullptr && allowed(0) && allowed(1) ? next : nullptr;
}

// Counts an edge between two natural numbers.
constexpr void add_edge_to(edge_totals& totals, const std::uint64_t* ids) {
  ++totals.edges;
  totals.largest = {std::max(totals.largest[0], ids[0]), std::max(totals.largest[1], ids[1])};
  totals.has_zero = totals.has_zero || ids[0] == 0 || ids[1] == 0;
}

// The most lines that are plain in so much text: each has two digits, a separator and an end.
constexpr std::size_t most_plain_lines(std::size_t bytes) { return bytes / 4; }

}  // namespace skerry::detail
