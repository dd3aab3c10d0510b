// Takes a graph of Boost.Graph. Only programs that include this header need Boost.
#pragma once

#include <skerry/graph.hpp>

#include <boost/graph/graph_traits.hpp>
#include <boost/graph/properties.hpp>
#include <boost/range/iterator_range_core.hpp>

#include <utility>

namespace skerry {

/// A copy of the edges, in the order of `edges(graph)`, among the vertices' `vertex_index`. Those
/// of an undirected graph then follow again, reversed. Throws `input_error` for too many vertices.
template <class Graph>
edge_list<cpu> from_boost(const cpu& host, const Graph& graph) {
  if (std::cmp_greater(num_vertices(graph), max_dimension)) {
    throw input_error("the graph has more vertices than the limit of 2^31 - 1");
  }
  const auto all = boost::make_iterator_range(edges(graph));
  const auto count = static_cast<std::size_t>(std::distance(all.begin(), all.end()));
  const bool is_directed = boost::is_directed(graph);
  edge_list<cpu> result{static_cast<vertex_t>(num_vertices(graph)),
                        array<edge, cpu>(host, is_directed ? count : 2 * count)};
  const auto number = [&](auto vertex) {
    return static_cast<vertex_t>(get(boost::vertex_index, graph, vertex));
  };
  for (std::size_t i = 0; const auto each : all) {
    const edge ends{number(source(each, graph)), number(target(each, graph))};
    if (!is_directed) result.edges[count + i] = {ends.target, ends.source};
    result.edges[i++] = ends;
  }
  return result;
}

}  // namespace skerry
