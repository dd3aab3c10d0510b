#include "strings/tokens.hpp"

#include <fmt/format.h>

namespace skerry::detail {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (is_letter(c)) c |= 'a' - 'A';
  }
  return lower;
}

std::string escaped(std::string_view text) {
  const std::string in_quotes = fmt::format("{:?}", text);
  return in_quotes.substr(1, in_quotes.size() - 2);
}

std::string quote(std::string_view text, std::size_t most_bytes) {
  return fmt::format("'{}{}'", escaped(text.substr(0, most_bytes)),
                     text.size() > most_bytes ? "..." : "");
}

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > sign + 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string counted(std::int64_t number, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", with_commas(number), number == 1 ? one : many);
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace skerry::detail
