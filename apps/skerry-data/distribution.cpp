#include "skerry-data/distribution.hpp"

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

void draw_bars(app::report& report, const distribution& counts) {
  constexpr std::int64_t longest_bar = 40;
  // Range k holds the values of k bits.
  distribution ranges;
  for (const auto& [value, count] : counts) ranges[std::bit_width(std::uint64_t(value))] += count;
  const std::int64_t most = std::ranges::max(ranges | std::views::values);
  const auto name = [](std::int64_t bits) {
    const std::int64_t end = std::int64_t{1} << bits;
    return bits < 2 ? with_commas(bits) : with_commas(end / 2) + "-" + with_commas(end - 1);
  };
  for (const auto& [bits, count] : ranges) {
    report.line("",
                fmt::format("{:>{}}  {:>{}}  {}", name(bits), name(ranges.rbegin()->first).size(),
                            with_commas(count), with_commas(most).size(),
                            std::string((count * longest_bar + most - 1) / most, '#')));
  }
}

}  // namespace

void report_distribution(app::report& report, const std::string& key, std::string_view label,
                         const distribution& counts) {
  report[key] = counts;
  if (counts.empty()) return;
  report.line(label, statistics(counts));
  draw_bars(report, counts);
}

}  // namespace skerry::data
