// How many vertices have each degree, or how many rows each length.
#pragma once

#include "common/report.hpp"

#include <cstdint>
#include <map>
#include <ranges>
#include <string>

namespace skerry::data {

using distribution = std::map<std::int64_t, std::int64_t>;

// The distribution over `total` items, of which `values` has all but some that are 0.
template <std::ranges::range Values>
distribution distribution_of(Values&& values, std::int64_t total) {
  distribution counts;
  for (const std::int64_t value : values) {
    if (value == 0) continue;
    ++counts[value];
    --total;
  }
  if (total > 0) counts[0] = total;
  return counts;
}

// In the JSON, `key` lists [value, count] in rising order. The summary has bars for ranges that
// double.
void report_distribution(app::report& report, const std::string& key, std::string_view label,
                         const distribution& counts);

}  // namespace skerry::data
