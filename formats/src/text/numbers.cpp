#include "text/numbers.hpp"

#include "strings/tokens.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace skerry::detail {
namespace {

// Further from zero than any line is long, so clamping an exponent changes no outcome.
constexpr std::int64_t farthest_exponent = std::int64_t{1} << 40;

bool take_one_of(std::string_view& text, std::string_view characters) {
  const bool found = !text.empty() && contains(characters, text.front());
  if (found) text.remove_prefix(1);
  return found;
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  take_one_of(text, "+-");
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits(text.begin(), std::ranges::find_if_not(text, is_digit));
  text.remove_prefix(digits.size());
  return digits;
}

// `text` is all that follows the digits.
std::optional<std::int64_t> read_exponent(std::string_view text) {
  if (text.empty()) return 0;
  if (!take_one_of(text, "eEdD")) return std::nullopt;
  const bool negative = take_sign(text);
  if (!is_digits(text)) return std::nullopt;
  const auto size = std::min(read_count(text).value_or(farthest_exponent), farthest_exponent);
  return negative ? -size : size;
}

bool append_digit(std::uint64_t& value, int digit) {
  if (value > (std::numeric_limits<std::uint64_t>::max() - digit) / 10) return false;
  value = value * 10 + digit;
  return true;
}

}  // namespace

decimal_number read_decimal(std::string_view token) {
  const bool negative = take_sign(token);
  const std::string_view before = take_digits(token);
  const std::string_view after = take_one_of(token, ".") ? take_digits(token) : "";
  const auto exponent = read_exponent(token);
  const std::int64_t written = std::ssize(before) + std::ssize(after);
  if (written == 0 || !exponent) return {};

  const std::int64_t whole_digits = std::ssize(before) + *exponent;
  decimal_number number{.kind = number_kind::whole,
                        .negative = negative,
                        .written_digits = written,
                        .implied_zeros = std::max<std::int64_t>(whole_digits - written, 0)};
  bool fits = true;
  for (std::int64_t i = 0; i < written; ++i) {
    const int digit = (i < std::ssize(before) ? before[i] : after[i - before.size()]) - '0';
    if (i < whole_digits) {
      fits = fits && append_digit(number.magnitude, digit);
    } else if (digit != 0) {
      number.kind = number_kind::fraction;
      return number;
    }
  }
  for (std::int64_t i = 0; i < number.implied_zeros && fits && number.magnitude != 0; ++i) {
    fits = append_digit(number.magnitude, 0);
  }
  if (!fits) number.kind = number_kind::too_large;
  return number;
}

std::optional<std::int64_t> read_count(std::string_view token) {
  std::int64_t count = 0;
  if (!is_digits(token)) return std::nullopt;
  const auto result = std::from_chars(token.data(), token.data() + token.size(), count);
  return result.ec == std::errc{} ? std::optional(count) : std::nullopt;
}

}  // namespace skerry::detail
