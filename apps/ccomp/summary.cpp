#include "ccomp/summary.hpp"

#include "common/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace skerry::ccomp {
namespace {

using app::counted;
using app::with_commas;

struct totals {
  std::int64_t vertices = 0;
  std::int64_t components = 0;
};

totals totals_of(const std::vector<size_count>& sizes) {
  totals result;
  for (const auto [size, count] : sizes) {
    result.vertices += size * count;
    result.components += count;
  }
  return result;
}

// Rounding never makes a part look like all or nothing.
std::string share(std::int64_t part, std::int64_t whole) {
  if (part == whole) return "100%";
  const double percent = 100 * static_cast<double>(part) / static_cast<double>(whole);
  if (percent < 0.1) return "<0.1%";
  return percent > 99.9 ? ">99.9%" : fmt::format("{:.1f}%", percent);
}

// The largest sizes and the smallest, with the share of the vertices that each holds.
void report_sizes(app::report& report, const std::vector<size_count>& sizes,
                  std::int64_t vertices) {
  constexpr std::size_t largest_shown = 5;
  constexpr std::size_t smallest_shown = 3;
  const std::size_t width = std::max<std::size_t>(4, with_commas(vertices).size());
  const auto row = [&](std::string_view size, std::string_view count, std::string_view held) {
    return fmt::format("{:>{}}  {:>{}}  {:>11}", size, width, count,
                       std::max<std::size_t>(10, width), held);
  };
  report.line("sizes", row("size", "components", "of vertices"));
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    if (i == largest_shown && sizes.size() > largest_shown + smallest_shown + 1) {
      std::int64_t components = 0;
      std::int64_t members = 0;
      for (; i < sizes.size() - smallest_shown; ++i) {
        components += sizes[i].count;
        members += sizes[i].count * sizes[i].size;
      }
      report.line("", row("...", with_commas(components), share(members, vertices)));
    }
    const auto [size, count] = sizes[i];
    report.line("", row(with_commas(size), with_commas(count), share(size * count, vertices)));
  }
}

std::int64_t largest_of(const std::vector<size_count>& sizes) {
  return sizes.empty() ? 0 : sizes.front().size;
}

std::int64_t singletons_of(const std::vector<size_count>& sizes) {
  return !sizes.empty() && sizes.back().size == 1 ? sizes.back().count : 0;
}

template <class Object>
void add_counts(Object& json, const std::vector<size_count>& sizes) {
  json["components"] = totals_of(sizes).components;
  json["largest"] = largest_of(sizes);
  json["singletons"] = singletons_of(sizes);
}

void add_bow_tie(auto& json, const bow_tie& parts) {
  json["bow_tie"] = {
      {"core", parts.core}, {"in", parts.in}, {"out", parts.out}, {"other", parts.other}};
}

void report_bow_ties(app::report& report, const std::vector<double>& thresholds,
                     const std::vector<bow_tie>& ties) {
  add_bow_tie(report, ties.front());
  for (std::size_t i = 0; i < thresholds.size(); ++i) add_bow_tie(report["thresholds"][i], ties[i]);
  for (std::size_t i = 0; const auto [core, in, out, other] : ties) {
    report.line(
        i == 0 ? "bow tie" : "",
        fmt::format("{}{} in the core, {} in, {} out, {} other",
                    ties.size() > 1 ? fmt::format("at {}: ", thresholds[i]) : "", with_commas(core),
                    with_commas(in), with_commas(out), with_commas(other)));
    ++i;
  }
}

void report_thresholds(app::report& report, const components_request& request,
                       const std::vector<std::vector<size_count>>& partitions) {
  constexpr std::string_view row = "{:>9}  {:>13}  {:>13}  {:>13}";
  const std::vector<double>& thresholds = request.thresholds;
  report.line("thresholds", fmt::format(row, request.at_most ? "at most" : "at least", "components",
                                        "largest", "singletons"));
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    const auto& sizes = partitions[i];
    report.line("", fmt::format(row, fmt::format("{}", thresholds[i]),
                                with_commas(totals_of(sizes).components),
                                with_commas(largest_of(sizes)), with_commas(singletons_of(sizes))));
  }
}

