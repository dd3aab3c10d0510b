// An edge of a spanning forest is a bridge unless another edge leaves the vertices below it. On an
// Euler tour those are one stretch of time, so it is enough to know the earliest and the latest
// time that each stretch has an edge to.
#include <skerry/bridges.hpp>
#include <skerry/spanning_forest.hpp>

#include "components/algorithms.hpp"
#include "components/euler_tour.hpp"
#include "components/passes.hpp"

namespace skerry {
namespace detail {
namespace {

// Times count from 1 here, so that a root's, 0, is before every stretch.
struct time_range {
  std::uint32_t earliest = UINT32_MAX;
  // Its complement, so that both are minimums.
  std::uint32_t not_latest = UINT32_MAX;

  [[nodiscard]] constexpr time_range with(time_range other) const {
    return {std::min(earliest, other.earliest), std::min(not_latest, other.not_latest)};
  }
};

struct tree_place {
  vertex_t parent = -1;
  std::uint32_t time = 0;
};

// Answers for any stretch in constant time: its ends are read, and what lies between them is two
// overlapping runs of 2^k blocks.
struct range_table {
  static constexpr int block = 32;
  const time_range* items;
  std::int64_t blocks;
  time_range* runs;

  [[nodiscard]] constexpr time_range read(std::int64_t first, std::int64_t last) const {
    time_range result;
    for (; first < last; ++first) result = result.with(items[first]);
    return result;
  }
  [[nodiscard]] constexpr time_range over(std::int64_t first, std::int64_t last) const {
    const std::int64_t first_block = divide_up(first, block);
    const std::int64_t last_block = last / block;
    if (first_block >= last_block) return read(first, last);
    int level = 0;
    while (std::int64_t{2} << level <= last_block - first_block) ++level;
    const time_range* own = runs + level * blocks;
    return read(first, first_block * block)
        .with(own[first_block])
        .with(own[last_block - (std::int64_t{1} << level)])
        .with(read(last_block * block, last));
  }
};

void fill_runs(const this_backend& on, range_table table) {
  for_each(on, table.blocks, [=] SKERRY_PORTABLE(std::int64_t i) {
    table.runs[i] = table.read(i * table.block, (i + 1) * table.block);
  });
  time_range* halves = table.runs;
  for (std::int64_t half = 1; 2 * half <= table.blocks; half *= 2, halves += table.blocks) {
    for_each_light(on, table.blocks - 2 * half + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
      halves[table.blocks + i] = halves[i].with(halves[i + half]);
    });
  }
}

// Which one it is depends on timing, but every bridge is in all of them.
local_array<edge> any_spanning_forest(const this_backend& on, edge_list_view<this_backend> graph) {
  local_array<vertex_t> parents(on, graph.vertices);
  plant(on, parents);
  auto hook_array = filled(on, graph.vertices, edge{0, 0});
  edge* hooks = hook_array.data();
  const forest<> trees{parents.data()};
  for_each(
      on, std::ssize(graph.edges), [=, edges = graph.edges.data()] SKERRY_PORTABLE(std::int64_t i) {
        const vertex_t root = trees.hook(trees.find(edges[i].source), trees.find(edges[i].target));
        if (root >= 0) hooks[root] = edges[i];
      });
  return select<edge>(
      on, graph.vertices,
      [=] SKERRY_PORTABLE(std::int64_t i) { return hooks[i].source != hooks[i].target; },
      [=] SKERRY_PORTABLE(std::int64_t i) { return hooks[i]; });
}

local_array<tree_place> places_on(const this_backend& on, edge_list_view<this_backend> tree,
                                  const euler_tour& tour) {
  auto place_array = filled(on, tree.vertices, tree_place{});
  tree_place* places = place_array.data();
  const std::uint32_t* times = tour.times.data();
  for_each_light(on, std::ssize(tree.edges),
                 [=, edges = tree.edges.data()] SKERRY_PORTABLE(std::int64_t i) {
                   const auto [source, target] = edges[i];
                   if (times[2 * i] < times[2 * i + 1]) {
                     places[target] = {source, times[2 * i] + 1};
                   } else {
                     places[source] = {target, times[2 * i + 1] + 1};
                   }
                 });
  return place_array;
}

// For each time, the times of the vertices that the vertex first met then has other edges to.
local_array<time_range> other_edges(const this_backend& on, edge_list_view<this_backend> graph,
                                    const tree_place* places, const euler_tour& tour) {
  auto range_array = filled(on, std::ssize(tour.times) + 1, time_range{});
  time_range* ranges = range_array.data();
  const edge* edges = graph.edges.data();
  for_each(on, std::ssize(graph.edges), [=] SKERRY_PORTABLE(std::int64_t i) {
    const tree_place a = places[edges[i].source];
    const tree_place b = places[edges[i].target];
    if (a.parent == edges[i].target || b.parent == edges[i].source) return;
    const auto [early, late] = std::minmax(a.time, b.time);
    const auto lower = [](std::uint32_t* word, std::uint32_t value) {
      if (value < relaxed_atomics::load(word)) relaxed_atomics::fetch_min(word, value);
    };
    lower(&ranges[late].earliest, early);
    lower(&ranges[early].not_latest, ~late);
  });
  return range_array;
}

// The bridge from a vertex up to its parent, if it has one.
struct bridge_above {
  vertex_t parent = -1;
  vertex_t below = 0;
  vertex_t above = 0;
};

local_array<bridge_above> bridges_by_vertex(const this_backend& on,
                                            edge_list_view<this_backend> graph,
                                            const local_array<edge>& tree) {
  const euler_tour tour = walk_round(on, {graph.vertices, tree});
  const auto ranges =
      other_edges(on, graph, places_on(on, {graph.vertices, tree}, tour).data(), tour);
  const std::size_t blocks = ranges.size() / range_table::block;
  local_array<time_range> runs(on, blocks * std::bit_width(blocks));
  const range_table table{ranges.data(), static_cast<std::int64_t>(blocks), runs.data()};
  fill_runs(on, table);

  auto result = filled(on, graph.vertices, bridge_above{});
  const std::uint32_t* times = tour.times.data();
  const std::uint32_t* starts = tour.tree_starts.data();
  const std::int64_t trees = std::ssize(tour.tree_starts) - 1;
  for_each(on, std::ssize(tree),
           [=, edges = tree.data(), found = result.data()] SKERRY_PORTABLE(std::int64_t i) {
             const auto [down, up] = std::minmax(times[2 * i], times[2 * i + 1]);
             const time_range reached = table.over(std::int64_t{down} + 1, std::int64_t{up} + 1);
             if (reached.earliest <= down || ~reached.not_latest > up) return;
             const std::uint32_t* after =
                 starts + count_below(starts, trees, std::int64_t{down} + 1);
             const auto below = static_cast<vertex_t>((up - down + 1) / 2);
             const auto above = static_cast<vertex_t>((after[0] - after[-1]) / 2 + 1 - below);
             const auto [parent, child] =
                 times[2 * i] == down ? edges[i] : edge{edges[i].target, edges[i].source};
             found[child] = {parent, below, above};
           });
  return result;
}

// Of each pair that is repeated, the edge that a spanning forest prefers.
local_array<bridge> without_repeats(const this_backend& on, edge_list_view<this_backend> graph,
                                    const double* weights, const local_array<bridge>& all) {
  const bridge* found = all.data();
  const auto ends = tabulate<edge>(on, std::ssize(all),
                                   [=, edges = graph.edges.data()] SKERRY_PORTABLE(std::int64_t i) {
                                     return edges[found[i].edge];
                                   });
  const auto own_weights =
      tabulate<double>(on, weights != nullptr ? std::ssize(all) : 0,
                       [=] SKERRY_PORTABLE(std::int64_t i) { return weights[found[i].edge]; });
  const auto kept =
      spanning_forest(on, edge_list_view<this_backend>{graph.vertices, ends}, own_weights);
  return tabulate<bridge>(
      on, std::ssize(kept),
      [=, indices = kept.data()] SKERRY_PORTABLE(std::int64_t i) { return found[indices[i]]; });
}

local_array<bridge> bridges_of(const this_backend& on, edge_list_view<this_backend> graph,
                               const double* weights) {
  const auto tree = any_spanning_forest(on, graph);
  if (tree.empty()) return {};
  const auto by_vertex = bridges_by_vertex(on, graph, tree);
  const bridge_above* found = by_vertex.data();
  const edge* edges = graph.edges.data();
  auto all = select<bridge>(
      on, std::ssize(graph.edges),
      [=] SKERRY_PORTABLE(std::int64_t i) {
        const auto [source, target] = edges[i];
        return found[source].parent == target || found[target].parent == source;
      },
      [=] SKERRY_PORTABLE(std::int64_t i) {
        const bridge_above from = found[edges[i].source];
        const bridge_above to = found[edges[i].target];
        return from.parent == edges[i].target ? bridge{i, from.below, from.above}
                                              : bridge{i, to.above, to.below};
      });
  const std::int64_t pairs = sum_of(
      on, graph.vertices, [=] SKERRY_PORTABLE(std::int64_t i) { return found[i].parent >= 0; });
  return std::ssize(all) == pairs ? std::move(all) : without_repeats(on, graph, weights, all);
}

}  // namespace
}  // namespace detail

template <backend B>
array<bridge, B> find_bridges(const B& on, edge_list_view<B> graph,
                              std::type_identity_t<view<const double, B>> weights) {
  detail::check_edges(on, graph);
  detail::check_weights(weights.size(), graph.edges.size());
  auto result = detail::bridges_of(on, graph, weights.empty() ? nullptr : weights.data());
  on.synchronize();
  return result;
}

using detail::this_backend;
template array<bridge, this_backend> find_bridges(const this_backend&, edge_list_view<this_backend>,
                                                  view<const double, this_backend>);

}  // namespace skerry
