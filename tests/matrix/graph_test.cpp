#include <skerry/graph.hpp>

#include "support/backends.hpp"
#include "support/errors.hpp"

#include <random>
#include <set>

namespace skerry::test {
namespace {

template <class B>
using graph_test = backend_test<B>;
TYPED_TEST_SUITE(graph_test, backends, backend_names);

using arc_set = std::set<std::pair<vertex_t, vertex_t>>;

template <backend B, offset Offset>
void expect_arcs(const B& on, const csr_graph<B, Offset>& graph, const arc_set& expected) {
  std::vector<edge> in_order;
  std::vector<Offset> offsets(graph.vertices + 1);
  for (const auto& [source, target] : expected) {
    in_order.push_back({source, target});
    ++offsets[source + 1];
  }
  for (std::size_t v = 1; v < offsets.size(); ++v) offsets[v] += offsets[v - 1];
  EXPECT_EQ(to_host(on, graph.offsets), offsets);
  EXPECT_EQ(to_host(on, to_edge_list(on, graph.borrow()).edges), in_order);
}

TYPED_TEST(graph_test, neighbours_are_sorted_without_repeats_in_either_direction) {
  const auto& on = this->on();
  std::mt19937 random(1);
  for (const auto& [vertices, count] :
       {std::pair{0, 0}, {6, 0}, {1, 3}, {50, 2000}, {90'000, 30'000}}) {
    std::vector<edge> edges(count);
    arc_set forward;
    arc_set backward;
    for (auto& [source, target] : edges) {
      source = static_cast<vertex_t>(random() % vertices);
      target = static_cast<vertex_t>(random() % vertices);
      forward.emplace(source, target);
      backward.emplace(target, source);
    }
    const auto graph = to_backend(on, edge_list_view<cpu>{vertices, edges});

    const auto directed = to_csr(on, graph.borrow(), direction::directed);
    EXPECT_FALSE(directed.symmetric);
    expect_arcs(on, directed, forward);
    expect_arcs(on, transpose(on, directed.borrow()), backward);

    const auto undirected = to_csr<std::int64_t>(on, graph.borrow(), direction::undirected);
    EXPECT_TRUE(undirected.symmetric);
    forward.merge(backward);
    expect_arcs(on, undirected, forward);
  }
}

TYPED_TEST(graph_test, an_edge_outside_the_graph_is_named) {
  const std::vector<edge> edges{{0, 1}, {2, 3}};
  const auto graph = to_backend(this->on(), edge_list_view<cpu>{3, edges});
  EXPECT_THAT([&] { to_csr(this->on(), graph.borrow(), direction::directed); },
              is_refused("edge 1 joins 2 and 3, but there are 3 vertices"));
}

}  // namespace
}  // namespace skerry::test
