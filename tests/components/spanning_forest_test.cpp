// Forests, paths and the largest component, against Kruskal's method and plain counting.
#include <skerry/components.hpp>
#include <skerry/spanning_forest.hpp>

#include "components/shapes.hpp"
#include "support/backends.hpp"

#include <boost/pending/disjoint_sets.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <random>
#include <set>

namespace skerry::test {
namespace {

template <class B>
using spanning_forest_test = backend_test<B>;
TYPED_TEST_SUITE(spanning_forest_test, backends, backend_names);

constexpr int small_forest = 10;
constexpr int large_forest = 16;

// Few values, so that most tie.
std::vector<double> tied_weights(std::size_t count) {
  constexpr std::array<double, 9> values{NAN, -INFINITY, -2.5, -0.0, 0.0, 1e-300, 0.5, 3, INFINITY};
  std::mt19937_64 random(count);
  std::vector<double> weights(count);
  for (double& weight : weights) weight = values.at(random() % values.size());
  return weights;
}

std::vector<std::int64_t> kruskal(const labelled_graph& graph, const std::vector<double>& weights) {
  std::vector<std::int64_t> order(graph.edges.size());
  std::iota(order.begin(), order.end(), 0);
  if (!weights.empty()) {
    std::ranges::stable_sort(order, [&](std::int64_t a, std::int64_t b) {
      return weights[a] > weights[b] || (std::isnan(weights[b]) && !std::isnan(weights[a]));
    });
  }
  boost::disjoint_sets_with_storage<> trees(graph.vertices);
  std::vector<std::int64_t> taken;
  for (const std::int64_t index : order) {
    const auto [source, target] = graph.edges[index];
    if (trees.find_set(source) == trees.find_set(target)) continue;
    trees.union_set(source, target);
    taken.push_back(index);
  }
  std::ranges::sort(taken);
  return taken;
}

template <backend B>
void expect_forests(const B& on, int scale) {
  for (const auto& shape : graph_shapes(scale)) {
    const auto graph = to_backend(on, shape.borrow());
    for (const auto& weights : {std::vector<double>(), tied_weights(shape.edges.size())}) {
      const auto forest = spanning_forest(on, graph.borrow(), to_backend(on, weights));
      EXPECT_TRUE(to_host(on, forest) == kruskal(shape, weights)) << shape.name;
    }
  }
}

TYPED_TEST(spanning_forest_test, is_kruskals) { expect_forests(this->on(), small_forest); }

TYPED_TEST(spanning_forest_test, is_kruskals_on_large_graphs) {
  expect_forests(this->on(), large_forest);
}

// A walk in a forest that repeats no vertex is the only path between its ends.
void expect_path_in(const std::vector<std::int64_t>& forest, const labelled_graph& graph,
                    const graph_path& path, edge ends) {
  ASSERT_EQ(path.vertices.size(), path.edges.size() + 1);
  EXPECT_EQ((edge{path.vertices.front(), path.vertices.back()}), ends);
  EXPECT_EQ(std::set(path.vertices.begin(), path.vertices.end()).size(), path.vertices.size());
  for (std::size_t i = 0; i < path.edges.size(); ++i) {
    const edge link = graph.edges[path.edges[i]];
    EXPECT_TRUE(std::ranges::binary_search(forest, path.edges[i]));
    EXPECT_EQ(std::minmax(link.source, link.target),
              std::minmax(path.vertices[i], path.vertices[i + 1]));
  }
}

TYPED_TEST(spanning_forest_test, a_path_lies_in_it_and_exists_within_a_component_alone) {
  const auto& on = this->on();
  std::mt19937_64 random(1);
  for (const auto& shape : graph_shapes(small_forest)) {
    if (shape.vertices == 0) continue;
    const auto weights = tied_weights(shape.edges.size());
    const auto forest = kruskal(shape, weights);
    const auto from = static_cast<vertex_t>(random() % shape.vertices);
    for (const vertex_t to :
         {shape.labels[from], static_cast<vertex_t>(random() % shape.vertices)}) {
      const auto path = strongest_path(on, to_backend(on, shape.borrow()).borrow(), from, to,
                                       to_backend(on, weights));
      ASSERT_EQ(path.has_value(), shape.labels[from] == shape.labels[to]) << shape.name;
      if (path) expect_path_in(forest, shape, *path, {from, to});
    }
  }
}

TYPED_TEST(spanning_forest_test, refuses_stray_ends_and_weights_that_do_not_fit) {
  const auto& on = this->on();
  const auto edges = to_backend(on, std::vector<edge>{{0, 1}, {1, 2}});
  using graph = edge_list_view<TypeParam>;
  EXPECT_THROW(spanning_forest(on, graph{2, edges}), input_error);
  EXPECT_THROW(spanning_forest(on, graph{-1, {}}), input_error);
  EXPECT_THROW(spanning_forest(on, graph{3, edges}, to_backend(on, tied_weights(3))), input_error);
  EXPECT_THROW(strongest_path(on, graph{3, edges}, 0, 3), input_error);
}

template <class B>
using largest_component_test = backend_test<B>;
TYPED_TEST_SUITE(largest_component_test, backends, backend_names);

TYPED_TEST(largest_component_test, is_the_first_of_the_most_vertices_and_has_its_edges) {
  const auto& on = this->on();
  for (const auto& shape : graph_shapes(small_forest)) {
    std::map<vertex_t, int> sizes;
    for (const vertex_t label : shape.labels) ++sizes[label];
    const auto labels = to_backend(on, shape.labels);
    const auto largest = largest_component(on, labels);
    ASSERT_EQ(largest.has_value(), !sizes.empty());
    if (!largest) continue;
    EXPECT_EQ(
        *largest,
        std::ranges::max_element(sizes, {}, [](const auto& each) { return each.second; })->first)
        << shape.name;
    std::vector<std::int64_t> expected;
    for (std::int64_t i = 0; i < std::ssize(shape.edges); ++i) {
      if (shape.labels[shape.edges[i].source] == *largest) expected.push_back(i);
    }
    const auto graph = to_backend(on, shape.borrow());
    EXPECT_EQ(to_host(on, edges_of_component(on, graph.borrow(), labels, *largest)), expected);
  }
}

}  // namespace
}  // namespace skerry::test
