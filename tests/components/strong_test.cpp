#include <skerry/boost_graph.hpp>
#include <skerry/strong_components.hpp>

#include "components/algorithms.hpp"
#include "components/shapes.hpp"
#include "oracles/boost_components.hpp"
#include "support/backends.hpp"
#include "support/errors.hpp"

#include <boost/graph/adjacency_list.hpp>

#include <algorithm>
#include <random>
#include <ranges>

namespace skerry::test {
namespace {

using testing::ElementsAre;

template <class B>
using strong_test = backend_test<B>;
TYPED_TEST_SUITE(strong_test, backends, backend_names);

// With no least number of edges, even the smallest graph goes through every step.
template <backend B>
void expect_boosts_labels(const B& on, const labelled_graph& shape) {
  const std::vector<vertex_t> expected = oracles::boost_strong_components(shape.borrow());
  const auto graph = to_backend(on, shape.borrow());
  EXPECT_EQ(to_host(on, strong_components(on, graph.borrow())), expected) << shape.name;
  for (const int steps : {0, 1, 2, 3}) {
    auto labels = to_backend(on, std::vector<vertex_t>(shape.vertices, -1));
    detail::find_strong_components<B>(on, graph.borrow(), labels,
                                      {steps % 2 == 1, steps / 2 == 1, 0, 5 - steps});
    EXPECT_EQ(to_host(on, labels), expected) << shape.name << ", steps " << steps;
  }
}

TYPED_TEST(strong_test, labels_match_boost_on_every_shape) {
  for (const auto& shape : graph_shapes(10)) expect_boosts_labels(this->on(), shape);
}

TYPED_TEST(strong_test, labels_match_boost_on_a_large_number_of_random_graphs) {
  for (unsigned seed = 0; seed < 400; ++seed)
    expect_boosts_labels(this->on(), small_random_graph(seed));
}

TYPED_TEST(strong_test, labels_match_boost_on_large_graphs_with_some_edges_turned_round) {
  std::mt19937 random(5);
  for (labelled_graph shape : graph_shapes(16)) {
    expect_boosts_labels(this->on(), shape);
    for (std::size_t i = shape.edges.size(); i-- > 0;) {
      if (random() % 3 == 0) shape.edges.push_back({shape.edges[i].target, shape.edges[i].source});
    }
    expect_boosts_labels(this->on(), shape);
  }
}

TYPED_TEST(strong_test, a_large_ring_is_one_component_and_a_path_is_none) {
  constexpr vertex_t vertices = 1 << 25;
  const auto& on = this->on();
  std::vector<edge> edges(vertices);
  for (vertex_t i = 0; i < vertices; ++i) edges[i] = {i ^ 1, (i + 1) % vertices ^ 1};
  const auto ring = to_backend(on, edges);
  const auto labels_of = [&](std::size_t count) {
    return to_host(on, strong_components(on, edge_list_view<TypeParam>{
                                                 vertices, ring.borrow().subview(0, count)}));
  };
  EXPECT_EQ(std::ranges::count(labels_of(vertices), 0), vertices);
  EXPECT_TRUE(std::ranges::equal(labels_of(vertices - 1), std::views::iota(0, vertices)));
}

// 0 and 1 lead into the cycle of 2, 3 and 4, which leads to 5. Only 0 leads to 6, and 7 is alone.
std::vector<edge> tie() {
  return {{0, 1}, {1, 0}, {1, 2}, {0, 3}, {2, 3}, {3, 4}, {4, 2}, {4, 5}, {0, 6}, {5, 5}};
}

TYPED_TEST(strong_test, csr_gives_the_same_and_the_condensation_has_each_pair_once) {
  const auto& on = this->on();
  const auto graph = to_backend(on, edge_list_view<cpu>{8, tie()});
  const auto labels =
      strong_components(on, to_csr(on, graph.borrow(), direction::directed).borrow());
  EXPECT_THAT(to_host(on, labels), ElementsAre(0, 0, 2, 2, 2, 5, 6, 7));
  const auto pairs = to_edge_list(on, condensation(on, graph.borrow(), labels).borrow());
  EXPECT_THAT(to_host(on, pairs.edges), ElementsAre(edge{0, 2}, edge{0, 6}, edge{2, 5}));
}

TYPED_TEST(strong_test, what_does_not_fit_the_graph_is_refused) {
  const auto& on = this->on();
  const auto graph = to_backend(on, edge_list_view<cpu>{6, tie()});
  EXPECT_THAT([&] { strong_components(on, graph.borrow()); }, is_refused("edge 8 joins 0 and 6"));
  auto labels = to_backend(on, std::vector<vertex_t>(7, 7));
  EXPECT_THAT([&] { strong_components(on, graph.borrow(), labels); }, is_refused("7 labels"));
  EXPECT_THAT([&] { condensation(on, edge_list_view<TypeParam>{7, graph.edges}, labels); },
              is_refused("label"));
}

TEST(condensed_test, gives_an_order_and_a_bow_tie_around_any_vertex) {
  const cpu host;
  const std::vector<edge> edges = tie();
  const edge_list_view<cpu> graph{8, edges};
  const auto labels = strong_components(host, graph);
  EXPECT_THAT(sinks_first(condensation(host, graph, labels).borrow(), labels),
              ElementsAre(5, 2, 6, 0, 7));
  EXPECT_EQ(find_bow_tie(host, graph, labels, 4), (bow_tie{3, 2, 1, 2}));
  EXPECT_EQ(find_bow_tie(host, graph, labels, 5), (bow_tie{1, 5, 0, 2}));
  EXPECT_EQ(find_bow_tie(host, graph, labels, 0), (bow_tie{2, 0, 5, 1}));
  EXPECT_THAT([&] { find_bow_tie(host, graph, labels, 8); }, is_refused("outside the 8 vertices"));
}

template <class Direction>
std::vector<vertex_t> strong_labels_of_boosts() {
  boost::adjacency_list<boost::vecS, boost::vecS, Direction> graph(8);
  for (const auto [source, target] : tie()) add_edge(source, target, graph);
  const cpu host;
  return to_host(host, strong_components(host, from_boost(host, graph).borrow()));
}

TEST(boost_graph_test, keeps_the_direction_that_the_graph_has) {
  EXPECT_THAT(strong_labels_of_boosts<boost::directedS>(), ElementsAre(0, 0, 2, 2, 2, 5, 6, 7));
  EXPECT_THAT(strong_labels_of_boosts<boost::undirectedS>(), ElementsAre(0, 0, 0, 0, 0, 0, 0, 7));
}

}  // namespace
}  // namespace skerry::test
