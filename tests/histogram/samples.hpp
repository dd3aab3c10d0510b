// Values and edges that histograms get wrong, and the right answers.
#pragma once

#include "oracles/plain_histogram.hpp"

#include <gtest/gtest.h>

#include <array>
#include <limits>
#include <random>

namespace skerry::test {

inline constexpr double infinity = std::numeric_limits<double>::infinity();
inline constexpr std::array strategies{
    histogram_strategy::automatic, histogram_strategy::block, histogram_strategy::interleaved,
    histogram_strategy::privatized, histogram_strategy::aggregated};

// Calls `check(T{})` for each type of value.
template <class Check>
void for_each_sample_type(const Check& check) {
  const auto named = [&](const char* name, auto zero) {
    SCOPED_TRACE(name);
    check(zero);
  };
  named("uint8", std::uint8_t{});
  named("int32", std::int32_t{});
  named("uint32", std::uint32_t{});
  named("int64", std::int64_t{});
  named("uint64", std::uint64_t{});
  named("float", float{});
  named("double", double{});
}

template <sample T>
T saturated(long double number) {
  using limits = std::numeric_limits<T>;
  return static_cast<T>(std::clamp<long double>(number, limits::lowest(), limits::max()));
}

// The ends of the type, its special values, and the values nearest to each edge on either side.
template <sample T>
std::vector<T> around(const std::vector<double>& edges) {
  using limits = std::numeric_limits<T>;
  std::vector<T> values{limits::lowest(), limits::max(), limits::min(), 0, 1};
  if constexpr (std::floating_point<T>) {
    for (const T special : {T{0}, limits::denorm_min(), limits::infinity(), limits::quiet_NaN()}) {
      values.insert(values.end(), {special, -special});
    }
  }
  for (const double edge : edges) {
    if constexpr (std::floating_point<T>) {
      const T near = saturated<T>(edge);
      values.insert(values.end(), {std::nextafter(near, -limits::infinity()), near,
                                   std::nextafter(near, limits::infinity())});
    } else {
      // Past 2^53 an integer changes bin half way between two doubles.
      for (const double next : {std::nextafter(edge, -infinity), std::nextafter(edge, infinity)}) {
        const long double half_way = (static_cast<long double>(edge) + next) / 2;
        for (const int step : {-1, 0, 1}) values.push_back(saturated<T>(half_way + step));
      }
    }
  }
  return values;
}

enum class shape : std::uint8_t { uniform, zipf, one_value, long_runs, sorted };
inline constexpr std::array shapes{shape::uniform, shape::zipf, shape::one_value, shape::long_runs,
                                   shape::sorted};

// Values from 0 up to `limit`.
template <sample T>
std::vector<T> draw(shape form, std::size_t count, double limit) {
  std::mt19937_64 random(count);
  std::vector<T> values(count);
  double share = 0.7;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t bits = random();
    const bool repeats = form == shape::one_value || (form == shape::long_runs && bits % 701 != 0);
    if (!repeats) share = static_cast<double>(bits >> 11) * 0x1p-53;
    if (form == shape::sorted) share = static_cast<double>(i) / static_cast<double>(count);
    values[i] =
        static_cast<T>(form == shape::zipf ? std::pow(limit + 1, share) - 1 : share * limit);
  }
  return values;
}

template <sample T>
std::vector<T> draw_every_shape(std::size_t count_of_each, double limit) {
  std::vector<T> values;
  for (const shape form : shapes) {
    const std::vector<T> more = draw<T>(form, count_of_each, limit);
    values.insert(values.end(), more.begin(), more.end());
  }
  return values;
}

template <class Values>
binned<std::uint64_t> plain_counts(const std::vector<double>& edges, const Values& values) {
  oracles::plain_histogram<std::uint64_t> plain(edges);
  for (const auto value : values) plain.add(static_cast<double>(value));
  return plain.amounts();
}

// Names the first difference alone, as there may be millions of bins.
template <class Amount>
testing::AssertionResult agree(const binned<Amount>& found, const binned<Amount>& expected) {
  if (found == expected) return testing::AssertionSuccess();
  const auto [ours, theirs] = std::ranges::mismatch(found.bins, expected.bins);
  auto failure = testing::AssertionFailure();
  if (ours != found.bins.end() && theirs != expected.bins.end()) {
    failure << "bin " << ours - found.bins.begin() << " has " << *ours << ", not " << *theirs;
  }
  return failure << "; bins, below, above and NaN are " << found.bins.size() << ", " << found.below
                 << ", " << found.above << ", " << found.nan << " and should be "
                 << expected.bins.size() << ", " << expected.below << ", " << expected.above << ", "
                 << expected.nan;
}

}  // namespace skerry::test
