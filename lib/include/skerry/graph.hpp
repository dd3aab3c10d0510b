// Graphs as edge lists and in compressed sparse row (CSR) form, owned or borrowed.
#pragma once

#include <skerry/array.hpp>
#include <skerry/types.hpp>

namespace skerry {

struct alignas(8) edge {
  vertex_t source;
  vertex_t target;

  friend bool operator==(const edge&, const edge&) = default;
};

/// Edges among the vertices 0 to `vertices - 1`, in any order. Loops and repeats are allowed.
template <backend B>
struct edge_list_view {
  vertex_t vertices = 0;
  view<const edge, B> edges;
};

template <backend B>
struct edge_list {
  vertex_t vertices = 0;
  array<edge, B> edges;

  [[nodiscard]] edge_list_view<B> borrow() const { return {vertices, edges}; }
};

/// The neighbours of vertex v stand from `offsets[v]` up to `offsets[v + 1]`, in any order;
/// `offsets` has `vertices + 1` items and starts at 0.
template <backend B, offset Offset = std::int32_t>
struct csr_graph_view {
  vertex_t vertices = 0;
  view<const Offset, B> offsets;
  view<const vertex_t, B> neighbours;
  /// A promise that every edge is stored in both directions, which lets algorithms skip most edges.
  bool symmetric = false;
};

template <backend B, offset Offset = std::int32_t>
struct csr_graph {
  vertex_t vertices = 0;
  array<Offset, B> offsets;
  array<vertex_t, B> neighbours;
  bool symmetric = false;

  [[nodiscard]] csr_graph_view<B, Offset> borrow() const {
    return {vertices, offsets, neighbours, symmetric};
  }
};

/// Whether an edge is stored under its source alone, or under both ends.
enum class direction : std::uint8_t { directed, undirected };

// The conversions below wait, and throw `input_error` for a vertex outside the graph, arrays that
// do not fit each other, or more edges than `Offset` holds.

/// Each vertex's neighbours, sorted and without repeats. An undirected result is `symmetric`.
template <offset Offset = std::int32_t, backend B>
csr_graph<B, Offset> to_csr(const B& on, edge_list_view<B> graph, direction stored);

/// One edge for each stored neighbour, in the same order.
template <backend B, offset Offset>
edge_list<B> to_edge_list(const B& on, csr_graph_view<B, Offset> graph);

/// The graph with every edge reversed, its neighbours sorted and without repeats.
template <backend B, offset Offset>
csr_graph<B, Offset> transpose(const B& on, csr_graph_view<B, Offset> graph);

/// A copy, on `on`, of a host graph. Waits.
template <backend B>
edge_list<B> to_backend(const B& on, edge_list_view<cpu> graph) {
  return {graph.vertices, to_backend(on, graph.edges)};
}

template <backend B, offset Offset>
csr_graph<B, Offset> to_backend(const B& on, csr_graph_view<cpu, Offset> graph) {
  return {graph.vertices, to_backend(on, graph.offsets), to_backend(on, graph.neighbours),
          graph.symmetric};
}

}  // namespace skerry
