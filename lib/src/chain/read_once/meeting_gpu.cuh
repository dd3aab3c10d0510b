// The two ways in which a row's two addends meet on the device. Both give the same sum.
#pragma once

#include "chain/output.hpp"
#include "chain/read_once/addends.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// An exchange takes no more than 64 bits on every device, so wider numbers are gathered.
template <class Number>
inline constexpr int most_meeting = sizeof(Number) <= sizeof(counter) ? 2 : 1;
template <class Number>
inline constexpr int meeting_places_per_row = most_meeting<Number> - 1;

constexpr bool is_one_of_two(std::uint32_t index) {
  return role_in(index) == writer_role::first_of_two ||
         role_in(index) == writer_role::second_of_two;
}

// An addend with its share of the output's terms, but for beta y.
template <class Number>
__device__ Number with_terms(Number addend, std::uint32_t index, const output<Number>& y) {
  const std::uint32_t row = index & row_bits;
  if (y.uses_diagonal && role_in(index) == writer_role::first_of_two) {
    addend = addend + y.diagonal[row] * y.x[row];
  }
  if (y.uses_alpha) addend = y.alpha * addend;
  // The sum of two NaNs depends on their order, unless they are the same NaN.
  if constexpr (std::floating_point<Number>) {
    if (isnan(addend)) addend = std::numeric_limits<Number>::quiet_NaN();
  }
  return addend;
}

// Each is added to a cleared y, and nothing is waited for. This is the faster way, but it cannot
// keep an old y or an x that is y, and in `float` it would flush tiny numbers to zero.
struct meeting_in_y {
  template <int Count>
  __device__ static void prepare(const std::uint32_t (&indices)[Count], const output<double>& y) {
#pragma unroll
    for (const std::uint32_t index : indices) {
      if (index != no_run) prefetch(y.y + (index & row_bits));
    }
  }

  template <int Count>
  __device__ static void meet(double* /*places*/, const std::uint32_t (&indices)[Count],
                              const double (&addends)[Count], const output<double>& y) {
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      if (!is_one_of_two(indices[k])) continue;
      atomicAdd(y.y + (indices[k] & row_bits), with_terms(addends[k], indices[k], y));
    }
  }
};

// The first to come leaves itself in its row's place. The second finds it there, empties the place
// for the next product and stores the row. Both have read x by then, which may therefore be y.
template <class Number>
struct meeting_by_exchange {
  using word = std::conditional_t<sizeof(Number) == sizeof(unsigned), unsigned, counter>;

  // A place holds the complement, so that it is empty at zero. All ones is a NaN, and stays one.
  __device__ static word encode(Number addend) {
    return max(~std::bit_cast<word>(addend), word{1});
  }
  __device__ static Number decode(word left) { return std::bit_cast<Number>(~left); }

  template <int Count>
  __device__ static void prepare(const std::uint32_t (& /*indices*/)[Count],
                                 const output<Number>& /*y*/) {}

  template <int Count>
  __device__ static void meet(Number* places, const std::uint32_t (&indices)[Count],
                              const Number (&addends)[Count], const output<Number>& y) {
    auto* words = reinterpret_cast<word*>(places);
    word own[Count]{};
    word found[Count]{};
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      if (!is_one_of_two(indices[k])) continue;
      own[k] = encode(with_terms(addends[k], indices[k], y));
      found[k] = atomicExch(words + (indices[k] & row_bits), own[k]);
    }
#pragma unroll
    for (int k = 0; k < Count; ++k) {
      if (found[k] == 0) continue;
      const std::uint32_t row = indices[k] & row_bits;
      const Number sum = decode(own[k]) + decode(found[k]);
      words[row] = 0;
      y.y[row] = y.uses_beta ? sum + y.beta * y.y[row] : sum;
    }
  }
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
