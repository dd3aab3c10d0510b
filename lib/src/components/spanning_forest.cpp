// The maximum spanning forest, by Boruvka's method: in each round every tree takes the best edge
// that leaves it. No two edges are equally good, so those close no cycle, and the trees that still
// have such an edge at least halve.
#include <skerry/detail/forest_path.hpp>
#include <skerry/spanning_forest.hpp>

#include "backend/collectives.hpp"
#include "components/algorithms.hpp"
#include "components/passes.hpp"

#include <limits>

namespace skerry {
namespace detail {
namespace {

// An edge that may still join two trees, with their roots as its ends.
struct alignas(16) candidate {
  edge roots;
  std::int64_t index;
};

// A tree's best edge is found in two passes, as its 128 bits are too many for one atomic minimum.
struct alignas(16) best_edge {
  counter lightness;
  counter index;
};

constexpr counter none = std::numeric_limits<counter>::max();

// Falls as the weight rises. Both zeros give the same, and NaN gives the most.
SKERRY_PORTABLE counter lightness_of(double weight) {
  constexpr counter sign = counter{1} << 63;
  if (weight != weight) return none;
  const auto bits = __builtin_bit_cast(counter, weight == 0 ? 0.0 : weight);
  return (bits & sign) != 0 ? bits : ~(bits | sign);
}

// Most edges of a large tree lose, and would otherwise all queue for its one word.
SKERRY_PORTABLE void lower(counter* word, counter value) {
  if (value < relaxed_atomics::load_fresh(word)) relaxed_atomics::fetch_min(word, value);
}

// Calls `body(candidate)` for each. On the host, atomics keep the processor from overlapping their
// cache misses, so the ends' items of `table` are fetched ahead.
template <class T, class Body>
void for_each_candidate(const this_backend& on, local_array<candidate>& live,
                        [[maybe_unused]] const T* table, const Body& body) {
  candidate* items = live.data();
  const std::int64_t count = std::ssize(live);
  for_each(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
#ifndef __CUDACC__
    constexpr std::int64_t lookahead = 16;
    const edge soon = items[i + lookahead < count ? i + lookahead : i].roots;
    __builtin_prefetch(table + soon.source);
    __builtin_prefetch(table + soon.target);
#endif
    body(items[i]);
  });
}

// The candidates `at(i)`, for each i below `count`, whose ends differ.
template <class At>
local_array<candidate> between_trees(const this_backend& on, std::int64_t count, const At& at) {
  const auto kept = indices_where<std::int64_t>(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    return at(i).roots.source != at(i).roots.target;
  });
  const std::int64_t* indices = kept.data();
  return tabulate<candidate>(on, std::ssize(kept),
                             [=] SKERRY_PORTABLE(std::int64_t i) { return at(indices[i]); });
}

void find_best_edges(const this_backend& on, local_array<candidate>& live, const double* weights,
                     best_edge* best) {
  if (weights != nullptr) {
    for_each_candidate(on, live, best, [=] SKERRY_PORTABLE(const candidate& each) {
      const counter lightness = lightness_of(weights[each.index]);
      lower(&best[each.roots.source].lightness, lightness);
      lower(&best[each.roots.target].lightness, lightness);
    });
  }
  for_each_candidate(on, live, best, [=] SKERRY_PORTABLE(const candidate& each) {
    const counter lightness = weights != nullptr ? lightness_of(weights[each.index]) : none;
    for (const vertex_t root : {each.roots.source, each.roots.target}) {
      if (best[root].lightness == lightness) lower(&best[root].index, each.index);
    }
  });
}

void take_best_edges(const this_backend& on, local_array<candidate>& live, const best_edge* best,
                     forest<> trees, bool* taken) {
  for_each_candidate(on, live, best, [=] SKERRY_PORTABLE(const candidate& each) {
    const auto index = static_cast<counter>(each.index);
    if (best[each.roots.source].index != index && best[each.roots.target].index != index) return;
    taken[each.index] = true;
    trees.hook(each.roots.source, each.roots.target);
  });
}

// Moves the ends to their new roots, which then have no best edge, and drops the edges inside
// trees.
void contract(const this_backend& on, local_array<candidate>& live, best_edge* best,
              forest<> trees) {
  for_each_candidate(on, live, trees.parents, [=] SKERRY_PORTABLE(candidate & each) {
    each.roots = {trees.find(each.roots.source), trees.find(each.roots.target)};
  });
  const candidate* before = live.data();
  live = between_trees(on, std::ssize(live),
                       [=] SKERRY_PORTABLE(std::int64_t i) { return before[i]; });
  for_each_candidate(on, live, best, [=] SKERRY_PORTABLE(const candidate& each) {
    for (const vertex_t root : {each.roots.source, each.roots.target}) {
      if (relaxed_atomics::load(&best[root].index) == none) continue;
      relaxed_atomics::store(&best[root].lightness, none);
      relaxed_atomics::store(&best[root].index, none);
    }
  });
}

// Item i is item `indices[i]` of `items`, on the host.
std::vector<edge> gather(const this_backend& on, const edge* items,
                         const local_array<std::int64_t>& indices) {
  const std::int64_t* index = indices.data();
  return to_host(on, tabulate<edge>(on, std::ssize(indices), [=] SKERRY_PORTABLE(std::int64_t i) {
                   return items[index[i]];
                 }));
}

}  // namespace
}  // namespace detail

