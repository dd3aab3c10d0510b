// What a token of an edge list means as an id.
#pragma once

#include "text/digits.hpp"

#include <cstdint>
#include <string_view>

namespace skerry::detail {

enum class id_spelling : std::uint8_t {
  plain,         // 5, -5
  float_form,    // 5.0, 1e+05
  text,          // ash
  numeric_text,  // 007, +5, 2.5, or past 64 bits: text, though a user may expect a number
  missing,       // NA, NULL, NaN, \N
  missing_like,  // nan, None, #N/A: text, though it may stand for a missing value
  rounded,       // 1.23457E+11
};

struct spelled_id {
  id_spelling spelling = id_spelling::text;
  bool negative = false;
  // For a number: its value, in two's complement if negative.
  std::uint64_t value = 0;

  [[nodiscard]] bool is_number() const {
    return spelling == id_spelling::plain || spelling == id_spelling::float_form;
  }
  [[nodiscard]] bool is_missing() const {
    return spelling == id_spelling::missing || spelling == id_spelling::missing_like;
  }
};

spelled_id read_id(std::string_view token);

// A quick test that spares most long text ids, such as UUIDs, a call of `read_id`.
constexpr bool is_surely_text(std::string_view token) {
  // Bit 6 is set in letters and in no digit, sign or point. A number has one letter at most.
  if (token.size() < 2 * word_bytes) return false;
  const std::uint64_t letters = (load_word(&token.front()) & in_every_byte(0x40)) |
                                (load_word(&token[word_bytes]) & in_every_byte(0x40)) << 1;
  return (letters & (letters - 1)) != 0;
}

}  // namespace skerry::detail
