// The benchmark suites. Each prints its tables, and throws if a result is wrong.
#pragma once

#include <skerry/backend.hpp>
#include <skerry/detail/timing.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

namespace skerry::benchmarks {

// The workloads to run: all, or those with one of some words in their name. `$` ends a name.
struct selection {
  std::vector<std::string> words;

  [[nodiscard]] bool has(const std::string& name) const {
    return words.empty() || std::ranges::any_of(words, [ended = name + "$"](const auto& word) {
             return ended.find(word) != std::string::npos;
           });
  }
};

void components(const cpu& host);
void products(const cpu& host, const selection& wanted);
void histograms(const cpu& host);
void rle(const cpu& host);

#if SKERRY_HAS_CUDA
void components(const gpu& device);
void products(const gpu& device, const selection& wanted);
void realistic_products(const gpu& device);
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
