#include "skerry-data/distribution.hpp"

#include "common/bars.hpp"
#include "common/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace skerry::data {
namespace {

using app::with_commas;

std::string statistics(const distribution& counts) {
  std::int64_t items = 0;
  std::int64_t sum = 0;
  for (const auto& [value, count] : counts) {
    items += count;
    sum += value * count;
  }
  auto middle = counts.begin();
  for (std::int64_t seen = middle->second; 2 * seen < items; seen += middle->second) ++middle;
  return fmt::format("least {}, median {}, mean {:.1f}, most {}",
                     with_commas(counts.begin()->first), with_commas(middle->first),
                     static_cast<double>(sum) / static_cast<double>(items),
                     with_commas(counts.rbegin()->first));
}

std::vector<app::bar> doubling_ranges(const distribution& counts) {
  // Range k holds the values of k bits.
  distribution ranges;
  for (const auto& [value, count] : counts) ranges[std::bit_width(std::uint64_t(value))] += count;
  std::vector<app::bar> bars;
  for (const auto& [bits, count] : ranges) {
    const std::int64_t end = std::int64_t{1} << bits;
    bars.push_back(
        {bits < 2 ? with_commas(bits) : with_commas(end / 2) + "-" + with_commas(end - 1),
         static_cast<double>(count), with_commas(count)});
  }
  return bars;
}

}  // namespace

distribution with_zeros(distribution counts, std::int64_t total) {
  for (const auto& [value, count] : counts) total -= count;
  if (total > 0) counts[0] = total;
  return counts;
}

void report_distribution(app::report& report, const std::string& key, std::string_view label,
                         const distribution& counts) {
  report[key] = counts;
  if (counts.empty()) return;
  report.line(label, statistics(counts));
  for (const std::string& line : app::draw_bars(doubling_ranges(counts))) report.line("", line);
}

}  // namespace skerry::data
