#include "tables/cells.hpp"

#include "text/numbers.hpp"
#include "text/reals.hpp"

#include <fmt/core.h>

#include <string>

namespace skerry::detail {
namespace {

constexpr std::array<std::string_view, 15> missing_words{"NA",  "N/A", "n/a",  "NULL",   "null",
                                                         "NaN", "nan", "None", "<NA>",   "NaT",
                                                         "\\N", "-",   "?",    "(null)", "<null>"};
constexpr std::size_t longest_missing_word = 6;

constexpr std::array<std::string_view, 12> total_words{
    "total",  "totals", "grand total", "subtotal",       "sum",  "count", "totale",
    "totaal", "summe",  "gesamt",      "gesamtergebnis", "somme"};

std::string with_point(std::string_view token) {
  std::string text(token);
  std::ranges::replace(text, ',', '.');
  return text;
}

// R writes round numbers as 1e+05 or 1.25e+08, and Java as 1.25E8. A spreadsheet writes a few
// digits of any number from 10^11 on, as 1.23E+11, and R keeps 15 digits.
bool is_rounded(std::string_view token, const decimal_number& number) {
  constexpr int many_digits = 5;
  constexpr int spreadsheet_digits = 11;
  constexpr int digits_of_r = 15;
  const std::int64_t digits = number.written_digits + number.implied_zeros;
  return number.implied_zeros > 0 &&
         (number.written_digits >= many_digits ||
          digits > (contains(token, "E+") ? spreadsheet_digits : digits_of_r));
}

// A remedy for a token that is not a number, if one is known.
std::string_view advice_on(std::string_view token) {
  if (token.starts_with('{')) return "; to read it from the dictionary, give --weight its key";
  if (token.ends_with('%')) return "; save it without the per cent sign";
  const bool grouped = token.find_first_not_of("0123456789+-.,' ") == std::string_view::npos &&
                       std::ranges::count_if(token, [](char c) { return contains(".,' ", c); }) > 1;
  return grouped ? "; save it without marks that group thousands" : "";
}

}  // namespace

bool is_missing(std::string_view token) {
  return token.empty() || is_spreadsheet_error(token) ||
         (token.size() <= longest_missing_word && std::ranges::count(missing_words, token) > 0);
}

bool is_numeric(std::string_view token) {
  return read_decimal(contains(token, ',') ? with_point(token) : token).kind != number_kind::none;
}

bool is_word(std::string_view token) {
  const auto in_word = [](char c) { return is_letter(c) || (c & 0x80) != 0; };
  return std::ranges::any_of(token, in_word) && !is_numeric(token) && !is_missing(token) &&
         !is_one_of(lower_case(token), {"inf", "-inf", "infinity"}) && !token.starts_with('{');
}

bool is_time(std::string_view cell) {
  const auto matches = [&](std::string_view pattern) {
    return cell.size() >= pattern.size() &&
           std::ranges::equal(
               cell.substr(0, pattern.size()), pattern,
               [](char c, char wanted) { return wanted == '9' ? is_digit(c) : c == wanted; }) &&
           (cell.size() == pattern.size() || contains(" T.", cell[pattern.size()]));
  };
  return std::ranges::any_of(
      std::array{"9999-99-99", "9999/99/99", "99/99/9999", "99.99.9999", "99:99:99"}, matches);
}

bool is_measure(std::string_view cell) {
  return is_time(cell) || read_id(cell).spelling == id_spelling::fraction;
}

bool names_a_total(std::string_view token) {
  if (token.ends_with(':')) token.remove_suffix(1);
  return !token.empty() && token.size() < 2 * word_bytes &&
         contains("tgsc", char(token.front() | ' ')) &&
         std::ranges::count(total_words, lower_case(token)) > 0;
}

bool is_rule(std::string_view text) {
  return text.find_first_not_of("-=+|:#,; \t") == std::string_view::npos &&
         (contains(text, "--") || contains(text, "=="));
}

spelled_id read_id(std::string_view token) {
  constexpr std::uint64_t largest_negative_magnitude = std::uint64_t{1} << 63;
  constexpr std::uint64_t first_inexact_double = std::uint64_t{1} << 53;
  const decimal_number number =
      token.empty() || is_letter(token.front()) ? decimal_number{} : read_decimal(token);
  if (number.kind == number_kind::none) {
    if (token.size() > 1 && token[1] == ',' && contains(token, '+') &&
        is_rounded(token, read_decimal(with_point(token)))) {
      return {id_spelling::rounded};
    }
    return {is_missing(token) ? id_spelling::missing : id_spelling::text};
  }
  const std::string_view body = token.substr(number.negative ? 1 : 0);
  const bool plain = is_digits(body);
  // Programs write a float with a point or a signed exponent. 12e345 and 7d2 are hashes or codes.
  if (!plain && (body.find_first_of(".+-") == std::string_view::npos ||
                 body.find_first_of("dD") != std::string_view::npos)) {
    return {id_spelling::text};
  }
  if (is_rounded(token, number)) return {id_spelling::rounded};
  if (number.kind == number_kind::fraction) return {id_spelling::fraction};
  if (!is_digit(body[0]) || (body[0] == '0' && body.size() > 1 && is_digit(body[1]))) {
    return {id_spelling::numeric_text};
  }
  const bool too_large = number.kind == number_kind::too_large;
  if (!plain && (too_large || number.magnitude >= first_inexact_double))
    return {id_spelling::rounded};
  if (too_large || (number.negative && number.magnitude - 1 >= largest_negative_magnitude)) {
    return {id_spelling::numeric_text};
  }
  return {.spelling = plain ? id_spelling::plain : id_spelling::float_form,
          .negative = number.negative,
          .value = number.negative ? 0 - number.magnitude : number.magnitude};
}

double read_any_number(std::string_view token, decimal_mark mark, const char* line,
                       const char* noun) {
  token = trimmed(token);
  // No number is spelled like a word for a missing value, so there its letter case does not matter.
  if ((token.empty() || !is_digit(token.back())) &&
      (is_missing(token) || is_one_of(lower_case(token), {"na", "null", "none"}))) {
    return missing_number;
  }
  const auto refusal = [&](std::string_view why, std::string_view advice) {
    return text_fault{line, fmt::format("{}{} {}{}", noun, quote(token), why, advice)};
  };
  if (mark == decimal_mark::point && may_be_grouped(token, ',')) {
    throw refusal("has a comma that may group thousands or start a fraction",
                  "; save it with no mark but a decimal point");
  }
  if (mark == decimal_mark::comma && may_be_grouped(token, '.')) {
    throw refusal("has a point that may group thousands, as others have a decimal comma",
                  "; save them with one mark alone");
  }
  try {
    chunk_tally underflows;
    return read_real<double>(contains(token, ',') ? with_point(token) : token, underflows);
  } catch (const text_fault&) {
    throw refusal(is_numeric(token) ? "is too large for a double" : "is not a number",
                  advice_on(token));
  }
}

}  // namespace skerry::detail
