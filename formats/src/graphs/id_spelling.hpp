// What a token of an edge list means as an id.
#pragma once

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

}  // namespace skerry::detail
