#include "labels/label_columns.hpp"

#include "graphs/header.hpp"
#include "text/lines.hpp"
#include "text/tokens.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace skerry::detail {
namespace {

constexpr std::string_view exact_vertex = "vertex";
constexpr std::string_view guarded_vertex = "vertex_guarded";
constexpr std::string_view component = "component";
constexpr std::string_view component_at = "component_";

std::optional<double> threshold_in(std::string_view name) {
  if (!name.starts_with(component_at)) return std::nullopt;
  double threshold = 0;
  const char* const end = std::to_address(name.end());
  const auto [stop, failure] =
      std::from_chars(std::to_address(name.begin() + component_at.size()), end, threshold);
  if (failure != std::errc{} || stop != end || std::isnan(threshold)) return std::nullopt;
  return threshold;
}

// The columns in the file's order, if `separator` shows a column of vertices and more.
std::optional<label_columns> split_header(std::string_view header, char separator,
                                          const line_reader& lines) {
  const std::vector<std::string> names = split_names(header, separator);
  const std::size_t vertex = std::ranges::find_if_not(names, is_unnamed) - names.begin();
  if (vertex + 1 >= names.size()) return std::nullopt;
  const std::string first = lower_case(names[vertex]);
  if (first != exact_vertex && first != guarded_vertex) return std::nullopt;

  label_columns found{separator, vertex, {}, first == guarded_vertex};
  const bool has_one_name = names.size() == vertex + 2;
  for (std::size_t column = vertex + 1; column < names.size(); ++column) {
    const std::string name = lower_case(names[column]);
    const std::optional<double> threshold = threshold_in(name);
    if (!threshold && !(has_one_name && name == component)) {
      lines.content().fail(lines.line(),
                           fmt::format("--labels does not write the header {}; after the vertex it "
                                       "has one 'component', or a 'component_T' for each threshold",
                                       quote(header)));
    }
    found.names.push_back({column, threshold});
  }
  return found;
}

label_columns find_columns(line_reader& lines) {
  const input& content = lines.content();
  if (content.is_npy()) content.fail(0, "this is a .npy file, not a label file");
  const std::optional<char> given = take_given_separator(lines, std::nullopt);
  lines.skip_blank_lines();
  while (const auto ended = lines.next_with_end()) {
    const std::optional line = ended->substr(0, find_line_end(*ended));
    if (line->find_first_not_of(" \t,;") == std::string_view::npos) continue;
    for (const char separator : {',', ';', '\t', blanks}) {
      const auto found = split_header(*line, given.value_or(separator), lines);
      if (found && line == ended) content.fail(lines.line(), cut_labels_cause);
      if (found) return *found;
    }
    content.fail(lines.line(),
                 fmt::format("a label file starts with a header such as 'vertex,component', not {}",
                             quote(*line)));
  }
  content.fail(0, "the file is empty; a label file has a header such as 'vertex,component'");
}

std::string threshold_flag(const std::vector<double>& thresholds) {
  if (thresholds.empty()) return "no --threshold";
  std::vector<std::string> texts(thresholds.size());
  std::ranges::transform(thresholds, texts.begin(), threshold_text);
  return fmt::format("--threshold {}", fmt::join(texts, ","));
}

void refuse_other_layout(const label_columns& found, const label_layout& expected,
                         const line_reader& lines) {
  std::vector<double> thresholds;
  for (const name_column& name : found.names) {
    if (name.threshold) thresholds.push_back(*name.threshold);
  }
  std::vector<std::string> written;
  std::vector<std::string> given;
  if (!std::ranges::is_permutation(thresholds, expected.thresholds)) {
    written.push_back(threshold_flag(thresholds));
    given.push_back(threshold_flag(expected.thresholds));
  }
  if (found.guarded && !expected.guarded) {
    written.emplace_back("--spreadsheet");
    given.emplace_back("no --spreadsheet");
  }
  if (written.empty()) return;
  lines.content().fail(lines.line(),
                       fmt::format("these labels were written with {}, and this run has {}; give "
                                   "the same flags, or start again from all the edges",
                                   fmt::join(written, " and "), fmt::join(given, " and ")));
}

}  // namespace

std::string threshold_text(double threshold) { return fmt::format("{}", threshold); }

std::vector<std::string> label_header(const label_layout& layout) {
  std::vector<std::string> names{std::string(layout.guarded ? guarded_vertex : exact_vertex)};
  if (layout.thresholds.empty()) names.emplace_back(component);
  for (const double threshold : layout.thresholds) {
    names.push_back(fmt::format("{}{}", component_at, threshold_text(threshold)));
  }
  return names;
}

label_columns read_label_header(line_reader& lines, const label_layout& expected) {
  label_columns found = find_columns(lines);
  refuse_other_layout(found, expected, lines);
  std::ranges::sort(found.names, std::greater{}, &name_column::threshold);
  return found;
}

}  // namespace skerry::detail
