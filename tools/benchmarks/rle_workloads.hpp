// The inputs on which run-length encoding is timed.
#pragma once

#include <datasets/runs.hpp>

#include <string>

namespace skerry::benchmarks {

// Calls `measure(name, items, target)` for each, on `bytes` of host items. The target is the GPU
// encoder's speed-up over CUB's.
template <class Measure>
void for_each_rle_workload(const cpu& host, std::size_t bytes, const Measure& measure) {
  const auto letters = [&](const std::string& probability, double target) {
    measure("bytes, repeat probability " + probability,
            datasets::repeating_letters(host, bytes, std::stod(probability)), target);
  };
  letters("0", 1.0);
  letters("0.5", 1.6);
  letters("0.9", 2.8);
  letters("0.999", 4.0);
  measure("sorted 32-bit keys, mean run 16",
          datasets::repeating_keys(host, bytes / sizeof(std::uint32_t), 15.0 / 16), 1.2);
}

}  // namespace skerry::benchmarks
