#include <datasets/graphs.hpp>
#include <datasets/ids.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <vector>

namespace skerry::datasets {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<edge> edges_of(std::string_view spec, int threads = 3, std::uint64_t seed = 1) {
  const cpu host(threads);
  return to_host(host, generate_graph(host, spec, seed).edges);
}

std::vector<int> degrees(const std::vector<edge>& edges, int vertices) {
  std::vector<int> result(vertices);
  for (const auto [source, target] : edges) {
    ++result.at(source);
    ++result.at(target);
  }
  return result;
}

// How many components have each size.
std::map<int, int> component_sizes(const std::vector<edge>& edges, int vertices) {
  std::vector<int> parent(vertices);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
  };
  for (const auto [source, target] : edges) parent[root(source)] = root(target);
  std::map<int, int> members;
  for (int v = 0; v < vertices; ++v) ++members[root(v)];
  std::map<int, int> sizes;
  for (const auto& [component, size] : members) ++sizes[size];
  return sizes;
}

template <class Predicate>
double fraction(const std::vector<edge>& edges, const Predicate& holds) {
  return static_cast<double>(std::ranges::count_if(edges, holds)) /
         static_cast<double>(edges.size());
}

using every_graph = testing::TestWithParam<const char*>;
INSTANTIATE_TEST_SUITE_P(families, every_graph,
                         testing::Values("rmat:13", "uniform:12", "grid:200", "streets:200",
                                         "path:16", "clusters:16"));

TEST_P(every_graph, depends_on_the_seed_and_not_on_the_thread_count) {
  EXPECT_EQ(edges_of(GetParam(), 1), edges_of(GetParam(), 5));
  EXPECT_NE(edges_of(GetParam(), 1), edges_of(GetParam(), 1, 2));
}

TEST_P(every_graph, is_the_same_in_blocks) {
  const graph_blocks graph(GetParam());
  ASSERT_GT(graph.blocks(), 1);
  std::vector<edge> room(graph_blocks::max_block_edges);
  std::vector<edge> joined;
  for (std::int64_t block = 0; block < graph.blocks(); ++block) {
    std::ranges::copy(graph.fill(block, room), std::back_inserter(joined));
  }
  EXPECT_EQ(joined, edges_of(GetParam()));
  EXPECT_EQ(graph.count_edges(cpu(2)), std::ssize(joined));
}

TEST_P(every_graph, has_the_size_that_its_spec_predicts) {
  const auto edges = static_cast<double>(edges_of(GetParam()).size());
  EXPECT_NEAR(static_cast<double>(parse_spec(GetParam()).approximate_entries()), edges,
              0.01 * edges);
}

TEST(rmat, has_the_degrees_of_its_quadrant_probabilities) {
  constexpr int levels = 13;
  const std::vector<edge> edges = edges_of("rmat:13");
  ASSERT_EQ(edges.size(), 16U << levels);
  const std::vector<int> degree = degrees(edges, 1 << levels);
  const auto hub = std::ranges::max_element(degree);
  const double expected_hub = 2 * std::pow(0.57 + 0.19, levels) * (16 << levels);
  EXPECT_NEAR(*hub, expected_hub, 0.05 * expected_hub);
  EXPECT_NE(hub, degree.begin()) << "ids are not permuted";
  const double expected_loops = std::pow(0.57 + 0.05, levels);
  EXPECT_NEAR(fraction(edges, [](edge e) { return e.source == e.target; }), expected_loops,
              0.2 * expected_loops);
}

TEST(uniform, spreads_its_ends_evenly) {
  const auto [low, high] = std::ranges::minmax(degrees(edges_of("uniform:12"), 1 << 12));
  EXPECT_GT(low, 8);
  EXPECT_LT(high, 64);
}

TEST(grid, joins_neighbours_in_natural_order) {
  const std::vector<edge> edges = edges_of("grid:200");
  EXPECT_TRUE(std::ranges::is_sorted(edges, {}, &edge::source));
  for (const auto [source, target] : edges) {
    ASSERT_LT(target, 200 * 200);
    ASSERT_TRUE(target == source + 200 || (target == source + 1 && target % 200 != 0));
  }
}

