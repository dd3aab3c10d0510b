// The forest under the seeded scheduler. Two races are planted beside it, to show that the trials
// that it passes would have found one.
#include "components/forest.hpp"
#include "oracles/boost_components.hpp"
#include "support/fibers.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace skerry::test {
namespace {

constexpr int union_trials = 1000;
constexpr int flatten_trials = 200;
constexpr int fibers = 4;

// Hooks a root by a load and then a store.
struct torn_compare_exchange : yielding_atomics {
  static vertex_t compare_exchange(vertex_t* word, vertex_t expected, vertex_t desired) {
    const vertex_t found = load(word);
    if (found == expected) store(word, desired);
    return found;
  }
};

// Shortens a path by a store, whatever is there.
struct unconditional_minimum : yielding_atomics {
  static vertex_t fetch_min(vertex_t* word, vertex_t value) {
    const vertex_t found = load(word);
    store(word, value);
    return found;
  }
};

// Loads as a device's L1 may: half of the time, a value from before the fibers started.
struct stale_loads : yielding_atomics {
  static inline const vertex_t* current = nullptr;
  static inline std::vector<vertex_t> initial;
  static inline std::mt19937 random;

  static vertex_t load(const vertex_t* word) {
    const vertex_t fresh = load_fresh(word);
    return random() % 2 == 0 ? fresh : initial[word - current];
  }
};

template <class Body>
void share_among_fibers(std::vector<vertex_t>& parents, int items, int seed, const Body& body) {
  stale_loads::current = parents.data();
  stale_loads::initial = parents;
  stale_loads::random.seed(seed);
  run_fibers(fibers, seed, [&](int fiber) {
    for (int item = fiber; item < items; item += fibers) body(item);
  });
}

// Whether a small random graph gets Boost.Graph's labels, with all three ways to unite mixed.
template <class Atomics>
bool unites_correctly(int seed) {
  constexpr vertex_t vertices = 20;
  std::mt19937 random(seed);
  std::vector<edge> edges(18);
  for (edge& link : edges) {
    const auto larger = static_cast<vertex_t>(1 + random() % (vertices - 1));
    link = {larger, static_cast<vertex_t>(random() % larger)};
  }
  std::vector<vertex_t> parents(vertices);
  std::iota(parents.begin(), parents.end(), 0);
  const detail::forest<Atomics> trees{parents.data()};
  share_among_fibers(parents, static_cast<int>(edges.size()), seed, [&](int i) {
    if (i % 3 == 0) trees.unite(edges[i].source, edges[i].target);
    if (i % 3 == 1) trees.hook(edges[i].source, edges[i].target);
    if (i % 3 == 2) trees.splice(edges[i].source, edges[i].target);
  });
  share_among_fibers(parents, vertices, seed, [&](vertex_t vertex) { trees.find(vertex); });
  return parents == oracles::boost_components({vertices, edges});
}

// Whether one deep path, its vertices taken in a random order, ends with every label 0.
template <class Atomics>
bool flattens_correctly(int seed) {
  constexpr vertex_t vertices = 100;
  std::vector<vertex_t> order(vertices);
  std::iota(order.begin(), order.end(), 0);
  std::vector<vertex_t> parents{0};
  parents.insert(parents.end(), order.begin(), order.end() - 1);
  std::ranges::shuffle(order, std::mt19937(seed));
  const detail::forest<Atomics> trees{parents.data()};
  share_among_fibers(parents, vertices, seed, [&](int i) { trees.find(order[i]); });
  return parents == std::vector<vertex_t>(vertices, 0);
}

int failures(bool (*trial)(int), int trials) {
  int count = 0;
  for (int seed = 0; seed < trials; ++seed) count += trial(seed) ? 0 : 1;
  return count;
}

TEST(race_test, no_interleaving_loses_a_union) {
  EXPECT_EQ(failures(unites_correctly<yielding_atomics>, union_trials), 0);
}

TEST(race_test, no_interleaving_spoils_a_label) {
  EXPECT_EQ(failures(flattens_correctly<yielding_atomics>, flatten_trials), 0);
}

TEST(race_test, stale_loads_do_no_harm) {
  EXPECT_EQ(failures(unites_correctly<stale_loads>, union_trials), 0);
  EXPECT_EQ(failures(flattens_correctly<stale_loads>, flatten_trials), 0);
}

TEST(race_test, a_planted_race_in_hooking_is_caught) {
  EXPECT_GT(failures(unites_correctly<torn_compare_exchange>, union_trials), 10);
}

TEST(race_test, a_planted_race_in_flattening_is_caught) {
  EXPECT_GT(failures(flattens_correctly<unconditional_minimum>, flatten_trials), 2);
}

}  // namespace
}  // namespace skerry::test
