// A matrix's values in another order, with padding, and the map by which new values follow them.
#pragma once

#include <skerry/array.hpp>

#include "backend/scalar.hpp"

#include <bit>
#include <cstdint>

namespace skerry::detail {

// The entry that a packed value comes from.
using source_t = std::uint32_t;
inline constexpr source_t no_source = UINT32_MAX;
// More would not fit today's devices beside their copy, so the map is kept to 32 bits.
inline constexpr std::int64_t most_copied_entries = no_source - 1;

// Padding is -0.0, in the real part. A stored -0.0 is packed as +0.0, which changes no sum, as sums
// start from +0.0. So a kernel can tell padding from a stored zero, which must multiply a NaN.
constexpr bool is_padding(float value) { return std::bit_cast<std::uint32_t>(value) == 1U << 31; }
constexpr bool is_padding(double value) {
  return std::bit_cast<std::uint64_t>(value) == 1ULL << 63;
}
template <class Real>
constexpr bool is_padding(complex_pair<Real> value) {
  return is_padding(value.real);
}

template <class Number>
constexpr Number add_unless_padding(Number sum, Number value, Number factor) {
  return is_padding(value) ? sum : sum + value * factor;
}

// Times a finite number, padding adds nothing anyway.
template <class Numbers>
constexpr bool all_finite(const Numbers& items) {
  int finite = 1;
  for (const auto item : items) finite &= is_finite(item) ? 1 : 0;
  return finite != 0;
}

template <class Number, backend B>
void gather_values(const B& on, const array<source_t, B>& sources, const Number* from, Number* to);

template <class Number, backend B>
class packed_values {
 public:
  packed_values() = default;
  packed_values(const B& on, array<source_t, B> sources, const Number* origin)
      : sources_(std::move(sources)), values_(on, sources_.size()), origin_(origin) {
    refresh(on);
  }

  void refresh(const B& on) { gather_values(on, sources_, origin_, values_.data()); }
  // Null when there are none.
  [[nodiscard]] const Number* data() const { return values_.data(); }

 private:
  array<source_t, B> sources_;
  array<Number, B> values_;
  const Number* origin_ = nullptr;
};

}  // namespace skerry::detail
