// Finds the ids that are text by any of the rules, on the host or the device. It declines whatever
// a rule might take for a number, a missing value, a header or a remark.
#pragma once

#include "bytes/signatures.hpp"
#include "offload/plain_lines.hpp"
#include "strings/tokens.hpp"

#include <skerry/formats/detail/line_offload.hpp>

namespace skerry::detail {

// A UTF-8 mark starts with this byte, and so do the full-width signs that start a formula.
inline constexpr char utf8_lead = utf8_mark.front();

constexpr bool starts_word(char first) {
  return is_letter(first) || ((first & 0x80) != 0 && first != utf8_lead);
}

// Whether a text that starts with a letter might be one of the words for a missing value.
constexpr bool may_be_missing(const char* text, std::size_t size) {
  if (size < 2 || size > 4 || (text[0] | ' ') != 'n') return false;
  const int second = text[1] | ' ';
  return second == 'a' || second == 'u' || second == 'o' || second == '/';
}

// It may read a word past the text.
constexpr text_start start_of(const char* text, std::size_t size) {
  return {size,
          size < word_bytes ? load_word(text) & ~(~std::uint64_t{0} << 8 * size) : load_word(text)};
}

// For a text that starts with a digit. A number has one letter, one point and one more sign at
// most, and one with no point or sign is all digits.
constexpr bool is_no_fraction(const char* text, std::size_t size) {
  int letters = 0;
  int points = 0;
  int signs = 0;
  for (std::size_t i = 0; i < size; ++i) {
    letters += is_letter(text[i]) ? 1 : 0;
    points += text[i] == '.' || text[i] == ',' ? 1 : 0;
    signs += text[i] == '-' || text[i] == '+' ? 1 : 0;
  }
  return letters > 1 || points > 1 || signs > 1 || points + signs == 0;
}

struct plain_id {
  std::uint64_t value = 0;
  id_kind kind = id_kind::text;
  char initial = 0;
  // Whether it is short, does not end in a digit and is no address, as a name in a header is.
  bool is_word = false;
};

// Reads an id of the chunk that starts at `chunk`, and moves `at` past it.
constexpr bool take_text_id(const char*& at, const char* chunk, char separator,
                            const text_form& form, plain_id& id) {
  constexpr std::size_t longest_name = 16;
  const bool is_quoted = *at == '"';
  const char* const first = at + (is_quoted ? 1 : 0);
  const char* const last = find_in_text(first, is_quoted ? '"' : separator);
  const auto size = static_cast<std::size_t>(last - first);
  if (size - 1 >= max_id_bytes || last[-1] == ' ' || (is_quoted && *last != '"')) return false;
  at = last + (is_quoted ? 1 : 0);
  id = {text_value(first - chunk, size), id_kind::text, *first,
        size <= longest_name && !is_digit(last[-1]) && find_byte_or_control(first, '@') >= last};
  for (const text_start& watched : form.watched) {
    if (size == watched.size && start_of(first, size).word == watched.word) return false;
  }
  if (id.is_word &&
      (!form.takes_words || may_be_missing(first, size) || (size == 2 && (*first | ' ') == 'i')))
    return false;
  // This spares most long ids a branch on their first byte, which in a hash cannot be predicted.
  if (size >= 2 * word_bytes && is_alphanumeric(*first) && starts_with_letters(first)) return true;
  if (!is_digit(*first)) return starts_word(*first);
  std::uint64_t number = 0;
  if (const char* end = first;
      !form.numbers_are_text && take_plain_id(end, number) && end == last) {
    id.value = number;
    id.kind = id_kind::natural;
    return true;
  }
  return is_no_fraction(first, size);
}

// Whether two ids might be a count of rows, as in `7 rows`, or a total.
constexpr bool may_be_remark(const plain_id& first, const plain_id& second, char separator) {
  if (!first.is_word && !second.is_word) return false;
  if (is_digit(first.initial)) return separator == ' ';
  const int initial = first.initial | ' ';
  return is_digit(second.initial) &&
         (initial == 't' || initial == 'g' || initial == 's' || initial == 'c');
}

}  // namespace skerry::detail
