#include "ccomp/links.hpp"

#include "common/text.hpp"

#include <skerry/detail/forest_path.hpp>
#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace skerry::ccomp {
namespace {

bool is_lighter(double a, double b) { return std::isnan(a) ? !std::isnan(b) : a < b; }

std::string weight_text(double weight) {
  return std::isnan(weight) ? "no weight" : detail::threshold_text(weight);
}

}  // namespace

links::links(const options& chosen, const detail::id_labels& ids, std::vector<ranked_edge> forest)
    : chosen_(chosen), ids_(ids), forest_(std::move(forest)) {
  const auto places = ids.places_of_numbers();
  for (ranked_edge& each : forest_)
    each.ends = {places[each.ends.source], places[each.ends.target]};
}

std::optional<std::vector<links::step>> links::steps_between(const detail::vertex_id& from,
                                                             const detail::vertex_id& to) const {
  if (from == to) return std::vector<step>();
  const auto first = ids_.place_of(from);
  const auto last = ids_.place_of(to);
  if (!first || !last) return std::nullopt;
  std::vector<edge> edges(forest_.size());
  std::ranges::transform(forest_, edges.begin(), &ranked_edge::ends);
  const auto path = detail::path_in_forest({ids_.places(), edges}, *first, *last);
  if (!path) return std::nullopt;
  std::vector<step> steps;
  steps.reserve(path->edges.size());
  for (std::size_t i = 0; i < path->edges.size(); ++i) {
    steps.push_back({text_of(ids_.id_at(path->vertices[i])),
                     text_of(ids_.id_at(path->vertices[i + 1])), forest_[path->edges[i]].weight});
  }
  return steps;
}

void links::explain(const std::pair<std::string, std::string>& typed_ids, detail::id_rules rules,
                    app::report& report) const {
  const auto find = [&](const std::string& typed) {
    const detail::vertex_id id = detail::parse_id(typed, rules);
    if (ids_.contains(id)) return id;
    const bool lacks_side = rules.sided && id.side == detail::id_side::plain;
    throw input_error(fmt::format("--why: '{}' is not a vertex of the graph{}", typed,
                                  lacks_side ? "; write a bipartite id as left:1 or right:1" : ""));
  };
  const detail::vertex_id from = find(typed_ids.first);
  const detail::vertex_id to = find(typed_ids.second);
  const std::string both = fmt::format("{} and {}", text_of(from), text_of(to));
  const bool weighted = chosen_.reading.weight.has_value();
  const auto steps = steps_between(from, to);
  report["path"] = nullptr;
  if (weighted) report["weakest"] = nullptr;
  if (!steps) return report.result(both + " are not linked");

  report["path"].push_back(text_of(from));
  report.result(
      fmt::format("{} are linked by {}", both, app::counted(std::ssize(*steps), "edge", "edges")));
  const auto weakest = std::ranges::min_element(*steps, is_lighter, &step::weight);
  for (const step& each : *steps) {
    report["path"].push_back(each.to);
    std::string line = fmt::format("  {} -- {}", each.from, each.to);
    if (weighted)
      line += "  " + weight_text(each.weight) + (&each == &*weakest ? "  (weakest)" : "");
    report.result(line);
  }
  if (!weighted || steps->empty()) return;
  report["weakest"] = {{"from", weakest->from}, {"to", weakest->to}, {"weight", weakest->weight}};
}

void links::write(detail::output_file& file) const {
  const bool weighted = chosen_.reading.weight.has_value();
  std::vector<std::string> columns{"source", "target"};
  if (weighted) columns.emplace_back("weight");
  detail::table_writer(file.path(), columns, chosen_.formulas)
      .write(chosen_.common.host(), file, std::ssize(forest_),
             [&](std::int64_t first, std::int64_t last, auto& rows) {
               for (const ranked_edge& each : std::span(forest_).subspan(first, last - first)) {
                 const detail::vertex_id source = ids_.id_at(each.ends.source);
                 const detail::vertex_id target = ids_.id_at(each.ends.target);
                 weighted ? rows.add(source, target, each.weight) : rows.add(source, target);
               }
             });
}

}  // namespace skerry::ccomp
