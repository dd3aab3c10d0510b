// Turns decimal digits and a power of ten into the nearest floating-point number.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>

namespace skerry::detail {

__extension__ using wide_word = unsigned __int128;

// A power of ten as significand x 2^exponent, the significand cut to 64 bits with the top one set.
struct binary_power {
  std::uint64_t significand;
  int exponent;
};

inline constexpr int largest_power = 64;

// Entry `largest_power + k` is 10^k.
inline constexpr auto binary_powers = [] {
  constexpr int working_bits = 120;
  std::array<binary_power, 2 * largest_power + 1> powers{};
  for (const int step : {1, -1}) {
    wide_word value = wide_word{1} << (working_bits - 1);
    int exponent = 1 - working_bits;
    for (int k = 0; k <= largest_power; ++k) {
      powers[largest_power + k * step] = {static_cast<std::uint64_t>(value >> (working_bits - 64)),
                                          exponent + working_bits - 64};
      value = step > 0 ? value * 10 : (value << 4) / 10;
      exponent -= step > 0 ? 0 : 4;
      for (; value >> working_bits != 0; value >>= 1) ++exponent;
    }
  }
  return powers;
}();

// Rounds digits x 10^power by one wide product, as Eisel and Lemire do. The product falls short of
// the truth by a few units in its last place, so it declines if that could change the rounding, and
// for a result that is not a normal number.
template <std::floating_point Real>
[[gnu::always_inline]] inline bool round_decimal(bool negative, std::uint64_t digits, int power,
                                                 Real& value) {
  using limits = std::numeric_limits<Real>;
  using bits = std::conditional_t<sizeof(Real) == 8, std::uint64_t, std::uint32_t>;
  constexpr int dropped_bits = 64 - limits::digits;
  constexpr std::uint64_t half = std::uint64_t{1} << (dropped_bits - 1);
  constexpr std::uint64_t most_error = 4;
  if (power < -largest_power || power > largest_power) return false;
  bits result = 0;
  if (digits != 0) {
    const binary_power scale = binary_powers[largest_power + power];
    const int spare = std::countl_zero(digits);
    auto product =
        static_cast<std::uint64_t>((wide_word{digits << spare} * scale.significand) >> 64);
    const int short_by = 1 - static_cast<int>(product >> 63);
    product <<= short_by;
    const int biased = scale.exponent - spare - short_by + 127 + limits::max_exponent - 1;
    if (half - product % (2 * half) <= most_error || biased < 1 ||
        biased > 2 * limits::max_exponent - 3)
      return false;
    // The leading 1, and any carry from rounding, add into the exponent.
    result = static_cast<bits>((bits(biased - 1) << (limits::digits - 1)) +
                               (((product >> (dropped_bits - 1)) + 1) >> 1));
  }
  value = std::bit_cast<Real>(result | (bits{negative} << (8 * sizeof(Real) - 1)));
  return true;
}

}  // namespace skerry::detail
