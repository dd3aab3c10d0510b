#include "distributed/loose_edges.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace skerry::test {
namespace {

using detail::id_kind;
using detail::id_side;
using detail::loose_edges;
using detail::vertex_id;
using testing::ElementsAre;

constexpr std::int64_t batch_ids = 100'000;

// Of a batch's worth of ends, of which `id_at(i, random)` gives each.
template <class IdAt>
bool would_shrink(const IdAt& id_at) {
  std::mt19937_64 random(1);
  loose_edges edges(cpu(1), 0);
  std::vector<std::uint64_t> piece(5000);
  for (std::uint64_t i = 0; i < batch_ids;) {
    for (std::uint64_t& id : piece) id = id_at(i++, random());
    EXPECT_TRUE(edges.try_add({.values = piece, .kinds = {}, .text = {}}));
  }
  return edges.would_shrink_in(batch_ids);
}

TEST(loose_edges, would_shrink_with_few_ids_a_hub_or_neighbours_that_meet) {
  EXPECT_TRUE(would_shrink([](auto /*i*/, auto random) { return random % batch_ids; }));
  EXPECT_TRUE(would_shrink([](auto i, auto random) { return i % 20 == 1 ? 7 : random; }));
  EXPECT_TRUE(would_shrink([](auto i, auto /*random*/) { return (i + 1) / 2; }));
  EXPECT_TRUE(would_shrink([](auto i, auto random) { return i > 90'000 ? random % 9 : random; }));
}

TEST(loose_edges, would_not_shrink_with_many_ids_or_none) {
  EXPECT_FALSE(would_shrink([](auto /*i*/, auto random) { return random % (4 * batch_ids); }));
  EXPECT_FALSE(loose_edges(cpu(1), 0).would_shrink_in(1));
}

TEST(loose_edges, counts_a_text_each_time_it_occurs_against_the_limit) {
  const std::vector<std::uint64_t> values(2, detail::text_value(0, 3));
  const std::vector kinds(2, id_kind::text);
  const detail::id_batch loop{.values = values, .kinds = kinds, .text = "ash"};
  loose_edges edges(cpu(1), 11);
  EXPECT_TRUE(edges.try_add(loop));
  EXPECT_FALSE(edges.has_refused());
  EXPECT_FALSE(edges.try_add(loop));
  EXPECT_TRUE(edges.has_refused());
  EXPECT_EQ(edges.ends(), 2);
}

TEST(loose_edges, keeps_ids_sides_and_weights_once_their_batches_are_gone) {
  loose_edges edges(cpu(1), 6);
  {
    const std::string text = "ash, elm";
    const std::vector<std::uint64_t> values{detail::text_value(5, 3), ~std::uint64_t{0}, 4,
                                            detail::text_value(0, 3)};
    const std::vector kinds{id_kind::text, id_kind::negative, id_kind::natural, id_kind::text};
    const std::vector<double> weights{NAN, 2};
    const std::vector<std::uint64_t> plain{8, 9};
    ASSERT_TRUE(edges.try_add(
        {.values = values, .kinds = kinds, .text = text, .bipartite = true, .weights = weights}));
    ASSERT_TRUE(edges.try_add({}));
    ASSERT_TRUE(
        edges.try_add({.values = plain, .kinds = {}, .text = {}, .common_side = id_side::right}));
  }
  const auto ids = edges.ids(0, edges.ends());
  EXPECT_THAT(std::vector(ids.begin(), ids.end()),
              ElementsAre(vertex_id{id_side::left, id_kind::text, 0, "elm"},
                          vertex_id{id_side::right, id_kind::negative, ~std::uint64_t{0}, {}},
                          vertex_id{id_side::left, id_kind::natural, 4, {}},
                          vertex_id{id_side::right, id_kind::text, 0, "ash"},
                          vertex_id{id_side::right, id_kind::natural, 8, {}},
                          vertex_id{id_side::right, id_kind::natural, 9, {}}));
  EXPECT_EQ(edges.ids(3, 2)[1], ids[4]);

  const auto partition = [&](std::vector<double> thresholds, std::size_t which, int first = 0) {
    std::vector<std::int64_t> found;
    edges.visit_partition(first, 3 - first, {.thresholds = std::move(thresholds)}, which,
                          [&](std::int64_t i) { found.push_back(i); });
    return found;
  };
  EXPECT_THAT(partition({}, 0), ElementsAre(0, 1, 2));
  EXPECT_THAT(partition({3, 2}, 0), ElementsAre(2));
  EXPECT_THAT(partition({3, 2}, 1), ElementsAre(1, 2));
  EXPECT_THAT(partition({3, 2}, 0, 1), ElementsAre(1));
  EXPECT_THAT(partition({3, 2}, 1, 1), ElementsAre(0, 1));
  EXPECT_THAT(partition({}, 0, 3), ElementsAre());
}

}  // namespace
}  // namespace skerry::test
