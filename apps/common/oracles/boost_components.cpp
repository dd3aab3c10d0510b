#include "oracles/boost_components.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/connected_components.hpp>
#include <boost/graph/strong_components.hpp>
#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>

#include <cstdint>
#include <memory>
#include <utility>

namespace skerry::oracles {
namespace {

// A tenth of the memory of an adjacency_list, so that the largest graphs can be checked too.
using boost_graph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, std::uint32_t, std::size_t>;

// With one arc for each edge, or two.
boost_graph with_arcs(edge_list_view<cpu> graph, std::size_t each) {
  const auto arc = [&](std::size_t i) {
    const auto [source, target] = graph.edges[i / each];
    using ends = std::pair<std::uint32_t, std::uint32_t>;
    return i % each == 0 ? ends(source, target) : ends(target, source);
  };
  const auto arc_at = [&](std::size_t i) {
    return boost::make_transform_iterator(boost::make_counting_iterator(i), std::cref(arc));
  };
  return {boost::edges_are_unsorted_multi_pass, arc_at(0), arc_at(each * graph.edges.size()),
          static_cast<std::uint32_t>(graph.vertices)};
}

// Boost numbers the components. This names each by its first vertex instead.
std::vector<vertex_t> by_first_vertices(std::vector<vertex_t> labels, vertex_t components) {
  constexpr vertex_t unseen = -1;
  std::vector<vertex_t> smallest(components, unseen);
  for (vertex_t vertex = 0; vertex < std::ssize(labels); ++vertex) {
    vertex_t& name = smallest[labels[vertex]];
    if (name == unseen) name = vertex;
    labels[vertex] = name;
  }
  return labels;
}

std::vector<vertex_t> label_components(const boost_graph& graph) {
  std::vector<vertex_t> labels(num_vertices(graph));
  const vertex_t components = boost::connected_components(graph, labels.data());
  return by_first_vertices(std::move(labels), components);
}

}  // namespace

std::vector<vertex_t> boost_strong_components(edge_list_view<cpu> graph) {
  std::vector<vertex_t> labels(graph.vertices);
  const vertex_t components = boost::strong_components(
      with_arcs(graph, 1),
      boost::make_iterator_property_map(labels.begin(), boost::identity_property_map()));
  return by_first_vertices(std::move(labels), components);
}

std::function<std::vector<vertex_t>()> prepare_boost_components(edge_list_view<cpu> graph) {
  // Boost's graph cannot be moved, so it is built in place and shared.
  const std::shared_ptr<const boost_graph> built(new boost_graph(with_arcs(graph, 2)));
  return [built] { return label_components(*built); };
}

std::vector<vertex_t> boost_components(edge_list_view<cpu> graph) {
  return label_components(with_arcs(graph, 2));
}

}  // namespace skerry::oracles
