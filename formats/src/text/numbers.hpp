// Whole numbers in any decimal spelling, read exactly: no value passes through a double.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace skerry::detail {

enum class number_kind : std::uint8_t {
  whole,      // 5, +05, 5.0, 1e+05, 1.5D2
  fraction,   // 2.5, 1e-3
  too_large,  // whole, with a magnitude past 64 bits
  none,       // not a decimal number from end to end
};

struct decimal_number {
  number_kind kind = number_kind::none;
  bool negative = false;
  // Set for a `whole` number.
  std::uint64_t magnitude = 0;
  // The digits written before the exponent, and the zeros that the exponent adds after them.
  std::int64_t written_digits = 0;
  std::int64_t implied_zeros = 0;
};

decimal_number read_decimal(std::string_view token);

// The value of a token of digits alone that is below 2^63.
std::optional<std::int64_t> read_count(std::string_view token);

}  // namespace skerry::detail
