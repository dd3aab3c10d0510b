// A chain product in long double, with how far correct arithmetic in `T` may stray from it.
#pragma once

#include <skerry/chain.hpp>

#include <optional>
#include <type_traits>
#include <vector>

namespace skerry::oracles {

template <scalar T>
using wide = std::conditional_t<std::floating_point<T>, long double, std::complex<long double>>;

template <scalar T>
struct reference_row {
  wide<T> value{};
  // The most that rounding and underflow can add up to, in any order of summation, with or without
  // fused multiply-adds, and with a matrix applied through factors that give it to 4 epsilon. A
  // complex distance is |real| + |imaginary|.
  double bound = 0;
  // Whether rounding alone can give an infinity or a NaN here, or change one into another.
  bool may_overflow = false;
  // What `bound` would be if nothing underflowed.
  double rounding = 0;
};

// y = alpha (Mk...M1 x + E x) + beta old_y, a row for each item of y. With a beta of 0, `old_y` is
// not read. The matrices must be well formed; shapes that do not fit throw `std::invalid_argument`.
// All of that is applied `power` times, each result being the next x.
template <scalar T>
std::vector<reference_row<T>> chain_reference(
    const cpu& host, const std::vector<chain_stage<T, cpu>>& stages,
    std::type_identity_t<view<const T, cpu>> x,
    const std::type_identity_t<chain_terms<T, cpu>>& terms = {},
    std::type_identity_t<view<const T, cpu>> old_y = {}, int power = 1);

// Correct arithmetic may leave the range of `T`, but then it has not found the product. This rules
// out an overflow, and an underflow that later stages raise above the rounding of y's largest item.
template <scalar T>
void demand_range(std::vector<reference_row<T>>& reference);

// The first row of `y` that correct arithmetic cannot have given, if any. A NaN must be met by a
// NaN and an infinity by the same infinity; complex products do not keep those apart, so there any
// non-finite value meets any other. Sizes that differ throw `std::invalid_argument`.
template <scalar T>
std::optional<index_t> first_wrong_row(const std::vector<reference_row<T>>& reference,
                                       std::type_identity_t<view<const T, cpu>> y);

}  // namespace skerry::oracles
