// What the text of a cell means: a missing value, an id, a number or a word.
#pragma once

#include "strings/digits.hpp"
#include "strings/tokens.hpp"
#include "text/round_decimal.hpp"

#include <cstdint>
#include <limits>
#include <string_view>

namespace skerry::detail {

// Whether it is empty, or a word for a missing value such as `NA`, `None` or `#N/A`.
bool is_missing(std::string_view token);

// Whether it is a number of any kind, with a decimal point or comma.
bool is_numeric(std::string_view token);

// Whether it has a letter, and is neither a number nor a missing value.
bool is_word(std::string_view token);

// Whether it is a date or a time of day.
bool is_time(std::string_view cell);

// Whether it is a date, a time or a fraction, which ids seldom are.
bool is_measure(std::string_view cell);

// Whether it labels a row of sums, as `Total` does.
bool names_a_total(std::string_view token);

// Whether it is made of the dashes and bars with which programs draw a line.
bool is_rule(std::string_view text);

enum class id_spelling : std::uint8_t {
  plain,         // 5, -5
  float_form,    // 5.0, 1e+05
  text,          // ash
  fraction,      // 2.5, which is text
  numeric_text,  // 007, +5, or past 64 bits: text, though a user may expect a number
  missing,       // NA
  rounded,       // 1.23E+11, 9007199254740994.0
};

struct spelled_id {
  id_spelling spelling = id_spelling::text;
  bool negative = false;
  // For a number: its value, in two's complement if negative.
  std::uint64_t value = 0;

  [[nodiscard]] bool is_number() const {
    return spelling == id_spelling::plain || spelling == id_spelling::float_form;
  }
};

spelled_id read_id(std::string_view token);

// A quick test that spares most long text ids, such as UUIDs, a call of `read_id`.
constexpr bool is_surely_text(std::string_view token) {
  return token.size() >= 2 * word_bytes && starts_with_letters(&token.front());
}

inline constexpr double missing_number = std::numeric_limits<double>::quiet_NaN();

// What a column shows of the mark in `1,234` and `1.234`, either of which may group thousands.
enum class decimal_mark : std::uint8_t {
  point,   // `1,234` is refused
  either,  // under semicolons
  comma,   // `1.234` is refused
};

// By the full rules: the nearest double, or NaN for a missing value. Throws `text_fault` for
// `line`, whose cause starts with `noun`, such as "the weight ".
double read_any_number(std::string_view token, decimal_mark mark, const char* line,
                       const char* noun);

// The same, quickly for digits with a point. `token` lies in a chunk.
inline double read_number(std::string_view token, decimal_mark mark, const char* line,
                          const char* noun = "the weight ") {
  constexpr int exact_digits = 19;
  if (token.empty()) return missing_number;
  const char* at = token.data();
  const digit_run whole =
      at[1] == '.' && is_digit(*at) ? digit_run{std::uint64_t(*at - '0'), 1} : read_digits(at);
  at += whole.length;
  digit_run fraction;
  if (*at == '.' && mark != decimal_mark::comma) {
    fraction = read_digits(++at);
    at += fraction.length;
  }
  std::uint64_t digits = whole.value;
  for (int i = 0; digits != 0 && i < fraction.length; ++i) digits *= 10;
  double number = 0;
  const bool plain = whole.length > 0 && at == token.data() + token.size() &&
                     (whole.value == 0 || whole.length + fraction.length <= exact_digits);
  return plain && round_decimal(false, digits + fraction.value, -fraction.length, number)
             ? number
             : read_any_number(token, mark, line, noun);
}

}  // namespace skerry::detail
