#include "histogram/slots.hpp"

#include <optional>

namespace skerry::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// The least value that, as a double, is at least `edge`.
template <std::floating_point T>
std::optional<T> least_reaching(double edge) {
  const auto nearest = static_cast<T>(edge);
  return nearest < edge ? std::nextafter(nearest, static_cast<T>(infinity)) : nearest;
}

template <std::integral T>
std::optional<T> least_reaching(double edge) {
  using limits = std::numeric_limits<T>;
  if (edge <= static_cast<double>(limits::min())) return limits::min();
  if (edge > static_cast<double>(limits::max())) return std::nullopt;
  constexpr double exact_below = 0x1p53;
  if (std::abs(edge) < exact_below) return static_cast<T>(std::ceil(edge));
  // Several integers round to this edge, from about half way to the double before it.
  const double before = std::nextafter(edge, -infinity);
  const auto half_way =
      static_cast<T>(static_cast<T>(before) + static_cast<T>((edge - before) / 2));
  return static_cast<T>(static_cast<double>(half_way) < edge ? half_way + 1 : half_way);
}

template <sample T>
T previous(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(value - 1);
  } else {
    return std::nextafter(value, static_cast<T>(-infinity));
  }
}

template <std::integral T>
bool fit_shift(slot_finder<T>& finder) {
  const auto from_least = [&](T value) {
    return static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(finder.least);
  };
  if (finder.bins == 1 || !std::has_single_bit(from_least(finder.thresholds[1]))) return false;
  finder.shift = std::countr_zero(from_least(finder.thresholds[1]));
  for (int bin = 2; bin < finder.bins; ++bin) {
    const std::uint64_t width =
        from_least(finder.thresholds[bin]) - from_least(finder.thresholds[bin - 1]);
    if (width != std::uint64_t{1} << finder.shift) return false;
  }
  return (from_least(finder.greatest) >> finder.shift) <= static_cast<std::uint64_t>(finder.bins);
}

template <class Real, sample T>
bool fit_estimate(const slot_finder<T>& finder, bin_estimate<Real>& estimate) {
  const auto bins = static_cast<Real>(finder.bins);
  estimate.origin = static_cast<Real>(finder.least);
  estimate.scale = bins / (static_cast<Real>(finder.greatest) - estimate.origin);
  if (!std::isnormal(estimate.scale)) return false;
  Real error = std::abs(estimate(finder.greatest) - bins);
  for (int bin = 1; bin < finder.bins; ++bin) {
    error = std::max(error, std::abs(estimate(finder.thresholds[bin]) - static_cast<Real>(bin)));
  }
  // A compiler may fuse the estimate's product with the sum after it, and so round differently.
  estimate.doubt = error + 2 * bins * std::numeric_limits<Real>::epsilon();
  // Floats are left for doubles well before they fail, as values in doubt are slow.
  return estimate.doubt < (std::same_as<Real, float> ? 0.01 : 0.5);
}

}  // namespace

template <sample T>
std::vector<T> thresholds_of(const std::vector<double>& edges) {
  std::vector<T> thresholds;
  thresholds.reserve(edges.size());
  for (const double& edge : edges) {
    // The last edge is inside its bin, so a value is past it from the next double on.
    const bool last = &edge == &edges.back();
    if (last && edge == infinity) break;
    const auto threshold = least_reaching<T>(last ? std::nextafter(edge, infinity) : edge);
    if (!threshold) break;
    thresholds.push_back(*threshold);
  }
  return thresholds;
}

template <sample T>
slot_finder<T> choose_finder(int bins, const std::vector<T>& thresholds) {
  slot_finder<T> finder;
  finder.bins = bins;
  finder.thresholds = thresholds.data();
  finder.threshold_count = static_cast<int>(thresholds.size());
  const bool bounded = finder.threshold_count > bins;
  if (finder.threshold_count < bins || (bounded && thresholds.front() == thresholds.back()))
    return finder;
  finder.least = thresholds.front();
  finder.greatest = bounded ? previous(thresholds.back())
                            : least_reaching<T>(infinity).value_or(std::numeric_limits<T>::max());

  if (fit_estimate(finder, finder.wide)) finder.method = slot_method::scale;
  if constexpr (std::same_as<T, float>) {
    if (fit_estimate(finder, finder.narrow)) finder.method = slot_method::narrow_scale;
  } else if constexpr (std::integral<T>) {
    if (fit_shift(finder)) finder.method = slot_method::shift;
  }
  return finder;
}

#define SKERRY_INSTANTIATE(T)                                        \
  template std::vector<T> thresholds_of(const std::vector<double>&); \
  template slot_finder<T> choose_finder(int, const std::vector<T>&);
SKERRY_FOR_EACH_SAMPLE(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
