// The algorithms behind `connected_components`. Each works on an array with an item for each
// vertex, and throws `input_error` for an edge that leaves the graph.
#pragma once

#include <skerry/graph.hpp>

#include "matrix/pattern.hpp"

namespace skerry::detail {

inline void check_room(vertex_t vertices, std::size_t labels) {
  check_dimension(vertices, "vertices");
  if (labels != static_cast<std::size_t>(vertices)) {
    throw input_error("the graph has " + std::to_string(vertices) +
                      " vertices, but there is room for " + std::to_string(labels) + " labels");
  }
}

inline void check_weights(std::size_t weights, std::size_t edges) {
  if (weights == 0 || weights == edges) return;
  throw input_error("there are " + std::to_string(weights) + " weights for " +
                    std::to_string(edges) + " edges");
}

// Joins the ends of each edge in the forest `parents`. Waits.
void unite_edges(const cpu& on, view<vertex_t, cpu> parents, view<const edge, cpu> edges);
#if SKERRY_HAS_CUDA
void unite_edges(const gpu& on, view<vertex_t, gpu> parents, view<const edge, gpu> edges);
#endif

// Overwrites `parents` with a forest that spans a symmetric graph. Waits.
template <backend B, offset Offset>
void span_symmetric_graph(const B& on, view<vertex_t, B> parents, csr_graph_view<B, Offset> graph);

// Overwrites `labels` with the finished labels.
template <backend B>
void hook_and_jump(const B& on, view<vertex_t, B> labels, view<const edge, B> edges);

// Which steps are worth their work. Every plan gives the same labels.
struct strong_plan {
  bool is_parallel;
  bool bypasses;
  // So few edges are searched by one of the host's threads.
  std::int64_t least_edges;
  // On the host, how many ranges of vertices are first searched apart.
  int blocks;
};

template <backend B>
void find_strong_components(const B& on, edge_list_view<B> graph, view<vertex_t, B> labels,
                            strong_plan plan);

}  // namespace skerry::detail
