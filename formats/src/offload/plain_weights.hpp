// Reads a weight as the nearest double, on the host or the device.
//
// `round_decimal` declines one number in 400, which here would cost nearly every chunk, and its
// table is in host memory. Long division in a pair of doubles is slower, but declines next to none.
#pragma once

#include "strings/digits.hpp"
#ifndef __CUDA_ARCH__
#include "text/round_decimal.hpp"
#endif

#include <cmath>
#include <cstdint>
#include <type_traits>

namespace skerry::detail {

inline constexpr int largest_exact_power = 22;

// Needs an exponent from 0 to `largest_exact_power`.
constexpr double exact_power_of_ten(int exponent) {
  double power = 1;
  for (; exponent > word_bytes; exponent -= word_bytes) power *= power_of_ten(word_bytes);
  return power * power_of_ten(exponent);
}

// Rounds digits x 10^power, or returns false to decline.
constexpr bool scale_exactly(std::uint64_t digits, int power, double& value) {
  constexpr int least_power = -250;
  constexpr double most_error = 0x1p-96;
#ifndef __CUDA_ARCH__
  if (!std::is_constant_evaluated() && round_decimal(false, digits, power, value)) return true;
#endif
  auto high = static_cast<double>(digits);
  auto low =
      static_cast<double>(static_cast<std::int64_t>(digits - static_cast<std::uint64_t>(high)));
  // One operation on exact numbers is rounded correctly.
  if (power == 0 || (low == 0 && power >= -largest_exact_power && power <= largest_exact_power)) {
    value = power < 0 ? high / exact_power_of_ten(-power) : high * exact_power_of_ten(power);
    return true;
  }
  if (power > 0 || power < least_power) return false;
  for (; power < 0; power += largest_exact_power) {
    const double divisor =
        exact_power_of_ten(-power < largest_exact_power ? -power : largest_exact_power);
    const double quotient = high / divisor;
    low = (std::fma(-quotient, divisor, high) + low) / divisor;
    high = quotient;
  }
  value = high + (low + high * most_error);
  return value == high + (low - high * most_error);
}

// Reads a decimal number of at most 19 significant digits, and moves `at` past it.
constexpr bool take_plain_weight(const char*& at, double& weight) {
  constexpr int most_digits = 19;
  constexpr int most_zeros = 300;
  constexpr int most_exponent_digits = 3;
  const bool negative = *at == '-';
  if (negative) ++at;
  digit_run digits = read_digits(at);
  if (digits.length == 0 || digits.length > most_digits) return false;
  at += digits.length;
  int power = 0;
  if (*at == '.') {
    if (digits.value == 0) digits.length = 0;
    for (++at; digits.value == 0 && *at == '0' && power > -most_zeros; ++at) --power;
    for (int length = word_bytes; length == word_bytes; at += length) {
      const digit_run more = read_digit_word(at);
      length = more.length;
      digits = {digits.value * power_of_ten(length) + more.value, digits.length + length};
      power -= length;
      if (digits.length > most_digits) return false;
    }
  }
  if (*at == 'e' || *at == 'E') {
    const int sign = at[1] == '-' ? -1 : 1;
    at += at[1] == '-' || at[1] == '+' ? 2 : 1;
    const digit_run exponent = read_digit_word(at);
    if (exponent.length == 0 || exponent.length > most_exponent_digits) return false;
    at += exponent.length;
    power += sign * static_cast<int>(exponent.value);
  }
  if (!scale_exactly(digits.value, power, weight)) return false;
  if (negative) weight = -weight;
  return true;
}

}  // namespace skerry::detail
