#include "baselines/cub_histogram.hpp"

#include "backend/gpu_state.hpp"

#include <skerry/detail/timing.hpp>

#include <cub/device/device_histogram.cuh>

#include <cmath>
#include <limits>

namespace skerry::baselines {
namespace {

constexpr std::size_t most_items = std::numeric_limits<int>::max();

// `count(scratch, bytes, counts)` calls CUB.
template <class Count>
std::optional<timed_counts> time_cub(const gpu& device, std::size_t values, std::size_t bins,
                                     int runs, const Count& count) {
  constexpr const char* doing = "running CUB's histogram";
  // Its last tile may start this far past the last value.
  constexpr std::size_t overshoot = std::size_t{1} << 26;
  if (values > most_items - overshoot) return std::nullopt;
  const detail::device_scope scope(device);
  array<unsigned, gpu> counts(device, bins);
  std::size_t bytes = 0;
  detail::check(count(nullptr, bytes, counts.data()), doing);
  // Each block has a copy of the counts in the scratch memory, and finds it with an `int`.
  if (bytes / sizeof(unsigned) > most_items) return std::nullopt;
  array<std::byte, gpu> scratch(device, bytes);
  const auto run = [&] { detail::check(count(scratch.data(), bytes, counts.data()), doing); };
  run();
  const double ms = detail::median(detail::time_runs(device, runs, run));
  const std::vector<unsigned> found = to_host(device, counts);
  return timed_counts{{found.begin(), found.end()}, ms};
}

}  // namespace

template <class T>
std::optional<timed_counts> cub_histogram_even(const gpu& device, view<const T, gpu> values,
                                               int bins, int low, int high, int runs) {
  // The end of a range of bytes is past the last of them.
  using level = std::conditional_t<sizeof(T) == 1, int, T>;
  const auto count = [&](void* scratch, std::size_t& bytes, unsigned* counts) {
    return cub::DeviceHistogram::HistogramEven(scratch, bytes, values.data(), counts, bins + 1,
                                               static_cast<level>(low), static_cast<level>(high),
                                               static_cast<int>(values.size()), device.stream());
  };
  return time_cub(device, values.size(), bins, runs, count);
}

template <class T>
std::optional<timed_counts> cub_histogram_range(const gpu& device, view<const T, gpu> values,
                                                std::vector<double> edges, int runs) {
  if (std::isinf(edges.back())) return std::nullopt;
  edges.back() = std::nextafter(edges.back(), std::numeric_limits<double>::infinity());
  const auto levels = to_backend(device, edges);
  const auto count = [&](void* scratch, std::size_t& bytes, unsigned* counts) {
    return cub::DeviceHistogram::HistogramRange(scratch, bytes, values.data(), counts,
                                                static_cast<int>(levels.size()), levels.data(),
                                                static_cast<int>(values.size()), device.stream());
  };
  return time_cub(device, values.size(), edges.size() - 1, runs, count);
}

#define SKERRY_INSTANTIATE_EVEN(T)                                                             \
  template std::optional<timed_counts> cub_histogram_even(const gpu&, view<const T, gpu>, int, \
                                                          int, int, int);
#define SKERRY_INSTANTIATE_RANGE(T)                                                        \
  template std::optional<timed_counts> cub_histogram_range(const gpu&, view<const T, gpu>, \
                                                           std::vector<double>, int);
SKERRY_INSTANTIATE_EVEN(std::uint8_t)
SKERRY_INSTANTIATE_EVEN(std::uint32_t)
SKERRY_INSTANTIATE_EVEN(float)
SKERRY_INSTANTIATE_RANGE(std::uint8_t)
SKERRY_INSTANTIATE_RANGE(float)
SKERRY_INSTANTIATE_RANGE(double)

}  // namespace skerry::baselines
