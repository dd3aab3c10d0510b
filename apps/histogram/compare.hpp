// `--compare`: every way of counting the same values, timed.
#pragma once

#include "common/report.hpp"
#include "histogram/tally.hpp"

#include <span>
#include <string>
#include <vector>

namespace skerry::histogram_app {

struct trial {
  std::string backend;
  std::string method;
  double ms = 0;
  bool agrees = false;
};

// Every strategy on `on` and, when that is a GPU, CUB and the CPU's default. Weights play no part.
template <sample T>
std::vector<trial> run_trials(const cpu& host, const any_backend& on, std::span<const T> values,
                              const result& expected);

// Adds the trials to the JSON, and returns them as a table. `bytes` is the size of the values.
std::string report_trials(app::report& report, const std::vector<trial>& trials, std::size_t bytes);

}  // namespace skerry::histogram_app
