// The benchmark suites. Each prints its tables, and throws if a result is wrong.
#pragma once

#include <skerry/backend.hpp>
#include <skerry/detail/timing.hpp>

#include <cstddef>

namespace skerry::benchmarks {

void components(const cpu& host);
void products(const cpu& host);
void histograms(const cpu& host);
void rle(const cpu& host);

#if SKERRY_HAS_CUDA
void components(const gpu& device);
void products(const gpu& device);
void rle(const gpu& device);
void histograms(const gpu& device);
void deque_layouts(const gpu& device);

// The milliseconds that the device needs to read this many bytes once, and do nothing else.
double read_floor_ms(const gpu& device, std::size_t bytes);
#endif

// The median of some runs, after one to warm up.
template <backend B>
double median_ms(const B& on, int runs, const std::function<void()>& work) {
  work();
  return detail::median(detail::time_runs(on, runs, work));
}

}  // namespace skerry::benchmarks