template <backend B>
array<std::int64_t, B> spanning_forest(const B& on, edge_list_view<B> graph,
                                       std::type_identity_t<view<const double, B>> weights) {
  using namespace detail;
  check_edges(on, graph);
  check_weights(weights.size(), graph.edges.size());
  const std::int64_t count = std::ssize(graph.edges);
  const edge* edges = graph.edges.data();
  auto live = between_trees(on, count,
                            [=] SKERRY_PORTABLE(std::int64_t i) { return candidate{edges[i], i}; });
  auto best = filled(on, graph.vertices, best_edge{none, none});
  auto taken = zeros<bool>(on, count);
  array<vertex_t, B> parents(on, graph.vertices);
  plant(on, parents);
  while (!live.empty()) {
    find_best_edges(on, live, weights.empty() ? nullptr : weights.data(), best.data());
    take_best_edges(on, live, best.data(), {parents.data()}, taken.data());
    contract(on, live, best.data(), {parents.data()});
  }
  const bool* in_forest = taken.data();
  auto indices = indices_where<std::int64_t>(
      on, count, [=] SKERRY_PORTABLE(std::int64_t i) { return in_forest[i]; });
  on.synchronize();
  return indices;
}

template <backend B>
std::optional<graph_path> strongest_path(const B& on, edge_list_view<B> graph, vertex_t from,
                                         vertex_t to,
                                         std::type_identity_t<view<const double, B>> weights) {
  using namespace detail;
  for (const vertex_t end : {from, to}) {
    if (end >= 0 && end < graph.vertices) continue;
    throw input_error("the path's end, " + std::to_string(end) + ", is outside the " +
                      std::to_string(graph.vertices) + " vertices");
  }
  const auto indices = spanning_forest(on, graph, weights);
  auto path = path_in_forest({graph.vertices, gather(on, graph.edges.data(), indices)}, from, to);
  if (!path) return path;
  const std::vector<std::int64_t> index_on_host = to_host(on, indices);
  for (std::int64_t& each : path->edges) each = index_on_host[each];
  return path;
}

using detail::this_backend;
template array<std::int64_t, this_backend> spanning_forest(const this_backend&,
                                                           edge_list_view<this_backend>,
                                                           view<const double, this_backend>);
template std::optional<graph_path> strongest_path(const this_backend&, edge_list_view<this_backend>,
                                                  vertex_t, vertex_t,
                                                  view<const double, this_backend>);

}  // namespace skerry
