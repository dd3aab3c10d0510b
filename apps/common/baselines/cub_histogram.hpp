// CUB's histograms, timed on values that are on the device.
#pragma once

#include <skerry/array.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace skerry::baselines {

struct timed_counts {
  std::vector<std::uint64_t> bins;
  // The median of `runs` runs, after a warm-up. Scratch memory is allocated beforehand.
  double ms = 0;
};

// Both return nothing where CUB's 32-bit arithmetic would overflow: for 2^31 values, or for some
// millions of bins.

// `HistogramEven`, for bytes, `std::uint32_t` and `float`. It leaves out `high`, and its arithmetic
// can misplace a float beside an edge, even past the last bin, unless the bins' width is a power of
// two.
template <class T>
std::optional<timed_counts> cub_histogram_even(const gpu& device, view<const T, gpu> values,
                                               int bins, int low, int high, int runs);

// `HistogramRange`, for bytes, `float` and `double`, made to keep the last edge. It is exact, but
// also returns nothing for a last edge that is infinite, which it cannot keep.
template <class T>
std::optional<timed_counts> cub_histogram_range(const gpu& device, view<const T, gpu> values,
                                                std::vector<double> edges, int runs);

}  // namespace skerry::baselines
