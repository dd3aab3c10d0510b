// The merge tree under the seeded scheduler, with a race planted beside it.
#include "streaming/merge_tree.hpp"
#include "oracles/boost_components.hpp"
#include "streaming/thresholds.hpp"
#include "support/fibers.hpp"

#include <gtest/gtest.h>

#include <random>

namespace skerry::test {
namespace {

using detail::tree_link;

// Loads as a device's L1 may: any value that the word has held.
struct stale_loads : yielding_atomics {
  static inline std::map<const tree_link*, std::vector<tree_link>> earlier;
  static inline std::mt19937 random;

  static tree_link load(const tree_link* word) {
    const tree_link fresh = load_fresh(word);
    const std::vector<tree_link>& values = earlier[word];
    const std::size_t choice = random() % (values.size() + 1);
    return choice < values.size() ? values[choice] : fresh;
  }
  static tree_link compare_exchange(tree_link* word, tree_link expected, tree_link desired) {
    const tree_link found = yielding_atomics::compare_exchange(word, expected, desired);
    if (found == expected) earlier[word].push_back(found);
    return found;
  }
};

// In how many small random graphs some level lacks Boost.Graph's labels.
template <class Atomics>
int failures() {
  constexpr vertex_t vertices = 16;
  constexpr int levels = 5;
  constexpr int fibers = 4;
  int failed = 0;
  for (int seed = 0; seed < 1000; ++seed) {
    std::mt19937 random(seed);
    std::vector<edge> edges(30);
    for (edge& each : edges) each = {vertex_t(random() % vertices), vertex_t(random() % vertices)};
    const auto level_of = [](std::size_t i) { return static_cast<int>(i % (levels + 1)); };
    std::vector<tree_link> links(vertices);
    stale_loads::earlier.clear();
    run_fibers(fibers, seed, [&](int fiber) {
      for (std::size_t i = fiber; i < edges.size(); i += fibers) {
        detail::merge_tree<Atomics>{links.data()}.join(edges[i].source, edges[i].target,
                                                       level_of(i));
      }
    });
    bool agrees = true;
    for (int level = 1; level <= levels; ++level) {
      std::vector<edge> passing;
      for (std::size_t i = 0; i < edges.size(); ++i) {
        if (level_of(i) >= level) passing.push_back(edges[i]);
      }
      std::vector<vertex_t> labels(vertices);
      run_fibers(fibers, seed, [&](int fiber) {
        for (vertex_t vertex = fiber; vertex < vertices; vertex += fibers) {
          labels[vertex] = detail::merge_tree<yielding_atomics>{links.data()}.find(vertex, level);
        }
      });
      agrees = agrees && labels == oracles::boost_components({vertices, passing});
    }
    failed += agrees ? 0 : 1;
  }
  return failed;
}

TEST(merge_tree, no_interleaving_loses_an_edge_at_any_level) {
  EXPECT_EQ(failures<yielding_atomics>(), 0);
}

TEST(merge_tree, stale_loads_do_no_harm) { EXPECT_EQ(failures<stale_loads>(), 0); }

TEST(merge_tree, a_planted_race_is_caught) { EXPECT_GT(failures<torn_compare_exchange>(), 10); }

TEST(threshold_levels, count_the_thresholds_that_a_weight_passes) {
  std::vector<double> rising;
  for (int count = 1; count < 20; ++count) {
    rising.push_back(count);
    for (int weight = 0; weight <= count + 1; ++weight) {
      EXPECT_EQ(detail::level_of_weight(weight, rising.data(), count), std::min(weight, count));
    }
    EXPECT_EQ(detail::level_of_weight(std::nan(""), rising.data(), count), 0);
  }
}

}  // namespace
}  // namespace skerry::test
