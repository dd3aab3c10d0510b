// Which batches a distributed graph contracts. The builder's tests hold its results to an oracle.
#include <skerry/distributed/detail/graph.hpp>

#include "distributed/world.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

namespace skerry::test {
namespace {

using detail::distributed_graph;
using testing::ElementsAre;

constexpr std::int64_t batch_vertices = 10'000;

distributed_graph make_graph(std::vector<double> thresholds = {}) {
  return {{world(), cpu(1)}, cpu(1), std::move(thresholds), batch_vertices};
}

// Each rank has its own, from its `first` on.
std::vector<std::uint64_t> distinct_ids(std::uint64_t first, std::size_t count) {
  std::vector<std::uint64_t> ids(count);
  std::iota(ids.begin(), ids.end(), first + (static_cast<std::uint64_t>(world().rank()) << 32));
  return ids;
}

void add_and_pause(distributed_graph& graph, const std::vector<std::uint64_t>& ends) {
  graph.add(detail::id_batch{.values = ends, .kinds = {}, .text = {}});
  graph.pause();
}

TEST(distributed_graph, keeps_sides_and_thresholds_in_a_batch_that_it_does_not_contract) {
  // Every id is on both sides, and the sample sees it on one.
  std::vector<std::uint64_t> ends = distinct_ids(0, batch_vertices);
  const std::vector<std::uint64_t> mirrored(ends.rbegin(), ends.rend());
  ends.insert(ends.end(), mirrored.begin(), mirrored.end());
  std::vector<double> weights(batch_vertices, 1);
  std::fill_n(weights.begin(), 1000, 2);
  distributed_graph graph = make_graph({1, 2});
  graph.add(detail::id_batch{
      .values = ends, .kinds = {}, .text = {}, .bipartite = true, .weights = weights});
  const std::int64_t ranks = world().size();
  EXPECT_THAT(graph.sizes(0), ElementsAre(size_count{2, batch_vertices * ranks}));
  EXPECT_THAT(graph.sizes(1),
              ElementsAre(size_count{2, 1000 * ranks}, size_count{1, 18'000 * ranks}));
  EXPECT_EQ(graph.loose_batches(), 1);
}

TEST(distributed_graph, joins_across_the_steps_of_a_batch_that_it_does_not_contract) {
  // Edges k and k + pairs share an end. Every third of them is heavy, and pieces straddle steps.
  constexpr std::size_t pairs = 60'000;
  constexpr std::size_t piece_edges = 7001;
  std::vector<std::uint64_t> ends = distinct_ids(0, is_last_rank() ? 4 * pairs : 0);
  std::vector<double> weights(ends.size() / 2);
  for (std::size_t k = 0; k < weights.size(); ++k) {
    ends[2 * k] = ends[2 * (k % pairs)];
    weights[k] = k % 3 == 0 ? 2 : 1;
  }
  distributed_graph graph = make_graph({1, 2});
  for (std::size_t k = 0; k < weights.size(); k += piece_edges) {
    const std::size_t count = std::min(piece_edges, weights.size() - k);
    graph.add(detail::id_batch{.values = std::span(ends).subspan(2 * k, 2 * count),
                               .kinds = {},
                               .text = {},
                               .weights = std::span(weights).subspan(k, count)});
  }
  EXPECT_THAT(graph.sizes(0), ElementsAre(size_count{3, pairs}));
  EXPECT_THAT(graph.sizes(1), ElementsAre(size_count{3, pairs / 3}, size_count{1, 2 * pairs}));
  EXPECT_EQ(graph.loose_batches(), 1);
}

TEST(distributed_graph, settles_on_the_way_once_more_edges_wait_than_it_has_vertices) {
  constexpr std::int64_t vertices = 5 * batch_vertices;
  std::mt19937_64 random(world().rank());
  distributed_graph graph = make_graph();
  std::vector<std::uint64_t> ends(batch_vertices);
  for (int batch = 0; batch < 120; ++batch) {
    for (std::uint64_t& id : ends) id = random() % vertices;
    add_and_pause(graph, ends);
  }
  EXPECT_GT(graph.rounds(), 1);
  EXPECT_THAT(graph.sizes(0), ElementsAre(size_count{vertices, 1}));
}

TEST(distributed_graph, contracts_if_one_rank_meets_a_hub_at_the_end_of_a_batch) {
  distributed_graph graph = make_graph();
  add_and_pause(graph, distinct_ids(0, 6000));
  std::vector<std::uint64_t> star = distinct_ids(6000, is_last_rank() ? 5000 : 0);
  for (std::size_t i = 0; i < star.size(); i += 2) star[i] = star[0];
  add_and_pause(graph, star);
  EXPECT_THAT(graph.sizes(0),
              ElementsAre(size_count{2501, 1}, size_count{2, std::int64_t{3000} * world().size()}));
  EXPECT_EQ(graph.loose_batches(), 0);
}

TEST(distributed_graph, contracts_if_one_rank_has_too_much_text) {
  for (const std::size_t length : {100, 1000}) {
    distributed_graph graph = make_graph();
    const std::vector kinds(2, detail::id_kind::text);
    const std::vector values{detail::text_value(0, length), detail::text_value(1, length)};
    for (int i = 0; is_last_rank() && i < 1000; ++i) {
      const std::string text = std::string(length - 4, 'x') + std::to_string(10'000 + 10 * i);
      graph.add(detail::id_batch{.values = values, .kinds = kinds, .text = text});
    }
    EXPECT_THAT(graph.sizes(0), ElementsAre(size_count{2, 1000}));
    EXPECT_EQ(graph.loose_batches(), length == 100 ? 1 : 0);
  }
}

}  // namespace
}  // namespace skerry::test
