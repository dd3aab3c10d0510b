#include "histogram/display.hpp"

#include "common/bars.hpp"
#include "common/text.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <numeric>

namespace skerry::histogram_app {
namespace {

using app::with_commas;

// Each edge gets the fewest digits, from six up, that tell it from its neighbours.
std::vector<std::string> edge_texts(const std::vector<double>& edges) {
  constexpr double longest_whole = 1e15;
  for (int digits = 6;; ++digits) {
    std::vector<std::string> texts;
    bool distinct = true;
    for (std::size_t i = 0; i < edges.size(); ++i) {
      const bool whole = edges[i] == std::floor(edges[i]) && std::abs(edges[i]) < longest_whole;
      texts.push_back(fmt::format("{:.{}g}", edges[i], whole ? 15 : digits));
      distinct = distinct && (i == 0 || edges[i] == edges[i - 1] || texts[i] != texts[i - 1]);
    }
    if (distinct) return texts;
  }
}

std::string byte_label(std::size_t byte) {
  const bool visible = byte >= ' ' && byte <= '~';
  return fmt::format("0x{:02x} {:3}", byte, visible ? fmt::format("'{}'", char(byte)) : "");
}

std::string letters_label(const result& found, std::size_t bin) {
  const auto first = static_cast<char>(found.edges[bin]);
  const auto last = static_cast<char>(std::ceil(found.edges[bin + 1]) - 1);
  return first == last ? std::string{first} : std::string{first, '-', last};
}

// The bins from `first` up to `last`, as one.
app::bar bar_of(std::string label, const result& found, std::size_t first, std::size_t last) {
  const auto sum = [&](const auto& amounts) {
    return std::reduce(amounts.bins.data() + first, amounts.bins.data() + last);
  };
  if (found.weights) {
    return {std::move(label), sum(*found.weights), fmt::format("{:.8g}", sum(*found.weights))};
  }
  return {std::move(label), static_cast<double>(sum(found.counts)), with_commas(sum(found.counts))};
}

std::size_t bins_per_line(const result& found) {
  constexpr std::size_t most_lines = 64;
  const std::size_t bins = found.counts.bins.size();
  const std::size_t least = (bins + most_lines - 1) / most_lines;
  // Where it can be had, no line is shorter than the others.
  for (std::size_t group = least; group <= 2 * least; ++group) {
    if (bins % group == 0) return group;
  }
  return least;
}

// Every `stride`-th edge, and the last.
std::vector<double> spaced_edges(const result& found, std::size_t stride) {
  std::vector<double> edges;
  for (std::size_t i = 0; i + 1 < found.edges.size(); i += stride) edges.push_back(found.edges[i]);
  edges.push_back(found.edges.back());
  return edges;
}

std::vector<app::bar> number_bars(const result& found) {
  const std::size_t group = bins_per_line(found);
  const std::size_t bins = found.counts.bins.size();
  const std::vector<std::string> ends = edge_texts(spaced_edges(found, group));
  const std::size_t width = std::ranges::max(ends, {}, &std::string::size).size();
  std::vector<app::bar> bars;
  for (std::size_t line = 0; line + 1 < ends.size(); ++line) {
    const std::size_t last = std::min(bins, (line + 1) * group);
    bars.push_back(bar_of(fmt::format("[{:>{}}, {:>{}}{}", ends[line], width, ends[line + 1], width,
                                      last == bins ? ']' : ')'),
                          found, line * group, last));
  }
  return bars;
}

std::vector<detail::tick> ticks_across(const options& chosen, const result& found) {
  constexpr std::size_t most_ticks = 8;
  const std::size_t bins = found.counts.bins.size();
  if (chosen.edges.empty()) return detail::round_ticks(found.edges.front(), found.edges.back());
  std::vector<detail::tick> ticks;
  const auto add = [&](double bin, const std::string& text) {
    ticks.push_back({bin / static_cast<double>(bins), text});
  };
  if (chosen.counted == subject::letters) {
    for (std::size_t bin = 0; bin < bins; ++bin) add(double(bin) + 0.5, letters_label(found, bin));
    return ticks;
  }
  const std::size_t stride = (bins + most_ticks - 1) / most_ticks;
  const std::vector<std::string> texts = edge_texts(spaced_edges(found, stride));
  for (std::size_t edge = 0; edge <= bins; edge += stride) add(double(edge), texts[edge / stride]);
  return ticks;
}

}  // namespace

void report_result(app::report& report, const options& chosen, const result& found) {
  const auto& [bins, below, above, nan] = found.counts;
  const std::uint64_t inside = std::reduce(bins.begin(), bins.end());
  const std::uint64_t values = inside + below + above + nan;
  const char* strategy = strategy_names[static_cast<std::size_t>(chosen.strategy)];
  if (chosen.common.json) {
    report["counts"] = bins;
    report["edges"] = found.edges;
    if (found.weights) report["weights"] = found.weights->bins;
  }
  report["values"] = values;
  report["below"] = below;
  report["above"] = above;
  report["nan"] = nan;
  report["strategy"] = strategy;

  report.line(chosen.counted == subject::numbers ? "values" : "bytes", with_commas(values));
  if (chosen.counted == subject::letters) report.line("letters", with_commas(inside));
  if (chosen.counted == subject::numbers) {
    const std::size_t group = bins_per_line(found);
    report.line("bins",
                with_commas(bins.size()) +
                    (group > 1 ? fmt::format(", drawn {} to a line", with_commas(group)) : ""));
    if (below > 0) report.line("below the bins", with_commas(below));
    if (above > 0) report.line("above the bins", with_commas(above));
    if (nan > 0) report.line("missing or NaN", with_commas(nan));
  }
  report.line("strategy", strategy);
}

std::string bars_text(subject counted, const result& found) {
  std::vector<app::bar> bars;
  if (counted == subject::numbers) bars = number_bars(found);
  for (std::size_t bin = 0; counted != subject::numbers && bin < found.counts.bins.size(); ++bin) {
    if (counted == subject::letters) {
      bars.push_back(bar_of(letters_label(found, bin), found, bin, bin + 1));
    } else if (found.counts.bins[bin] > 0) {
      bars.push_back(bar_of(byte_label(bin), found, bin, bin + 1));
    }
  }
  std::string text;
  for (const std::string& line : app::draw_bars(bars)) text += line + '\n';
  return text;
}

detail::bar_chart as_chart(const options& chosen, const std::string& column_name,
                           const result& found) {
  std::string across = chosen.counted == subject::letters ? "letters" : "byte";
  if (chosen.counted == subject::numbers) {
    across = column_name.empty() ? "column " + chosen.reading.column : column_name;
  }
  const auto& counts = found.counts.bins;
  return {.title = std::filesystem::path(chosen.file_name()).filename().string(),
          .across = {across, ticks_across(chosen, found)},
          .height_title = found.weights ? "weight" : "count",
          .heights = found.weights ? found.weights->bins
                                   : std::vector<double>(counts.begin(), counts.end())};
}

}  // namespace skerry::histogram_app
