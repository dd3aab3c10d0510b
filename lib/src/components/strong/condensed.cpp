// What one search of the graph of components tells.
#include <skerry/strong_components.hpp>

#include "components/algorithms.hpp"

#include <algorithm>
#include <ranges>

namespace skerry {

std::vector<vertex_t> sinks_first(csr_graph_view<cpu, std::int64_t> condensed,
                                  view<const vertex_t, cpu> labels) {
  detail::check_room(condensed.vertices, labels.size());
  detail::check_pattern(cpu(), detail::pattern_of(condensed));
  struct visit {
    vertex_t label;
    std::int64_t next;
  };
  std::vector<vertex_t> order;
  std::vector<bool> is_seen(labels.size());
  std::vector<visit> path;
  const auto enter = [&](vertex_t label) {
    if (!is_seen[label]) path.push_back({label, condensed.offsets[label]});
    is_seen[label] = true;
  };
  for (vertex_t start = 0; start < condensed.vertices; ++start) {
    if (labels[start] == start) enter(start);
    while (!path.empty()) {
      if (visit& last = path.back(); last.next < condensed.offsets[last.label + 1]) {
        enter(condensed.neighbours[last.next++]);
      } else {
        order.push_back(last.label);
        path.pop_back();
      }
    }
  }
  return order;
}

bow_tie find_bow_tie(const cpu& host, edge_list_view<cpu> graph, view<const vertex_t, cpu> labels,
                     vertex_t core) {
  if (core < 0 || core >= graph.vertices) {
    throw input_error("the core, " + std::to_string(core) + ", is outside the " +
                      std::to_string(graph.vertices) + " vertices");
  }
  const auto condensed = condensation(host, graph, labels);
  const auto successors = [&](vertex_t label) {
    return std::span(condensed.neighbours.data() + condensed.offsets[label],
                     condensed.neighbours.data() + condensed.offsets[label + 1]);
  };
  const std::vector<vertex_t> order = sinks_first(condensed.borrow(), labels);
  const auto middle = std::ranges::find(order, labels[core]);
  std::vector<bool> reaches(labels.size());
  std::vector<bool> is_reached(labels.size());
  reaches[labels[core]] = is_reached[labels[core]] = true;
  for (const vertex_t label : std::ranges::subrange(middle, order.end())) {
    if (std::ranges::any_of(successors(label),
                            [&](vertex_t next) -> bool { return reaches[next]; }))
      reaches[label] = true;
  }
  for (const vertex_t label : std::views::reverse(order)) {
    if (!is_reached[label]) continue;
    for (const vertex_t next : successors(label)) is_reached[next] = true;
  }
  bow_tie result;
  for (const vertex_t label : labels) {
    ++(label == labels[core] ? result.core
       : reaches[label]      ? result.in
       : is_reached[label]   ? result.out
                             : result.other);
  }
  return result;
}

}  // namespace skerry
