// The algorithms behind `connected_components`. Each works on an array with an item for each
// vertex, and throws `input_error` for an edge that leaves the graph.
#pragma once

#include <skerry/graph.hpp>

namespace skerry::detail {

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

}  // namespace skerry::detail
