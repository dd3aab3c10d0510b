// Small operations on the words of a line, and how input text is shown in a message.
#pragma once

#include <skerry/formats/detail/counts.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

namespace skerry::detail {

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
// It takes no branch, as one between letters and digits cannot be predicted in a hash.
constexpr bool is_alphanumeric(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return (int{unsigned(byte - '0') < 10} | int{unsigned((byte | ' ') - 'a') < 26}) != 0;
}
constexpr bool is_comment_mark(char c) { return c == '#' || c == '%'; }

constexpr bool is_digits(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, is_digit);
}

// Whether one to three digits, the first not 0, are followed by `mark` and three more.
constexpr bool may_be_grouped(std::string_view token, char mark) {
  constexpr std::size_t group = 3;
  if (token.size() < group + 2) return false;
  const char* first = token.data();
  const char* const end = first + token.size();
  const char* const at = end - group - 1;
  if (*first == '-' || *first == '+') ++first;
  if (*at != mark || first == at || first + group < at || *first == '0') return false;
  while (first != end && (first == at || is_digit(*first))) ++first;
  return first == end;
}

constexpr bool contains(std::string_view text, const auto& part) {
  return text.find(part) != std::string_view::npos;
}

constexpr bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

// What a spreadsheet writes in a cell whose formula failed, in any language: #N/A, #DIV/0!, #WERT!.
constexpr bool is_spreadsheet_error(std::string_view token) {
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  if (token.size() < 3 || token.front() != '#' || std::ranges::any_of(token, is_lower))
    return false;
  return is_one_of(token, {"#N/A", "#NV", "#N/D", "#N/B"}) ||
         (is_letter(token[1]) && (token.back() == '!' || token.back() == '?'));
}

// `at` must be in a chunk, whose last line end stops the search.
constexpr const char* skip_blanks(const char* at) {
  while (is_blank(*at)) ++at;
  return at;
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the first run of non-blanks from `line` and returns it; it is empty when none is left.
constexpr std::string_view take_word(std::string_view& line) {
  while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
  const std::string_view word(line.begin(), std::ranges::find_if(line, is_blank));
  line.remove_prefix(word.size());
  return word;
}

// Changes ASCII letters only.
std::string lower_case(std::string_view text);

// `text` with control characters and broken UTF-8 as escapes, so that it is safe on a terminal.
std::string escaped(std::string_view text);

inline constexpr std::size_t most_bytes_quoted = 60;

// `text` escaped, shortened when long, and in single quotes.
std::string quote(std::string_view text, std::size_t most_bytes = most_bytes_quoted);

// "1 line", "2 lines".
std::string counted(std::int64_t count, std::string_view noun);

}  // namespace skerry::detail
