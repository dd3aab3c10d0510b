// Shrinks a deep graph in rounds, whose number follows the logarithm of its size and not its depth.
//
// Every path into a vertex with one predecessor comes through that predecessor, which can therefore
// take over its edges. Likewise for one successor (Levy and Low, 1988). The vertex is bypassed, and
// later joins that neighbour's component if one of its other edges proves to lie inside it.
#pragma once

#include "components/strong/open_edges.hpp"

#include <vector>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

struct sole_neighbours {
  static constexpr vertex_t none = -1;
  static constexpr vertex_t many = -2;
  vertex_t before;
  vertex_t after;
};

// Any number of threads may note neighbours at once. The word only moves from `none` to a vertex to
// `many`, so a stale read costs no more than an exchange.
template <class Atomics = relaxed_atomics>
SKERRY_PORTABLE void note_neighbour(vertex_t* sole, vertex_t neighbour) {
  vertex_t found = Atomics::load(sole);
  if (found == sole_neighbours::none) found = Atomics::compare_exchange(sole, found, neighbour);
  if (found >= 0 && found != neighbour) Atomics::store(sole, +sole_neighbours::many);
}

// An edge of a bypassed vertex, and the edge that took its place.
struct moved_edge {
  edge from;
  edge to;
};

struct bypasses {
  local_array<sole_neighbours> neighbours;
  std::vector<local_array<moved_edge>> rounds;
};

// Merges the pairs of vertices with an edge each way, drops most repeated edges, and bypasses some
// vertices. There are fewer than 2^31 edges. Returns the part of them that it leaves. Waits.
double bypass_some(open_edges& graph, bypasses& done);

// Once the open edges are solved, joins the bypassed vertices to their components.
void undo_bypasses(const open_edges& graph, const bypasses& done);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
