#include "edge_tables.hpp"

#include "backend/cpu_loops.hpp"

#include <algorithm>
#include <tuple>

namespace skerry::detail {

// Threads store edges in any order, so a row owes nothing to its edge's place or direction.
std::int64_t edge_tables::write_bridges(output_file& file) const {
  struct row {
    edge ends;
    bridge found;
  };
  const std::vector<vertex_t> places = graph.places_in(ids);
  std::vector<row> rows;
  rows.reserve(graph.bridges().size());
  for (const bridge& each : graph.bridges()) {
    const vertex_t source = places[edges.graph.edges[each.edge].source];
    const vertex_t target = places[edges.graph.edges[each.edge].target];
    rows.push_back(source < target
                       ? row{{source, target}, each}
                       : row{{target, source}, {each.edge, each.target_side, each.source_side}});
  }
  std::ranges::sort(rows, {}, [](const row& each) {
    const auto [smaller, larger] = std::minmax(each.found.source_side, each.found.target_side);
    return std::tuple(-smaller, +larger, each.ends.source, each.ends.target);
  });
  const bool weighted = has_weights(request);
  std::vector<table_column> columns{
      {"source", id_type}, {"target", id_type}, {"source_side"}, {"target_side"}};
  if (weighted) columns.push_back({"weight", double_type});
  table_writer(file.path(), columns, request.formulas)
      .write(host_of(request), file, std::ssize(rows),
             [&](std::int64_t first, std::int64_t last, auto& table) {
               for (const auto& [ends, found] : std::span(rows).subspan(first, last - first)) {
                 const auto add = [&](auto... weight) {
                   table.add(ids.id_at(ends.source), ids.id_at(ends.target), found.source_side,
                             found.target_side, weight...);
                 };
                 weighted ? add(strength_of(request, edges.weights[found.edge])) : add();
               }
             });
  return std::ssize(rows);
}

std::int64_t edge_tables::write_condensation(output_file& file) const {
  const cpu host = host_of(request);
  std::vector<vertex_t> names = graph.places_in(ids);
  names.resize(edges.graph.vertices);
  for_each(host, std::ssize(names),
           [&](std::int64_t i) { names[i] = ids.component_of(names[i], 0); });
  const auto pairs = to_edge_list(host, condensation(host, edges.graph, names).borrow());
  table_writer(file.path(), edge_columns(id_type, false), request.formulas)
      .write(host, file, std::ssize(pairs.edges),
             [&](std::int64_t first, std::int64_t last, auto& table) {
               for (; first < last; ++first)
                 table.add(ids.id_at(pairs.edges[first].source),
                           ids.id_at(pairs.edges[first].target));
             });
  return std::ssize(pairs.edges);
}

}  // namespace skerry::detail
