// Hands the edges that no other step settles to depth-first searches, one for each weak component.
#include <skerry/components.hpp>
#include <skerry/strong_components.hpp>

#include "components/strong/depth_first.hpp"
#include "components/strong/open_edges.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

using local_graph = edge_list_view<this_backend>;

// The vertices that have an edge, and the edges among their ranks.
struct renumbered {
  local_array<vertex_t> vertices;
  local_array<edge> edges;
};

renumbered without_lone_vertices(const open_edges& graph) {
  auto bitmap = zeros<std::uint32_t>(graph.on, divide_up(graph.vertices, word_bits));
  std::uint32_t* words = bitmap.data();
  const edge* edges = graph.edges;
  for_each_light(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
    for (const vertex_t end : {edges[i].source, edges[i].target}) {
      const std::uint32_t bit = 1U << end % word_bits;
      std::uint32_t* word = words + end / word_bits;
      if ((relaxed_atomics::load(word) & bit) == 0) relaxed_atomics::fetch_or(word, bit);
    }
  });
  const auto sums = sums_before(graph.on, std::ssize(bitmap), [=] SKERRY_PORTABLE(std::int64_t i) {
    return count_bits(words[i]);
  });
  const mark_ranks ranks{words, sums.data()};
  return {indices_where<vertex_t>(graph.on, graph.vertices,
                                  [=] SKERRY_PORTABLE(std::int64_t i) { return ranks.has(i); }),
          tabulate<edge>(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
            return edge{static_cast<vertex_t>(ranks.of(edges[i].source)),
                        static_cast<vertex_t>(ranks.of(edges[i].target))};
          })};
}

// A thread for each list of starts. With no `order`, the vertices are taken as they come.
local_array<vertex_t> search_lists(const this_backend& on, local_graph graph,
                                   const local_array<vertex_t>& first_array,
                                   const std::int64_t* order) {
  const search_room room = prepare_search(on, graph);
  const depth_first search = room.search;
  const vertex_t* firsts = first_array.data();
  const std::int64_t count = std::ssize(first_array) - 1;
  const std::int64_t per_task = std::same_as<this_backend, cpu> ? divide_up(count, 1 << 10) : 1;
  for_each_range(on, count, per_task, [=] SKERRY_PORTABLE(std::int64_t first, std::int64_t last) {
    for (vertex_t i = firsts[first]; i < firsts[last]; ++i) {
      search.search_from(order != nullptr ? static_cast<vertex_t>(order[i]) : i);
    }
  });
  return tabulate<vertex_t>(on, graph.vertices,
                            [=] SKERRY_PORTABLE(std::int64_t i) { return search.nodes[i].link; });
}

local_array<vertex_t> search_weak_components(const this_backend& on, local_graph graph) {
  const auto weak_array = connected_components(on, graph);
  const vertex_t* weak = weak_array.data();
  const sorted_keys members = sort_keys(on, graph.vertices, graph.vertices,
                                        [=] SKERRY_PORTABLE(std::int64_t i) { return weak[i]; });
  const std::uint64_t* keys = members.keys.data();
  const std::int64_t vertices = graph.vertices;
  const auto firsts =
      indices_where<vertex_t>(on, vertices + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        return i == 0 || i == vertices || keys[i] != keys[i - 1];
      });
  return search_lists(on, graph, firsts, members.origins.data());
}

#ifdef __CUDACC__
// The edges in weak components of more vertices than one thread should search, or in the others.
local_array<edge> edges_by_size(const gpu& on, local_graph graph, const vertex_t* weak,
                                const vertex_t* sizes, bool large) {
  constexpr vertex_t most_for_a_thread = 128;
  const edge* edges = graph.edges.data();
  return select<edge>(
      on, std::ssize(graph.edges),
      [=] __device__(std::int64_t i) {
        return (sizes[weak[edges[i].source]] > most_for_a_thread) == large;
      },
      [=] __device__(std::int64_t i) { return edges[i]; });
}

// One of the host's threads searches far faster than one of the device's.
local_array<vertex_t> search_on_host(const gpu& on, local_graph graph) {
  const auto edges = to_host(on, graph.edges);
  return to_backend(on, strong_components(cpu(), edge_list_view<cpu>{graph.vertices, edges}));
}

local_array<vertex_t> search(const gpu& on, local_graph graph, bool splits) {
  if (!splits) return search_on_host(on, graph);
  const auto weak_array = connected_components(on, graph);
  auto size_array = zeros<vertex_t>(on, graph.vertices);
  const vertex_t* weak = weak_array.data();
  vertex_t* sizes = size_array.data();
  for_each_light(on, graph.vertices,
                 [=] __device__(std::int64_t i) { atomicAdd(sizes + weak[i], 1); });
  const auto small = edges_by_size(on, graph, weak, sizes, false);
  const auto large = edges_by_size(on, graph, weak, sizes, true);
  auto labels = search_weak_components(on, {graph.vertices, small});
  if (large.empty()) return labels;
  const auto others = search_on_host(on, {graph.vertices, large});
  return tabulate<vertex_t>(
      on, graph.vertices, [own = labels.data(), other = others.data()] __device__(std::int64_t i) {
        return min(own[i], other[i]);
      });
}
#else
local_array<vertex_t> search(const cpu& on, local_graph graph, bool splits) {
  if (splits) return search_weak_components(on, graph);
  return search_lists(on, graph, to_backend(on, std::vector{0, graph.vertices}), nullptr);
}
#endif

}  // namespace

search_room prepare_search(const this_backend& on, local_graph graph) {
  search_room room{};
  // A long list would miss the cache at every step, unless its edges are together.
  if (std::ssize(graph.edges) > 3 * std::int64_t{graph.vertices}) {
    room.sorted = to_edge_list(on, to_csr<std::int64_t>(on, graph, direction::directed).borrow());
    graph = room.sorted.borrow();
  }
  room.nodes = zeros<search_node>(on, graph.vertices);
  room.siblings = local_array<edge_link>(on, graph.edges.size());
  room.search = {graph.edges.data(), room.siblings.data(), room.nodes.data(),
                 std::ssize(graph.edges) <= INT32_MAX ? depth_first::vertex_bits : 0};
  for_each_light(on, std::ssize(room.siblings),
                 [search = room.search] SKERRY_PORTABLE(std::int64_t i) { search.enlist(i); });
  return room;
}

void search_the_rest(open_edges& graph, bool splits) {
  if (graph.count == 0) return;
  const bool renumbers = graph.count < graph.vertices;
  const renumbered part = renumbers ? without_lone_vertices(graph) : renumbered{};
  const auto label_array = search(
      graph.on,
      renumbers
          ? local_graph{static_cast<vertex_t>(part.vertices.size()), part.edges}
          : local_graph{graph.vertices, view<const edge, this_backend>(graph.edges, graph.count)},
      splits);
  const vertex_t* labels = label_array.data();
  const vertex_t* vertices = part.vertices.data();
  const forest<> trees = graph.trees;
  for_each_light(graph.on, std::ssize(label_array), [=] SKERRY_PORTABLE(std::int64_t i) {
    if (labels[i] == i) return;
    trees.parents[renumbers ? vertices[i] : i] = renumbers ? vertices[labels[i]] : labels[i];
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
