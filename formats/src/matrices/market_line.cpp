#include "matrices/market_line.hpp"

#include "text/numbers.hpp"

#include <fmt/core.h>

#include <string>
#include <utility>

namespace skerry::detail {
namespace {

[[noreturn]] void fail_at(std::string_view text, std::string cause) {
  throw text_fault{std::to_address(text.begin()), std::move(cause)};
}

std::string_view take_field(std::string_view& line, std::string_view name) {
  if (holds_no_data(line)) fail_at(line, fmt::format("the entry has no {}", name));
  return take_word(line);
}

index_t take_index(std::string_view& line, std::string_view axis, index_t count) {
  const std::string_view token = take_field(line, axis == "row" ? "row index" : "column index");
  const decimal_number number = read_decimal(token);
  const auto refuse = [&](std::string_view why) {
    fail_at(token, fmt::format("{} index {} {}", axis, quote(token), why));
  };
  if (number.kind == number_kind::none) {
    const bool has_separator = contains(token, ',') || contains(token, ';');
    refuse(has_separator ? "is not a number; separate numbers by spaces" : "is not a number");
  }
  if (number.kind == number_kind::fraction) refuse("is not a whole number");
  if (number.negative || number.magnitude == 0) {
    refuse("is too low; Matrix Market indices start at 1");
  }
  if (number.kind == number_kind::too_large || std::cmp_greater(number.magnitude, count)) {
    refuse(fmt::format("is past the {} that the size line declares", counted(count, axis)));
  }
  return static_cast<index_t>(number.magnitude - 1);
}

[[noreturn]] void refuse_surplus(const market_header& header, std::string_view rest) {
  const std::string_view advice = header.is_array ? "an array has one value a line"
                                  : header.field == market_field::complex
                                      ? "a line holds one entry"
                                      : "if the values are complex, the banner must say so";
  fail_at(rest, fmt::format("{} follows the entry's value; {}", quote(trimmed(rest)), advice));
}

template <std::floating_point Real>
market_entry<Real> read_fields(const market_header& header, std::string_view line,
                               market_tallies<chunk_tally>& tallies) {
  market_entry<Real> entry;
  if (!header.is_array) {
    entry.row = take_index(line, "row", header.rows);
    if (!header.is_vector) entry.column = take_index(line, "column", header.columns);
  }
  for (int part = 0; part < value_parts(header); ++part) {
    const std::string_view token = take_field(line, part == 0 ? "value" : "imaginary part");
    entry.parts[part] = read_real<Real>(token, tallies.underflows);
    if (header.field == market_field::integer && is_fraction(entry.parts[part])) {
      tallies.fractions.note(token);
    }
  }
  if (holds_no_data(line)) return entry;
  if (header.field != market_field::pattern) refuse_surplus(header, line);
  tallies.pattern_values.note(trimmed(line));
  return entry;
}

}  // namespace

template <std::floating_point Real>
market_entry<Real> read_entry(const market_header& header, std::string_view line, bool is_cut,
                              market_tallies<chunk_tally>& tallies) {
  try {
    return read_fields<Real>(header, line, tallies);
  } catch (text_fault& fault) {
    // Only a fault at the very end of the line can come from a cut.
    std::string_view rest(fault.at, std::to_address(line.end()));
    const std::string_view last = take_word(rest);
    const bool is_unfinished = last.empty() || contains("eEdD+-.", last.back());
    if (is_cut && rest.empty() && is_unfinished) fault.cause += "; the file looks cut short";
    throw;
  }
}

template market_entry<float> read_entry(const market_header&, std::string_view, bool,
                                        market_tallies<chunk_tally>&);
template market_entry<double> read_entry(const market_header&, std::string_view, bool,
                                         market_tallies<chunk_tally>&);

}  // namespace skerry::detail
