// How many vertices have each degree, or how many rows each length.
#pragma once

#include "common/report.hpp"

#include <skerry/detail/distribution.hpp>

#include <cstdint>
#include <string>

namespace skerry::data {

using detail::distribution;

// Adds a count for 0, of as many of `total` items as have no other value.
distribution with_zeros(distribution counts, std::int64_t total);

// In the JSON, `key` lists [value, count] in rising order. The summary has bars for ranges that
// double.
void report_distribution(app::report& report, const std::string& key, std::string_view label,
                         const distribution& counts);

}  // namespace skerry::data
