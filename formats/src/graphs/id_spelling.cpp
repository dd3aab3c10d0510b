#include "graphs/id_spelling.hpp"

#include "text/numbers.hpp"
#include "text/tokens.hpp"

#include <string>

namespace skerry::detail {
namespace {

constexpr std::uint64_t largest_negative_magnitude = std::uint64_t{1} << 63;
// R writes round numbers as 1e+05 or 1.25e+08. Spreadsheets keep five or six digits of any number.
constexpr int digits_of_a_rounded_id = 5;
constexpr std::size_t longest_missing_value = 5;

bool is_rounded(const decimal_number& number) {
  return number.written_digits >= digits_of_a_rounded_id && number.implied_zeros > 0;
}

bool is_rounded_with_comma(std::string_view token) {
  if (token.size() < 2 || token[1] != ',') return false;
  std::string with_point(token);
  with_point[1] = '.';
  return is_rounded(read_decimal(with_point));
}

id_spelling spelling_of_word(std::string_view token) {
  if (is_spreadsheet_error(token)) return id_spelling::missing_like;
  if (token.size() > longest_missing_value) return id_spelling::text;
  if (is_one_of(token, {"NA", "NULL", "NaN", "\\N"})) return id_spelling::missing;
  return is_one_of(token, {"nan", "null", "None", "N/A", "n/a", "<NA>"}) ? id_spelling::missing_like
                                                                         : id_spelling::text;
}

}  // namespace

spelled_id read_id(std::string_view token) {
  if (token.empty() || is_letter(token.front())) return {spelling_of_word(token)};
  const decimal_number number = read_decimal(token);
  if (number.kind == number_kind::none) {
    return {is_rounded_with_comma(token) ? id_spelling::rounded : spelling_of_word(token)};
  }
  const std::string_view body = token.substr(number.negative ? 1 : 0);
  const bool plain = is_digits(body);
  // Programs write a float with a point or a signed exponent. 12e345 and 7d2 are hashes or codes.
  if (!plain && (body.find_first_of(".+-") == std::string_view::npos ||
                 body.find_first_of("dD") != std::string_view::npos)) {
    return {id_spelling::text};
  }
  if (is_rounded(number)) return {id_spelling::rounded};
  const bool padded =
      !is_digit(body[0]) || (body[0] == '0' && body.size() > 1 && is_digit(body[1]));
  const bool fits =
      !number.negative || (number.magnitude > 0 && number.magnitude <= largest_negative_magnitude);
  if (number.kind != number_kind::whole || padded || !fits) return {id_spelling::numeric_text};
  return {.spelling = plain ? id_spelling::plain : id_spelling::float_form,
          .negative = number.negative,
          .value = number.negative ? 0 - number.magnitude : number.magnitude};
}

}  // namespace skerry::detail
