// Reads a line of a given form, on the host or the device.
#pragma once

#include "offload/plain_texts.hpp"
#include "offload/plain_weights.hpp"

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
constexpr const char* read_plain_position(const char* at, line_form::rest beside_ids,
                                          std::uint64_t* ids, double* weight) {
  using enum line_form::rest;
  at = skip_blanks(at);
  if (!take_plain_id(at, ids[0]) || !is_blank(*at)) return nullptr;
  at = skip_blanks(at);
  if (!take_plain_id(at, ids[1])) return nullptr;
  for (int values = beside_ids == nothing       ? 0
                    : beside_ids == two_numbers ? 2
                                                : 1;
       values > 0; --values) {
    if (!is_blank(*at)) return nullptr;
    at = skip_blanks(at);
    const char* value = at;
    if (!skip_value(at, beside_ids == whole_number)) return nullptr;
    if (weight != nullptr && (!take_plain_weight(value, *weight) || value != at)) return nullptr;
  }
  at = skip_blanks(at);
  return is_line_end(*at) ? past_line_end(at) : nullptr;
}

// What 64 bits alone do not tell of some ids. A chunk that has both is declined.
inline constexpr unsigned has_negative = 1;
inline constexpr unsigned has_huge = 2;
inline constexpr unsigned has_both = has_negative | has_huge;

constexpr bool take_signed_id(const char*& at, bool signs, std::uint64_t& id, unsigned& seen) {
  constexpr std::uint64_t top_bit = std::uint64_t{1} << 63;
  const bool negative = signs && *at == '-';
  if (negative) ++at;
  if (!take_plain_id(at, id) || (negative && id - 1 >= top_bit)) return false;
  seen |= negative ? has_negative : id >= top_bit ? has_huge : 0U;
  if (negative) id = -id;
  return true;
}

constexpr const char* pass_padding(const char* at, char separator) {
  while (*at == ' ' || (*at == '\t' && separator == ' ')) ++at;
  return at;
}

// Returns where a field that is not read stops, or null for a dictionary, which takes the rest of
// its line.
constexpr const char* pass_field(const char* at, char separator) {
  if (*at == '{') return nullptr;
  while (*at != separator && *at != '"' && static_cast<std::uint8_t>(*at) >= ' ') ++at;
  return at;
}

// Whether a line has more fields than its form allows, given that so many end at `at`.
constexpr bool is_too_wide(const char* at, std::size_t fields, const line_form& form) {
  if (form.most_fields == 0) return false;
  for (; !is_line_end(*at); ++at) fields += separates(*at, form.separator) ? 1 : 0;
  return fields > form.most_fields;
}

// A comment's mark, or the first byte of a UTF-8 mark, must not pass for a field that is ignored.
constexpr bool is_mark(char first) { return is_comment_mark(first) || first == utf8_lead; }

// As `read_plain_line`, for ids in any two columns. `take_id(at, is_first)` reads one.
template <class TakeId>
constexpr const char* read_plain_columns(const char* at, const line_form& form, double* weight,
                                         const TakeId& take_id) {
  if (is_mark(*skip_blanks(at))) return nullptr;
  const std::size_t weight_column = weight != nullptr ? form.weight.value_or(0) : 0;
  const std::size_t last = std::max(std::max(form.columns[0], form.columns[1]), weight_column);
  for (std::size_t column = 0;; ++column, ++at) {
    at = pass_padding(at, form.separator);
    if (column == form.columns[0] || column == form.columns[1]) {
      if (!take_id(at, column == form.columns[0])) return nullptr;
    } else if (weight != nullptr && column == weight_column) {
      const char* const start = at;
      if (!take_plain_weight(at, *weight)) return nullptr;
      if (form.doubts_points && may_be_grouped({start, static_cast<std::size_t>(at - start)}, '.'))
        return nullptr;
    } else {
      at = pass_field(at, form.separator);
      if (at == nullptr) return nullptr;
    }
    if (column == last) break;
    if (!separates(*at, form.separator)) return nullptr;
  }
  return is_too_wide(at, last + 1, form) ? nullptr : finish_plain_line(at, form.separator);
}

// Stores the ids of the line at `at`, adds to the signs `seen`, and returns the next line's start,
// or null to decline. `weight` is null exactly when the form has none.
constexpr const char* read_formed_line(const char* at, const line_form& form, std::uint64_t* ids,
                                       double* weight, unsigned& seen) {
  const auto take_id = [&](const char*& field, bool is_first) {
    std::uint64_t id = 0;
    const bool is_taken = take_signed_id(field, form.signs, id, seen);
    if (is_first) ids[0] = id;
    if (!is_first) ids[1] = id;
    return is_taken;
  };
  const char* const next = form.beside_ids == line_form::rest::columns
                               ? read_plain_columns(at, form, weight, take_id)
                               : read_plain_position(at, form.beside_ids, ids, weight);
  const auto allowed = [&](int end) {
    return ids[end] >= form.lowest && ids[end] <= form.highest[end];
  };
  return next != nullptr && allowed(0) && allowed(1) ? next : nullptr;
}

// The same for a form with `texts`, in the chunk that starts at `chunk`.
constexpr const char* read_text_line(const char* at, const char* chunk, const line_form& form,
                                     const text_form& texts, std::uint64_t* ids, id_kind* kinds,
                                     double* weight) {
  plain_id first;
  plain_id second;
  const char* const next =
      read_plain_columns(at, form, weight, [&](const char*& field, bool is_first) {
        plain_id id;
        const bool is_taken = take_text_id(field, chunk, form.separator, texts, id);
        if (is_first) first = id;
        if (!is_first) second = id;
        return is_taken;
      });
  ids[0] = first.value;
  ids[1] = second.value;
  kinds[0] = first.kind;
  kinds[1] = second.kind;
  return may_be_remark(first, second, form.separator) ? nullptr : next;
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