void report_components(app::report& report, std::int64_t edges, const components_request& request,
                       const std::vector<std::vector<size_count>>& partitions) {
  const std::vector<double>& thresholds = request.thresholds;
  const std::vector<size_count>& sizes = partitions.front();
  const auto [vertices, components] = totals_of(sizes);
  const std::int64_t largest = largest_of(sizes);
  report["vertices"] = vertices;
  report["edges"] = edges;
  add_counts(report, sizes);
  report["sizes"] = nlohmann::ordered_json::array();
  for (const auto [size, count] : sizes) report["sizes"].push_back({size, count});
  for (std::size_t i = 0; i < thresholds.size(); ++i) {
    nlohmann::ordered_json each{{"threshold", thresholds[i]}};
    add_counts(each, partitions[i]);
    report["thresholds"].push_back(std::move(each));
  }

  report.line("vertices", with_commas(vertices));
  report.line("edges", with_commas(edges));
  if (thresholds.size() > 1) return report_thresholds(report, request, partitions);
  if (!thresholds.empty())
    report.line("threshold",
                fmt::format("{}{}", thresholds.front(), request.at_most ? " at most" : ""));
  report.line("components", with_commas(components));
  if (components == 0) return;
  report.line("largest", fmt::format("{} ({})", counted(largest, "vertex", "vertices"),
                                     share(largest, vertices)));
  report.line("singletons", with_commas(singletons_of(sizes)));
  if (components > 1) report_sizes(report, sizes, vertices);
}

std::string separator_name(const std::string& separator) {
  if (separator == " ") return "spaces or tabs";
  return separator == "\t" ? "tabs" : separator == "," ? "commas" : "'" + separator + "'";
}

void report_reading(app::report& report, const graph_reading& reading, bool bipartite) {
  const auto [word, name] = app::format_names[static_cast<std::size_t>(reading.format)];
  nlohmann::ordered_json& json = report["reading"] = {{"format", word}, {"bipartite", bipartite}};
  std::string text(name);
  if (reading.format == graph_format::edge_list) {
    json.update({{"separator", reading.separator},
                 {"header", reading.header},
                 {"columns", reading.columns}});
    text = fmt::format("columns {} and {}, split at {}, {}", reading.columns[0], reading.columns[1],
                       separator_name(reading.separator),
                       reading.header ? "under a header" : "with no header");
  } else if (reading.header) {
    json["columns"] = reading.columns;
    text += fmt::format(", columns {} and {}", reading.columns[0], reading.columns[1]);
  }
  report.line("read as", text + (bipartite ? "; two sets of ids" : ""));
}

void report_shared_values(app::report& report, const components_request& request,
                          const components_result& found) {
  report["shared_values"] = nlohmann::ordered_json::array();
  report["ignored_values"] = found.ignored_values;
  const char* label = "most shared";
  for (const auto& [column, value, records] : found.shared_values) {
    const bool links = records <= request.max_group.value_or(records);
    report["shared_values"].push_back(
        {{"column", column}, {"value", value}, {"records", records}, {"links", links}});
    constexpr std::size_t longest_shown = 60;
    report.line(
        std::exchange(label, ""),
        fmt::format("{} '{}{}' in {}{}", column, value.substr(0, longest_shown),
                    value.size() > longest_shown ? "..." : "",
                    counted(records, "record", "records"), links ? "" : ", which links nothing"));
  }
  if (found.shared_values.empty()) report.line(label, "no value is in two records");
  if (found.ignored_values > 0)
    report.line("over the limit", counted(found.ignored_values, "value", "values"));
}

