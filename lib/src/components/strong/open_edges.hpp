// The part of a directed graph whose cycles are still to be found.
#pragma once

#include "backend/collectives.hpp"
#include "components/passes.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// Two bits for each vertex, so that the caches hold them all.
template <class Atomics = relaxed_atomics>
struct vertex_marks {
  static constexpr std::uint32_t both = 3;
  std::uint32_t* words;

  [[nodiscard]] SKERRY_PORTABLE std::uint32_t of(vertex_t vertex) const {
    return Atomics::load_fresh(words + (vertex >> 4)) >> 2 * (vertex & 15) & both;
  }
  SKERRY_PORTABLE void add(vertex_t vertex, std::uint32_t marks) const {
    Atomics::fetch_or(words + (vertex >> 4), marks << 2 * (vertex & 15));
  }
  SKERRY_PORTABLE void add_if_new(vertex_t vertex, std::uint32_t mark) const {
    if ((of(vertex) & mark) == 0) add(vertex, mark);
  }
};

inline local_array<std::uint32_t> no_marks(const this_backend& on, vertex_t vertices) {
  return zeros<std::uint32_t>(on, divide_up(vertices, word_bits / 2));
}

// Vertices that are known to be strongly connected are one tree of `trees`, and these edges join
// the roots. Every step keeps which of its remaining vertices reach each other.
struct open_edges {
  const this_backend& on;
  vertex_t vertices;
  forest<> trees;
  // At first they are the caller's, which may have loops.
  const edge* edges;
  std::int64_t count;
  local_array<edge> own = {};

  // Returns the part of the edges that is left.
  double replace(local_array<edge> fewer) {
    const auto before = static_cast<double>(std::max<std::int64_t>(count, 1));
    own = std::move(fewer);
    edges = own.data();
    count = std::ssize(own);
    return static_cast<double>(count) / before;
  }
};

// Each step below returns the part of the edges that it leaves. They wait.

// Drops the edges of the vertices that have none in, or none out.
double trim(open_edges& graph);

// Merges the vertices that a few sweeps find to reach a busy vertex, and to be reached from it.
double contract_giant(open_edges& graph);

#ifndef __CUDACC__
// Into how many blocks the vertices can be cut, one for each thread at most, so that few edges
// cross.
int blocks_for(const cpu& on, edge_list_view<cpu> graph);

// Searches so many blocks side by side, and keeps the edges that may lie on a cycle through
// several.
double search_blocks(open_edges& graph, int blocks);
#endif

// Whether all edges lead up, or all down, as those of citations in the order of time do.
bool is_in_order(const open_edges& graph);

// Finds all the components that are left, by depth-first searches. Weak components are searched
// side by side if `splits`.
void search_the_rest(open_edges& graph, bool splits);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
