// Which counter a value goes to, on the host and on the device.
//
// With n bins there are n + 3 slots: below the bins, the bins in order, above them, and NaN. Edges
// are turned into thresholds of the values' own type, so a value's slot is exactly the number of
// thresholds that it has reached. The faster methods are proved against the thresholds beforehand.
#pragma once

#include <skerry/histogram.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

namespace skerry::detail {

inline constexpr int slots_beside_bins = 3;

enum class slot_method : std::uint8_t {
  shift,         // Integer thresholds a power of two apart, but perhaps for the last.
  narrow_scale,  // Thresholds that are about evenly spaced, in the arithmetic of floats.
  scale,         // The same in doubles.
  search,        // Any.
};

// About how many bins lie below a value. It never falls as the value rises, and for each threshold
// i it is less than `doubt` from i. `doubt` is less than a half.
template <std::floating_point Real>
struct bin_estimate {
  Real origin = 0;
  Real scale = 0;
  Real doubt = 0;

  template <sample T>
  constexpr Real operator()(T value) const {
    return (static_cast<Real>(value) - origin) * scale;
  }
};

template <sample T>
struct slot_finder {
  slot_method method = slot_method::search;
  int bins = 0;
  // The least and the greatest value in a bin. `search` does not use them.
  T least{};
  T greatest{};
  // `thresholds[i]` is the least value past slot i. Edges that no value of the type reaches have
  // none, so there may be fewer than `bins + 1`. `shift` does not use them.
  const T* thresholds = nullptr;
  int threshold_count = 0;
  int shift = 0;
  bin_estimate<float> narrow{};
  bin_estimate<double> wide{};

  [[nodiscard]] constexpr int slots() const { return bins + slots_beside_bins; }

  [[nodiscard]] constexpr int by_shift(T value) const
    requires std::integral<T>
  {
    using distance = std::make_unsigned_t<T>;
    const auto from_least =
        static_cast<distance>(static_cast<distance>(value) - static_cast<distance>(least));
    // The last bin may be wider than the others, by its closed edge.
    const auto bin =
        std::min<std::uint32_t>(static_cast<std::uint32_t>(from_least >> shift), bins - 1);
    return value < least ? 0 : value > greatest ? bins + 1 : static_cast<int>(bin) + 1;
  }

  // Only a value whose estimate is in doubt is compared with a threshold.
  template <class Real>
  [[nodiscard]] constexpr int by_scale(const bin_estimate<Real>& estimate, T value) const {
    using word = std::conditional_t<std::same_as<Real, float>, std::uint32_t, std::uint64_t>;
    // Adding this leaves no bits for a fraction, so it rounds to a whole number, in the low bits.
    constexpr auto rounder = Real(word{1} << (std::numeric_limits<Real>::digits - 1));
    const Real place = estimate(value);
    const Real rounded = place + rounder;
    const Real past = place - (rounded - rounder);
    const auto nearest =
        static_cast<int>(std::bit_cast<word>(rounded) - std::bit_cast<word>(rounder));
    const bool inside = value >= least && value <= greatest;
    if (inside && std::abs(past) >= estimate.doubt) [[likely]]
      return nearest + (past > 0 ? 1 : 0);
    if (!inside) return value < least ? 0 : value > greatest ? bins + 1 : bins + 2;
    return nearest + (nearest < bins && value >= thresholds[nearest] ? 1 : 0);
  }

  [[nodiscard]] constexpr int by_search(T value) const {
    if constexpr (std::floating_point<T>) {
      if (std::isnan(value)) return bins + 2;
    }
    // Every value takes the same number of steps, so the lanes of a warp stay together.
    int reached = 0;
    for (int left = threshold_count; left > 0; left /= 2) {
      const int step = (left + 1) / 2;
      if (value >= thresholds[reached + step - 1]) reached += step;
    }
    return reached;
  }

  // Calls `work(slot_of)` with a function that has the method built in, for loops over many values.
  template <class Work>
  constexpr void visit(const Work& work) const {
    if constexpr (std::integral<T>) {
      if (method == slot_method::shift) return work([this](T value) { return by_shift(value); });
    }
    if constexpr (std::same_as<T, float>) {
      if (method == slot_method::narrow_scale)
        return work([this](T value) { return by_scale(narrow, value); });
    }
    if (method == slot_method::scale)
      return work([this](T value) { return by_scale(wide, value); });
    work([this](T value) { return by_search(value); });
  }

  constexpr int operator()(T value) const {
    int slot = 0;
    visit([&](const auto& slot_of) { slot = slot_of(value); });
    return slot;
  }
};

// The thresholds of edges that have been checked.
template <sample T>
std::vector<T> thresholds_of(const std::vector<double>& edges);

// The fastest finder that is exact for these thresholds. It points to them.
template <sample T>
slot_finder<T> choose_finder(int bins, const std::vector<T>& thresholds);

}  // namespace skerry::detail

// Calls a macro with each type of value.
#define SKERRY_FOR_EACH_SAMPLE(MACRO) \
  MACRO(std::uint8_t)                 \
  MACRO(std::int32_t)                 \
  MACRO(std::uint32_t) MACRO(std::int64_t) MACRO(std::uint64_t) MACRO(float) MACRO(double)
