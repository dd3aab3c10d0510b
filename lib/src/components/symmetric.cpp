// A spanning forest of a symmetric CSR graph, by Afforest (Sutton, Ben-Nun and Barak, 2018).
//
// An edge or two for each vertex already link most of a giant component. Its members' other edges
// need not be read: one that leaves the giant is also stored under its other end, and is united
// from there.
#include "components/algorithms.hpp"
#include "components/giant.hpp"
#include "components/passes.hpp"
#include "matrix/pattern.hpp"

namespace skerry::detail {
namespace {

// A longer list of neighbours is cut into pieces of this length, which other threads take.
constexpr std::int64_t piece_length = 8 * items_per_thread;

struct piece {
  vertex_t vertex;
  std::int64_t first;
};

struct entry_range {
  std::int64_t first;
  std::int64_t last;
};

// Reads a graph that has not been checked: whatever is malformed reads as no edge, and is noted.
template <offset Offset>
struct adjacency {
  const Offset* offsets;
  const vertex_t* neighbours;
  vertex_t vertices;
  std::int64_t entries;
  counter* faults;

  [[nodiscard]] SKERRY_PORTABLE entry_range list(std::int64_t vertex) const {
    const entry_range range{offsets[vertex], offsets[vertex + 1]};
    const bool spans_all =
        (vertex > 0 || range.first == 0) && (vertex + 1 < vertices || range.last == entries);
    if (spans_all && 0 <= range.first && range.first <= range.last && range.last <= entries)
      return range;
    relaxed_atomics::store(faults, counter{1});
    return {};
  }
  [[nodiscard]] SKERRY_PORTABLE vertex_t neighbour(vertex_t vertex, std::int64_t entry) const {
    if (!outside(neighbours[entry], vertices)) return neighbours[entry];
    relaxed_atomics::store(faults, counter{1});
    return vertex;
  }
};

// Hanging each vertex from `begin` up to `end` under its first neighbour, if that is smaller, makes
// a forest with no atomics. The vertices before `begin` point at their roots already.
template <offset Offset>
void link_first_neighbours(const this_backend& on, forest<> trees, adjacency<Offset> graph,
                           vertex_t begin, vertex_t end) {
  for_each_light(on, end - begin, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(begin + i);
    const auto [first, last] = graph.list(vertex);
    const vertex_t above = first < last ? std::min(graph.neighbour(vertex, first), vertex) : vertex;
    trees.parents[vertex] = above < begin ? trees.parents[above] : above;
  });
}

// Unites the first two edges of the vertices below `end`, where they stay among those, and leaves
// them pointing at their roots.
template <offset Offset>
void link_two_neighbours(const this_backend& on, view<vertex_t, this_backend> parents,
                         adjacency<Offset> graph, vertex_t end) {
  const forest<> trees{parents.data()};
  for_each(on, end, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(i);
    const auto [first, last] = graph.list(vertex);
    for (std::int64_t entry = first; entry < last && entry < first + 2; ++entry) {
      const vertex_t neighbour = graph.neighbour(vertex, entry);
      if (neighbour < end && (entry > first || neighbour > vertex)) trees.unite(vertex, neighbour);
    }
  });
  flatten(on, parents.subview(0, end));
}

constexpr vertex_t no_giant = -1;

// Unites the remaining edges of each vertex until it is in the tree of `giant`. With no giant, both
// ends of an edge are visited, so the larger alone unites it. The offsets must be sound. Waits.
template <bool HasGiant, offset Offset>
void link_the_rest(const this_backend& on, forest<> trees, adjacency<Offset> graph,
                   vertex_t giant) {
  const auto link = [=] SKERRY_PORTABLE(vertex_t vertex, std::int64_t entry) {
    const vertex_t neighbour = graph.neighbour(vertex, entry);
    if (HasGiant) return trees.unite(vertex, neighbour);
    if (neighbour < vertex) trees.splice(vertex, neighbour);
  };
  const auto is_in_giant = [=] SKERRY_PORTABLE(vertex_t vertex) {
    return HasGiant && (trees.parent(vertex) == giant || trees.find(vertex) == trees.find(giant));
  };
  array<piece, this_backend> piece_array(on, graph.entries / piece_length);
  auto piece_count = zeros<counter>(on, 1);
  piece* pieces = piece_array.data();
  counter* used = piece_count.data();
  const auto body = [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(i);
    if (is_in_giant(vertex)) return;
    auto [first, last] = graph.list(vertex);
    if (first < last && graph.neighbours[first] < vertex) ++first;
    for (; (last - first) % piece_length != 0; ++first) {
      link(vertex, first);
      if (is_in_giant(vertex)) return;
    }
    for (; first < last; first += piece_length) {
      pieces[relaxed_atomics::fetch_add(used, counter{1})] = {vertex, first};
    }
  };
  for_each(on, graph.vertices, body);
  const auto count = static_cast<std::int64_t>(read_item(on, used));
  for_each(on, count * piece_length, [=] SKERRY_PORTABLE(std::int64_t i) {
    const piece part = pieces[i / piece_length];
    link(part.vertex, part.first + i % piece_length);
  });
}

}  // namespace

template <backend B, offset Offset>
void span_symmetric_graph(const B& on, view<vertex_t, B> parents, csr_graph_view<B, Offset> graph) {
  if (graph.vertices == 0 || graph.neighbours.empty()) {
    check_pattern(on, pattern_of(graph));
    return plant(on, parents);
  }
  auto faults = zeros<counter>(on, 1);
  const adjacency<Offset> lists{graph.offsets.data(), graph.neighbours.data(), graph.vertices,
                                std::ssize(graph.neighbours), faults.data()};
  const forest<> trees{parents.data()};
  const auto refuse_faults = [&] {
    if (read_item(on, faults.data()) != 0) check_pattern(on, pattern_of(graph));
  };
  const auto find_giant = [&] {
    const tree_share largest =
        most_common_tree(on, trees, lists.vertices, lists.neighbours, lists.entries);
    // Passing over a tree must save more than uniting the other edges from both ends costs.
    return largest.share > 0.5 ? largest.root : no_giant;
  };
  // With few edges for each vertex, finding the giant costs more than passing over it saves.
  const bool seeks_giant = lists.entries >= 4 * std::int64_t{lists.vertices};
  // A long sorted list starts with one of the first vertices. Their forest fits the cache, and once
  // it is flat the other vertices are given their roots at once.
  const vertex_t head = seeks_giant ? lists.vertices / 8 : 0;
  link_first_neighbours(on, trees, lists, 0, head);
  link_two_neighbours(on, parents, lists, head);
  link_first_neighbours(on, trees, lists, head, lists.vertices);
  refuse_faults();
  vertex_t giant = seeks_giant ? find_giant() : no_giant;
  if (seeks_giant && giant == no_giant) {
    link_two_neighbours(on, parents, lists, lists.vertices);
    giant = find_giant();
  }
  giant == no_giant ? link_the_rest<false>(on, trees, lists, giant)
                    : link_the_rest<true>(on, trees, lists, giant);
  refuse_faults();
}

template void span_symmetric_graph(const this_backend&, view<vertex_t, this_backend>,
                                   csr_graph_view<this_backend, std::int32_t>);
template void span_symmetric_graph(const this_backend&, view<vertex_t, this_backend>,
                                   csr_graph_view<this_backend, std::int64_t>);

}  // namespace skerry::detail
