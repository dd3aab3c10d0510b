// Bridges: the edges whose removal splits their component, direction ignored.
#pragma once

#include <skerry/graph.hpp>

namespace skerry {

struct bridge {
  /// Its index among the edges.
  std::int64_t edge;
  /// How many vertices would be left on the side of each end.
  vertex_t source_side;
  vertex_t target_side;

  friend bool operator==(const bridge&, const bridge&) = default;
};

/// All bridges, in the order of their edges. A pair that is repeated, in either direction, counts
/// once, as its heaviest edge and of those the earliest. `weights` has an item for each edge, or is
/// empty. Waits, and throws `input_error` for a vertex outside the graph or another number of
/// weights.
template <backend B>
array<bridge, B> find_bridges(const B& on, edge_list_view<B> graph,
                              std::type_identity_t<view<const double, B>> weights = {});

/// The same from CSR, where an edge's index is its place among the neighbours.
template <backend B, offset Offset>
array<bridge, B> find_bridges(const B& on, csr_graph_view<B, Offset> graph) {
  return find_bridges(on, to_edge_list(on, graph).borrow());
}

}  // namespace skerry
