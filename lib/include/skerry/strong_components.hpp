// Strongly connected components: the vertices that all reach each other along directed edges. A
// vertex's label is the smallest vertex of its component, whatever the back end, thread count or
// edge order, so the functions of <skerry/components.hpp> that take labels take these too.
//
// Every call here waits, and throws `input_error` for a vertex outside the graph, or arrays that do
// not fit it. Nothing recurses, so a graph may be of any depth.
#pragma once

#include <skerry/graph.hpp>

#include <vector>

namespace skerry {

/// Writes a label for each vertex into `labels`. A `gpu` hands the host what it cannot shrink.
template <backend B>
void strong_components(const B& on, edge_list_view<B> graph,
                       std::type_identity_t<view<vertex_t, B>> labels);

/// The same from CSR.
template <backend B, offset Offset>
void strong_components(const B& on, csr_graph_view<B, Offset> graph,
                       std::type_identity_t<view<vertex_t, B>> labels) {
  strong_components(on, to_edge_list(on, graph).borrow(), labels);
}

/// The labels of an `edge_list_view` or a `csr_graph_view`, in a new array.
template <backend B, class Graph>
array<vertex_t, B> strong_components(const B& on, const Graph& graph) {
  array<vertex_t, B> labels(on, graph.vertices > 0 ? graph.vertices : 0);
  strong_components(on, graph, labels.borrow());
  return labels;
}

/// The graph of the components: an edge from one label to another wherever an edge joins their
/// vertices. Each comes once, and they are sorted. Other vertices have no neighbours.
template <backend B>
csr_graph<B, std::int64_t> condensation(const B& on, edge_list_view<B> graph,
                                        std::type_identity_t<view<const vertex_t, B>> labels);

/// The labels in an order in which every edge of `condensed`, their condensation, leads to an
/// earlier one.
std::vector<vertex_t> sinks_first(csr_graph_view<cpu, std::int64_t> condensed,
                                  view<const vertex_t, cpu> labels);

/// How many vertices are in one component, reach it, are reached from it, or none of these.
struct bow_tie {
  std::int64_t core = 0;
  std::int64_t in = 0;
  std::int64_t out = 0;
  std::int64_t other = 0;

  friend bool operator==(const bow_tie&, const bow_tie&) = default;
};

/// Around the component of the vertex `core`.
bow_tie find_bow_tie(const cpu& host, edge_list_view<cpu> graph, view<const vertex_t, cpu> labels,
                     vertex_t core);

}  // namespace skerry