TEST(streets, are_the_whole_grid_with_each_edge_in_either_direction) {
  const std::vector<edge> edges = edges_of("streets:200");
  std::set<std::pair<vertex_t, vertex_t>> pairs;
  for (const auto [source, target] : edges) {
    const auto [low, high] = std::minmax(source, target);
    ASSERT_TRUE(high < 200 * 200 && (high == low + 200 || (high == low + 1 && high % 200 != 0)));
    pairs.emplace(low, high);
  }
  EXPECT_EQ(edges.size(), 2 * 200 * 199);
  EXPECT_EQ(pairs.size(), edges.size());
  const auto rising =
      std::ranges::count_if(edges, [](edge each) { return each.source < each.target; });
  EXPECT_NEAR(double(rising), 200 * 199, 600);
}

TEST(path, runs_through_every_vertex_at_every_size) {
  for (int scale = 1; scale <= 15; ++scale) {
    const int vertices = 1 << scale;
    const std::vector<edge> edges = edges_of("path:" + std::to_string(scale));
    EXPECT_EQ(std::ssize(edges), vertices - 1);
    EXPECT_EQ(component_sizes(edges, vertices), (std::map<int, int>{{vertices, 1}}));
    EXPECT_LE(std::ranges::max(degrees(edges, vertices)), 2);
  }
}

TEST(path, has_no_order_left_in_ids_edges_or_directions) {
  constexpr int vertices = 1 << 16;
  const std::vector<edge> edges = edges_of("path:16");
  // Two uniform ids lie within an eighth of the range of each other 15 times in 64.
  EXPECT_NEAR(fraction(edges, [](edge e) { return std::abs(e.source - e.target) < vertices / 8; }),
              15.0 / 64, 0.01);
  std::set<int> sources;
  for (const edge e : edges) sources.insert(e.source);
  EXPECT_NEAR(static_cast<double>(sources.size()), 0.75 * vertices, 0.01 * vertices);
  // In a random order, both edges of a vertex are in the first tenth once in 100.
  const std::vector<edge> tenth(edges.begin(), edges.begin() + vertices / 10);
  EXPECT_NEAR(static_cast<double>(std::ranges::count(degrees(tenth, vertices), 2)), 0.01 * vertices,
              0.002 * vertices);
}

TEST(clusters, have_every_size_from_two_to_ten_equally_often) {
  constexpr int vertices = 1 << 16;
  const std::map<int, int> sizes = component_sizes(edges_of("clusters:16"), vertices);
  ASSERT_EQ(sizes.size(), 9U);
  EXPECT_EQ(sizes.begin()->first, 2);
  EXPECT_EQ(sizes.rbegin()->first, 10);
  for (const auto& [size, count] : sizes) EXPECT_NEAR(count, vertices / 54.0, 150) << size;
}

TEST(ids, are_distinct_and_scattered) {
  constexpr int vertices = 50'000;
  std::set<std::uint64_t> numbers;
  std::set<uuid> texts;
  for (vertex_t v = 0; v < vertices; ++v) {
    numbers.insert(sparse_id(v));
    texts.insert(text_id(v));
  }
  EXPECT_EQ(std::ssize(numbers), vertices);
  EXPECT_EQ(std::ssize(texts), vertices);
  EXPECT_LT(*numbers.rbegin(), sparse_id_limit);
  EXPECT_GT(*numbers.rbegin(), sparse_id_limit / 100 * 99);
  const uuid id = text_id(7);
  EXPECT_THAT(
      std::string(id.begin(), id.end()),
      testing::MatchesRegex("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"));
}

TEST(specs, are_refused_with_what_is_accepted) {
  for (const char* text : {"rmat", "rmat:", "rmat:0", "rmat:31", "rmat:2x", "rmat:-1", "rmat:1e1",
                           "rmat:99999999999999999999"}) {
    EXPECT_THAT([&] { parse_spec(text); }, ThrowsMessage<input_error>(HasSubstr("from 1 to 30")));
  }
  EXPECT_THAT([] { parse_spec("kronecker:3"); },
              ThrowsMessage<input_error>(HasSubstr("contacts-general:N")));
  EXPECT_THAT([] { parse_graph_spec("stencil:3"); },
              ThrowsMessage<input_error>(testing::EndsWith("clusters:S")));
  EXPECT_THAT([] { parse_chain_spec("rmat:27"); }, ThrowsMessage<input_error>(HasSubstr("2^31")));
}

}  // namespace
}  // namespace skerry::datasets
