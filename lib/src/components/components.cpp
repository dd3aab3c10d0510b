// The public calls for connected components, in terms of the algorithms.
#include <skerry/components.hpp>

#include "backend/collectives.hpp"
#include "components/algorithms.hpp"
#include "components/passes.hpp"
#include "matrix/entries.hpp"
#include "matrix/pattern.hpp"

namespace skerry {
namespace detail {
namespace {

// Without symmetry every edge must be read, so the graph is taken as batches of an edge list.
template <backend B, offset Offset>
void span_directed_graph(const B& on, view<vertex_t, B> parents, csr_graph_view<B, Offset> graph) {
  constexpr std::int64_t most_batch_edges = std::int64_t{1} << 27;
  const auto pattern = pattern_of(graph);
  check_pattern(on, pattern);
  plant(on, parents);
  const std::int64_t entries = std::ssize(graph.neighbours);
  array<edge, B> batch(on, std::min(entries, most_batch_edges));
  edge* edges = batch.data();
  const vertex_t* neighbours = graph.neighbours.data();
  for (std::int64_t first = 0; first < entries; first += most_batch_edges) {
    batch.truncate(entries - first);
    for_each_entry(on, pattern, first, first + std::ssize(batch),
                   [=] SKERRY_PORTABLE(vertex_t source, std::int64_t entry) {
                     edges[entry - first] = {source, neighbours[entry]};
                   });
    unite_edges(on, parents, batch);
  }
}

}  // namespace
}  // namespace detail

template <backend B>
void connected_components(const B& on, edge_list_view<B> graph,
                          std::type_identity_t<view<vertex_t, B>> labels,
                          components_options options) {
  detail::check_room(graph.vertices, labels.size());
  if (options.algorithm == components_algorithm::hook_jump) {
    detail::hook_and_jump(on, labels, graph.edges);
  } else {
    detail::plant(on, labels);
    detail::unite_edges(on, labels, graph.edges);
    detail::flatten(on, labels);
  }
  on.synchronize();
}

template <backend B, offset Offset>
void connected_components(const B& on, csr_graph_view<B, Offset> graph,
                          std::type_identity_t<view<vertex_t, B>> labels,
                          components_options options) {
  detail::check_room(graph.vertices, labels.size());
  detail::check_sizes(detail::pattern_of(graph));
  if (options.algorithm == components_algorithm::hook_jump) {
    return connected_components(on, to_edge_list(on, graph).borrow(), labels, options);
  }
  if (graph.symmetric) {
    detail::span_symmetric_graph(on, labels, graph);
  } else {
    detail::span_directed_graph(on, labels, graph);
  }
  detail::flatten(on, labels);
  on.synchronize();
}

template <backend B>
array<std::int64_t, B> edges_of_component(const B& on, edge_list_view<B> graph,
                                          std::type_identity_t<view<const vertex_t, B>> labels,
                                          vertex_t label) {
  detail::check_room(graph.vertices, labels.size());
  detail::check_edges(on, graph);
  const edge* edges = graph.edges.data();
  const vertex_t* label_of = labels.data();
  auto indices = detail::indices_where<std::int64_t>(
      on, std::ssize(graph.edges), [=] SKERRY_PORTABLE(std::int64_t i) {
        return label_of[edges[i].source] == label && label_of[edges[i].target] == label;
      });
  on.synchronize();
  return indices;
}

template <backend B>
union_find<B>::union_find(B on, vertex_t vertices) : backend_(std::move(on)) {
  grow(vertices);
}

template <backend B>
void union_find<B>::grow(vertex_t vertices) {
  detail::check_dimension(vertices, "vertices");
  if (vertices <= vertices_) return;
  if (vertices > std::ssize(parents_)) {
    const std::int64_t doubled = std::min<std::int64_t>(2 * std::ssize(parents_), max_dimension);
    array<vertex_t, B> larger(backend_, std::max<std::int64_t>(vertices, doubled));
    copy(backend_, parents_.borrow().subview(0, vertices_), larger.borrow().subview(0, vertices_));
    parents_ = std::move(larger);
  }
  detail::plant(backend_, parents_.borrow().subview(0, vertices), vertices_);
  backend_.synchronize();
  vertices_ = vertices;
}

template <backend B>
void union_find<B>::add(view<const edge, B> edges) {
  detail::unite_edges(backend_, parents_.borrow().subview(0, vertices_), edges);
}

template <backend B>
view<const vertex_t, B> union_find<B>::labels() {
  const auto parents = parents_.borrow().subview(0, vertices_);
  detail::flatten(backend_, parents);
  backend_.synchronize();
  return parents;
}

using detail::this_backend;
template class union_find<this_backend>;
template array<std::int64_t, this_backend> edges_of_component(const this_backend&,
                                                              edge_list_view<this_backend>,
                                                              view<const vertex_t, this_backend>,
                                                              vertex_t);
template void connected_components(const this_backend&, edge_list_view<this_backend>,
                                   view<vertex_t, this_backend>, components_options);
template void connected_components(const this_backend&, csr_graph_view<this_backend, std::int32_t>,
                                   view<vertex_t, this_backend>, components_options);
template void connected_components(const this_backend&, csr_graph_view<this_backend, std::int64_t>,
                                   view<vertex_t, this_backend>, components_options);

}  // namespace skerry
