// The fast path of an edge list: lines that start with two plain numbers. It holds no rule and no
// message, as it declines any other line, and it is constexpr, so device code can call it too.
#pragma once

#include "strings/digits.hpp"
#include "strings/lines.hpp"

#include <cstdint>

namespace skerry::detail {

// Reads a number that has no leading zero, and moves `at` past it.
constexpr bool take_plain_id(const char*& at, std::uint64_t& id) {
  const digit_run digits = read_digits(at);
  if (digits.length == 0 || (*at == '0' && digits.length > 1)) return false;
  id = digits.value;
  at += digits.length;
  return true;
}

constexpr bool separates(char c, char separator) {
  return c == separator || (separator == ' ' && c == '\t');
}

// Given the end of a line's second id, returns the next line's start, or null to decline. A line
// with further columns is plain if it `allows_more`.
constexpr const char* finish_plain_line(const char* at, char separator, bool allows_more = true) {
  if (*at == '\n') return at + 1;
  if (allows_more && separates(*at, separator)) {
    // Further columns are ignored, unless a quote might carry them past the line's end.
    do {
      at = find_byte_or_control(at + 1, '"');
    } while (*at == '\t');
  }
  return is_line_end(*at) ? past_line_end(at) : nullptr;
}

// Stores the ids of the line at `at` and returns the next line's start, or null to decline.
constexpr const char* read_plain_line(const char* at, char separator, bool allows_more,
                                      std::uint64_t* ids) {
  while (*at == ' ') ++at;
  if (!take_plain_id(at, ids[0]) || !separates(*at, separator)) return nullptr;
  for (++at; *at == ' ';) ++at;
  return take_plain_id(at, ids[1]) ? finish_plain_line(at, separator, allows_more) : nullptr;
}

}  // namespace skerry::detail
