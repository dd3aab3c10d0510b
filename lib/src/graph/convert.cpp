// Conversions between the forms of a graph.
#include <skerry/graph.hpp>

#include "backend/portable.hpp"
#include "graph/check.hpp"
#include "matrix/compress.hpp"
#include "matrix/entries.hpp"
#include "matrix/pattern.hpp"

namespace skerry {
namespace detail {
namespace {

// The first `forward` entries are edges as they stand; the rest go through the edges again,
// reversed.
struct arcs {
  const edge* edges;
  std::int64_t forward;

  SKERRY_PORTABLE position operator()(std::int64_t i) const {
    if (i < forward) return {edges[i].source, edges[i].target};
    return {edges[i - forward].target, edges[i - forward].source};
  }
};

template <offset Offset, backend B>
csr_graph<B, Offset> compress_arcs(const B& on, vertex_t vertices, std::int64_t count, arcs stored,
                                   bool symmetric) {
  auto result = compress<Offset, no_value>(on, vertices, vertices, count, stored, nullptr);
  return {vertices, std::move(result.offsets), std::move(result.indices), symmetric};
}

}  // namespace

template <backend B>
void check_edges(const B& on, edge_list_view<B> graph) {
  check_dimension(graph.vertices, "vertices");
  const edge* edges = graph.edges.data();
  const vertex_t vertices = graph.vertices;
  const auto fault = first_where(on, std::ssize(graph.edges), [=] SKERRY_PORTABLE(std::int64_t i) {
    return outside(edges[i].source, vertices) || outside(edges[i].target, vertices);
  });
  if (!fault) return;
  const edge stray = read_item(on, edges + *fault);
  throw input_error("edge " + std::to_string(*fault) + " joins " + std::to_string(stray.source) +
                    " and " + std::to_string(stray.target) + ", but there are " +
                    std::to_string(vertices) + " vertices, numbered from 0");
}

template void check_edges(const this_backend&, edge_list_view<this_backend>);

}  // namespace detail

template <offset Offset, backend B>
csr_graph<B, Offset> to_csr(const B& on, edge_list_view<B> graph, direction stored) {
  detail::check_edges(on, graph);
  const std::int64_t edges = std::ssize(graph.edges);
  const bool both_ways = stored == direction::undirected;
  return detail::compress_arcs<Offset>(on, graph.vertices, both_ways ? 2 * edges : edges,
                                       {graph.edges.data(), edges}, both_ways);
}

template <backend B, offset Offset>
edge_list<B> to_edge_list(const B& on, csr_graph_view<B, Offset> graph) {
  const auto pattern = detail::pattern_of(graph);
  detail::check_pattern(on, pattern);
  edge_list<B> result{graph.vertices, array<edge, B>(on, graph.neighbours.size())};
  edge* edges = result.edges.data();
  const vertex_t* neighbours = graph.neighbours.data();
  detail::for_each_entry(
      on, pattern, 0, std::ssize(result.edges),
      [=] SKERRY_PORTABLE(vertex_t source, std::int64_t i) { edges[i] = {source, neighbours[i]}; });
  on.synchronize();
  return result;
}

template <backend B, offset Offset>
csr_graph<B, Offset> transpose(const B& on, csr_graph_view<B, Offset> graph) {
  const auto list = to_edge_list(on, graph);
  return detail::compress_arcs<Offset>(on, graph.vertices, std::ssize(list.edges),
                                       {list.edges.data(), 0}, graph.symmetric);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.
#define SKERRY_INSTANTIATE(B, Offset)                                                   \
  template csr_graph<B, Offset> to_csr<Offset>(const B&, edge_list_view<B>, direction); \
  template edge_list<B> to_edge_list(const B&, csr_graph_view<B, Offset>);              \
  template csr_graph<B, Offset> transpose(const B&, csr_graph_view<B, Offset>);
// NOLINTEND(bugprone-macro-parentheses)
SKERRY_INSTANTIATE(detail::this_backend, std::int32_t)
SKERRY_INSTANTIATE(detail::this_backend, std::int64_t)

}  // namespace skerry
