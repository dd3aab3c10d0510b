#include <skerry/bridges.hpp>

#include "components/shapes.hpp"
#include "oracles/boost_components.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/biconnected_components.hpp>

#include <algorithm>
#include <cmath>
#include <set>

namespace skerry::test {
namespace {

template <class B>
using bridges_test = backend_test<B>;
TYPED_TEST_SUITE(bridges_test, backends, backend_names);

// A bridge is a biconnected component of one edge. Of a repeated pair, Boost is given the first.
std::vector<std::int64_t> boosts_bridges(const labelled_graph& shape) {
  struct edge_facts {
    std::int64_t index;
    std::size_t component;
  };
  boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, boost::no_property,
                        edge_facts>
      graph(shape.vertices);
  std::set<std::pair<vertex_t, vertex_t>> pairs;
  for (std::int64_t i = 0; const auto [source, target] : shape.edges) {
    if (source != target && pairs.insert(std::minmax(source, target)).second)
      add_edge(source, target, {i, 0}, graph);
    ++i;
  }
  std::vector<int> sizes(biconnected_components(graph, get(&edge_facts::component, graph)));
  const auto all = boost::make_iterator_range(edges(graph));
  for (const auto each : all) ++sizes[graph[each].component];
  std::vector<std::int64_t> indices;
  for (const auto each : all) {
    if (sizes[graph[each].component] == 1) indices.push_back(graph[each].index);
  }
  return indices;
}

// Its sides are counted in the graph without it.
bridge with_sides(labelled_graph shape, std::int64_t index) {
  const edge ends = shape.edges[index];
  std::erase_if(shape.edges,
                [&](edge each) { return each == ends || each == edge{ends.target, ends.source}; });
  const std::vector<vertex_t> labels = oracles::boost_components(shape.borrow());
  return {index, vertex_t(std::ranges::count(labels, labels[ends.source])),
          vertex_t(std::ranges::count(labels, labels[ends.target]))};
}

template <backend B>
void expect_boosts_bridges(const B& on, const labelled_graph& shape, std::size_t sides_checked) {
  const auto found = to_host(on, find_bridges(on, to_backend(on, shape.borrow()).borrow()));
  ASSERT_TRUE(std::ranges::equal(found, boosts_bridges(shape), {}, &bridge::edge)) << shape.name;
  for (std::size_t i = 0; i < found.size(); i += 1 + found.size() / sides_checked) {
    EXPECT_EQ(found[i], with_sides(shape, found[i].edge)) << shape.name;
  }
}

TYPED_TEST(bridges_test, match_boost_on_every_shape) {
  for (const auto& shape : graph_shapes(10)) expect_boosts_bridges(this->on(), shape, 10);
}

TYPED_TEST(bridges_test, match_boost_on_a_large_number_of_random_graphs) {
  for (unsigned seed = 0; seed < 300; ++seed)
    expect_boosts_bridges(this->on(), small_random_graph(seed), 100);
}

TYPED_TEST(bridges_test, match_boost_on_large_graphs) {
  for (const auto& shape : graph_shapes(16)) expect_boosts_bridges(this->on(), shape, 3);
}

TYPED_TEST(bridges_test, a_repeated_pair_is_its_heaviest_edge) {
  const auto& on = this->on();
  const std::vector<edge> edges{{0, 1}, {1, 0}, {1, 2}, {1, 0}, {2, 2}};
  const auto graph = to_backend(on, edge_list_view<cpu>{4, edges});
  const auto weights = to_backend(on, std::vector<double>{NAN, 2, NAN, 2, 9});
  EXPECT_THAT(to_host(on, find_bridges(on, graph.borrow(), weights)),
              testing::ElementsAre(bridge{1, 2, 1}, bridge{2, 2, 1}));
  EXPECT_THAT(
      to_host(on, find_bridges(on, to_csr(on, graph.borrow(), direction::undirected).borrow())),
      testing::ElementsAre(bridge{0, 1, 2}, bridge{2, 2, 1}));
  EXPECT_THAT([&] { find_bridges(on, edge_list_view<TypeParam>{2, graph.edges}); },
              is_refused("edge 2 joins 1 and 2"));
}

}  // namespace
}  // namespace skerry::test
