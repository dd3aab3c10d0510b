// The values that histograms are timed on, made where they are counted.
#pragma once

#include <skerry/histogram.hpp>

#include "backend/portable.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <cmath>
#include <functional>
#include <string>

namespace skerry::benchmarks {
inline namespace SKERRY_COMPILER {

using detail::this_backend;

enum class spread : std::uint8_t { uniform, letters, one_value, long_runs, zipf, scattered_zipf };

// Even bins between whole numbers. The values fill them, and stop short of the last edge.
struct histogram_workload {
  const char* name;
  spread form;
  int bins;
  int low;
  int high;
};

inline constexpr int million_bins = 1 << 20;
inline constexpr histogram_workload uniform_bytes{"bytes, uniform", spread::uniform, 256, 0, 256};
inline constexpr histogram_workload letters{"letters, 7 bins", spread::letters, 7, 'a', 'a' + 28};
inline constexpr histogram_workload one_byte{"bytes, one value", spread::one_value, 256, 0, 256};
inline constexpr histogram_workload byte_runs{"bytes, long runs", spread::long_runs, 256, 0, 256};
inline constexpr histogram_workload floats{"floats, 1,024 bins", spread::uniform, 1024, 0, 1};
inline constexpr histogram_workload uniform_keys{"32-bit keys, 2^20 bins, uniform", spread::uniform,
                                                 million_bins, 0, million_bins};
inline constexpr histogram_workload zipf_keys{"the same, Zipf", spread::zipf, million_bins, 0,
                                              million_bins};
inline constexpr histogram_workload scattered_keys{
    "the same, Zipf with keys scattered", spread::scattered_zipf, million_bins, 0, million_bins};

// From 0 up to 1, in 24 bits so that a float holds it.
constexpr double random_share(std::uint64_t position) {
  for (int round = 0; round < 3; ++round) {
    position = (position + 1) * 0xd1342543de82ef95;
    position ^= position >> 32;
  }
  return static_cast<double>(position >> 40) * 0x1p-24;
}

// A rank from 0, with exponent 1: the first k ranks weigh about ln(k + 1/2) + gamma.
SKERRY_PORTABLE inline std::uint32_t zipf_rank(double share, int ranks) {
  constexpr double gamma = 0.5772156649;
  return static_cast<std::uint32_t>(
      std::fmax(0.0, std::exp(share * (std::log(ranks + 0.5) + gamma) - gamma) - 0.5));
}

SKERRY_PORTABLE inline double value_at(std::int64_t i, spread form, int high) {
  constexpr int run_length = 1000;
  const double share = random_share(form == spread::long_runs ? i / run_length : i);
  if (form == spread::letters) return 'a' + 26 * share;
  if (form == spread::one_value) return 'e';
  if (form == spread::zipf) return zipf_rank(share, high);
  if (form == spread::scattered_zipf) return zipf_rank(share, high) * 0x9E3779B1U % high;
  return share * high;
}

template <sample T>
array<T, this_backend> make_values(const this_backend& on, const histogram_workload& work,
                                   std::size_t bytes) {
  array<T, this_backend> values(on, bytes / sizeof(T));
  T* value = values.data();
  const spread form = work.form;
  const int high = work.high;
  detail::for_each_light(on, std::ssize(values), [=] SKERRY_PORTABLE(std::int64_t i) {
    value[i] = static_cast<T>(value_at(i, form, high));
  });
  return values;
}

// The time to clear a histogram and add the values: the median of `runs`, after a warm-up unless
// there is only one. Throws unless the counts are `expected`.
template <sample T>
double histogram_ms(const this_backend& on, const histogram_workload& work,
                    view<const T, this_backend> values, histogram_strategy strategy, int runs,
                    const std::vector<std::uint64_t>& expected) {
  histogram<T, this_backend> counter(on, even_edges<T>(work.bins, work.low, work.high), {strategy});
  const auto run = [&] {
    counter.clear();
    counter.add(values);
  };
  const double ms = runs == 1 ? detail::time_runs(on, 1, run).front() : median_ms(on, runs, run);
  require_correct(counter.counts() == binned<std::uint64_t>{expected}, work.name);
  return ms;
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::benchmarks
