// The lock-free steps under the seeded scheduler. Races are planted beside them, to show that the
// trials that they pass would have found one.
#include "components/forest.hpp"
#include "components/shapes.hpp"
#include "components/strong/bypass.hpp"
#include "components/strong/depth_first.hpp"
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
constexpr int strong_trials = 300;
constexpr int fibers = 4;

// Shortens a path by a store, whatever is there.
struct unconditional_minimum : yielding_atomics {
  static vertex_t fetch_min(vertex_t* word, vertex_t value) {
    const vertex_t found = load(word);
    store(word, value);
    return found;
  }
};

// Changes a word by a load and then a store.
struct torn_updates : yielding_atomics {
  template <class T>
  static T exchange(T* word, T value) {
    const T found = load(word);
    store(word, value);
    return found;
  }
  static std::uint32_t fetch_or(std::uint32_t* word, std::uint32_t value) {
    return exchange(word, load(word) | value);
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

// Whether the edges whose hooks say that they joined two trees are a spanning forest.
template <class Atomics>
bool spans_correctly(int seed) {
  const labelled_graph graph = small_random_graph(seed);
  std::vector<vertex_t> parents(graph.vertices);
  std::iota(parents.begin(), parents.end(), 0);
  const auto roots = std::inner_product(parents.begin(), parents.end(), graph.labels.begin(), 0,
                                        std::plus(), std::equal_to());
  const detail::forest<Atomics> trees{parents.data()};
  std::vector<edge> tree;
  share_among_fibers(parents, static_cast<int>(graph.edges.size()), seed, [&](int i) {
    const edge ends = graph.edges[i];
    if (trees.hook(trees.find(ends.source), trees.find(ends.target)) >= 0) tree.push_back(ends);
  });
  return std::ssize(tree) == graph.vertices - roots &&
         oracles::boost_components({graph.vertices, tree}) == graph.labels;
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

// Whether each vertex is left with its only successor, or with none or many.
template <class Atomics>
bool notes_correctly(int seed) {
  using detail::sole_neighbours;
  const labelled_graph graph = small_random_graph(seed);
  std::vector<vertex_t> expected(graph.vertices, sole_neighbours::none);
  std::vector<vertex_t> noted = expected;
  for (const auto [source, target] : graph.edges) {
    vertex_t& sole = expected[source];
    sole = sole == sole_neighbours::none || sole == target ? target : sole_neighbours::many;
  }
  share_among_fibers(noted, static_cast<int>(graph.edges.size()), seed, [&](int i) {
    detail::note_neighbour<Atomics>(&noted[graph.edges[i].source], graph.edges[i].target);
  });
  return noted == expected;
}

// Whether vertices that share a word all keep both of their marks.
template <class Atomics>
bool marks_correctly(int seed) {
  std::uint32_t word = 0;
  run_fibers(fibers, seed, [&](int fiber) {
    for (vertex_t vertex = fiber / 2; vertex < 16; vertex += 2) {
      detail::vertex_marks<Atomics>{&word}.add_if_new(vertex, 1U << fiber % 2);
    }
  });
  return word == UINT32_MAX;
}

// Whether a search of lists that were made side by side gives Boost.Graph's strong components.
template <class Atomics>
bool enlists_correctly(int seed) {
  const labelled_graph graph = small_random_graph(seed);
  std::vector<detail::edge_link> siblings(graph.edges.size());
  std::vector<detail::search_node> nodes(graph.vertices);
  // Links carry no targets in a graph of 2^31 edges or more.
  const int target_bits = seed % 2 == 0 ? detail::depth_first::vertex_bits : 0;
  const detail::depth_first search{graph.edges.data(), siblings.data(), nodes.data(), target_bits};
  run_fibers(fibers, seed, [&](int fiber) {
    for (int i = fiber; i < std::ssize(siblings); i += fibers) search.enlist<Atomics>(i);
  });
  for (vertex_t vertex = 0; vertex < graph.vertices; ++vertex) search.search_from(vertex);
  return std::ranges::equal(nodes, oracles::boost_strong_components(graph.borrow()), {},
                            &detail::search_node::link);
}

int failures(bool (*trial)(int), int trials) {
  int count = 0;
  for (int seed = 0; seed < trials; ++seed) count += trial(seed) ? 0 : 1;
  return count;
}

TEST(race_test, no_interleaving_loses_a_union) {
  EXPECT_EQ(failures(unites_correctly<yielding_atomics>, union_trials), 0);
}

TEST(race_test, the_hooks_that_succeed_are_a_spanning_forest) {
  EXPECT_EQ(failures(spans_correctly<stale_loads>, strong_trials), 0);
  EXPECT_GT(failures(spans_correctly<torn_compare_exchange>, strong_trials), 2);
}

TEST(race_test, no_interleaving_spoils_a_label) {
  EXPECT_EQ(failures(flattens_correctly<yielding_atomics>, flatten_trials), 0);
}

TEST(race_test, stale_loads_do_no_harm) {
  EXPECT_EQ(failures(unites_correctly<stale_loads>, union_trials), 0);
  EXPECT_EQ(failures(flattens_correctly<stale_loads>, flatten_trials), 0);
}

TEST(race_test, no_interleaving_loses_a_neighbour_a_mark_or_an_edge) {
  EXPECT_EQ(failures(notes_correctly<yielding_atomics>, strong_trials), 0);
  EXPECT_EQ(failures(notes_correctly<stale_loads>, strong_trials), 0);
  EXPECT_EQ(failures(marks_correctly<yielding_atomics>, strong_trials), 0);
  EXPECT_EQ(failures(enlists_correctly<yielding_atomics>, strong_trials), 0);
}

TEST(race_test, planted_races_in_the_steps_of_strong_components_are_caught) {
  EXPECT_GT(failures(notes_correctly<torn_compare_exchange>, strong_trials), 2);
  EXPECT_GT(failures(marks_correctly<torn_updates>, strong_trials), 2);
  EXPECT_GT(failures(enlists_correctly<torn_updates>, strong_trials), 2);
}

TEST(race_test, a_planted_race_in_hooking_is_caught) {
  EXPECT_GT(failures(unites_correctly<torn_compare_exchange>, union_trials), 10);
}

TEST(race_test, a_planted_race_in_flattening_is_caught) {
  EXPECT_GT(failures(flattens_correctly<unconditional_minimum>, flatten_trials), 2);
}

}  // namespace
}  // namespace skerry::test