void report_path(app::report& report, const id_path& path, bool weighted, bool at_most) {
  const auto is_weaker = [&](double a, double b) {
    return std::isnan(a) ? !std::isnan(b) : at_most ? a > b : a < b;
  };
  const auto& [from, to, ids, weights] = path;
  report["path"] = nullptr;
  if (weighted) report["weakest"] = nullptr;
  if (ids.empty()) return report.result(fmt::format("{} and {} are not linked", from, to));

  report["path"] = ids;
  report.result(fmt::format("{} and {} are linked by {}", from, to,
                            counted(std::ssize(ids) - 1, "edge", "edges")));
  const std::size_t weakest = std::ranges::min_element(weights, is_weaker) - weights.begin();
  for (std::size_t i = 0; i + 1 < ids.size(); ++i) {
    std::string line = fmt::format("  {} -- {}", ids[i], ids[i + 1]);
    if (weighted) line += std::isnan(weights[i]) ? "  no weight" : fmt::format("  {}", weights[i]);
    report.result(line + (weighted && i == weakest ? "  (weakest)" : ""));
  }
  if (!weights.empty())
    report["weakest"] = {
        {"from", ids[weakest]}, {"to", ids[weakest + 1]}, {"weight", weights[weakest]}};
}

}  // namespace

app::report report_of(const options& chosen, const components_result& found) {
  app::report report(chosen.common, found.backend);
  const graph_options& reading = chosen.request.reading;
  report_components(report, found.edges, chosen.request, found.sizes);
  if (chosen.request.strong) report_bow_ties(report, chosen.request.thresholds, found.bow_ties);
  if (!chosen.request.link_by.empty()) report_shared_values(report, chosen.request, found);
  if (found.reading) report_reading(report, *found.reading, found.bipartite);
  if (found.reading && chosen.request.strong) report["reading"]["both_ways"] = found.both_ways;
  if (found.both_ways) {
    report.line("direction", "both ways in each file that says it is undirected");
  } else if (chosen.request.strong && found.reading && found.reading->header) {
    report.line("direction",
                fmt::format("from {} to {}", found.reading->columns[0], found.reading->columns[1]));
  }
  if (reading.missing == missing_ids::skip) report["skipped_rows"] = found.skipped_rows;
  if (found.skipped_rows > 0) report.line("missing id", counted(found.skipped_rows, "row", "rows"));
  if (reading.weight) report["missing_weights"] = found.missing_weights;
  if (found.missing_weights > 0)
    report.line("no weight", counted(found.missing_weights, "row", "rows"));
  return report;
}

void report_runs(app::report& report, std::int64_t edges, double median_ms, int runs) {
  report["ms"]["compute"] = median_ms;
  std::string text = app::duration_text(median_ms);
  if (runs > 1) text += fmt::format(", the median of {} runs", runs);
  if (median_ms > 0)
    text += fmt::format(" ({:.0f} million edges a second)",
                        static_cast<double>(edges) / median_ms / 1e3);
  report.line("compute", text);
}

void finish(app::report& report, const components_request& request,
            const components_result& found) {
  if (found.verified) {
    report.verified(
        "Boost.Graph",
        *found.verified
            ? std::nullopt
            : std::optional("the partition into components is not the one that Boost.Graph finds"));
  }
  if (found.path)
    report_path(report, *found.path, request.reading.weight.has_value(), request.at_most);
  if (request.largest) report["largest_edges"] = found.largest_edges;
  if (request.merges) report["merges"] = found.merges;
  if (request.bridges) report["bridges"] = found.bridges;
  if (request.condensation) report["condensation_edges"] = found.condensation_edges;
  const auto report_file = [&](const char* label, const std::optional<std::string>& path,
                               const std::string& content) {
    if (path && std::ranges::count(found.on_standard_output, *path) == 0)
      report.line(label, *path + content);
  };
  report_file("labels", request.labels, "");
  report_file("component table", request.components, "");
  report_file("duplicates", request.duplicates, "");
  report_file("annotated", request.annotate, "");
  report_file("size table", request.sizes, "");
  report_file("plot", request.plot, "");
  report_file("extracted", request.largest, ": " + counted(found.largest_edges, "edge", "edges"));
  report_file("forest", request.forest, "");
  report_file("merges", request.merges, ": " + counted(found.merges, "new name", "new names"));
  report_file("bridges", request.bridges, ": " + counted(found.bridges, "edge", "edges"));
  report_file("condensation", request.condensation,
              ": " + counted(found.condensation_edges, "edge", "edges"));
  report.print(!found.on_standard_output.empty());
}

}  // namespace skerry::ccomp
