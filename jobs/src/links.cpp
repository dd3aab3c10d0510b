#include "links.hpp"

#include "strings/tokens.hpp"

#include <skerry/detail/forest_path.hpp>
#include <skerry/formats/detail/table_writer.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace skerry::detail {

links::links(const components_request& request, const id_labels& ids,
             std::vector<placed_edge> forest)
    : request_(request), ids_(ids), forest_(std::move(forest)) {
  const auto places = ids.places_of_numbers();
  for (placed_edge& each : forest_)
    each = {{places[each.ends.source], places[each.ends.target]},
            strength_of(request, each.weight),
            each.position};
}

id_path links::path_between(const std::pair<std::string, std::string>& typed_ids,
                            id_rules rules) const {
  const auto find = [&](const std::string& typed) {
    const vertex_id id = parse_id(typed, rules);
    if (ids_.contains(id)) return id;
    const bool lacks_side = rules.sided && id.side == id_side::plain;
    throw input_error(fmt::format("--why: '{}' is not a vertex of the graph{}", typed,
                                  lacks_side ? "; write a bipartite id as left:1 or right:1" : ""));
  };
  const vertex_id from = find(typed_ids.first);
  const vertex_id to = find(typed_ids.second);
  id_path found{text_of(from), text_of(to), {}, {}};
  if (from == to) found.ids = {found.from};
  const auto first = ids_.place_of(from);
  const auto last = ids_.place_of(to);
  if (from == to || !first || !last) return found;
  std::vector<edge> edges(forest_.size());
  std::ranges::transform(forest_, edges.begin(), &placed_edge::ends);
  const auto path = path_in_forest({ids_.places(), edges}, *first, *last);
  if (!path) return found;
  for (const vertex_t place : path->vertices) found.ids.push_back(text_of(ids_.id_at(place)));
  if (has_weights(request_)) {
    for (const auto index : path->edges) found.weights.push_back(forest_[index].weight);
  }
  return found;
}

void links::keep_in(components_result& result) const {
  const bool weighted = has_weights(request_);
  for (const placed_edge& each : forest_) {
    result.forest.push_back({static_cast<vertex_t>(ids_.row_of(each.ends.source)),
                             static_cast<vertex_t>(ids_.row_of(each.ends.target))});
    if (weighted) result.forest_weights.push_back(each.weight);
  }
}

void links::write(const column_type& id_type, output_file& file) const {
  const bool weighted = has_weights(request_);
  table_writer(file.path(), edge_columns(id_type, weighted), request_.formulas)
      .write(host_of(request_), file, std::ssize(forest_),
             [&](std::int64_t first, std::int64_t last, auto& rows) {
               for (const placed_edge& each : std::span(forest_).subspan(first, last - first)) {
                 const vertex_id source = ids_.id_at(each.ends.source);
                 const vertex_id target = ids_.id_at(each.ends.target);
                 weighted ? rows.add(source, target, each.weight) : rows.add(source, target);
               }
             });
}

}  // namespace skerry::detail
