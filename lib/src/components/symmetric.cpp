// A spanning forest of a symmetric CSR graph, by Afforest (Sutton, Ben-Nun and Barak, 2018).
//
// Two edges a vertex already link most of a giant component. Its members' other edges need not be
// read: one that leaves the giant is also stored under its other end, and is united from there.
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

// Hanging each vertex under a smaller neighbour makes a forest with no atomics at all. The second
// neighbour shares the first one's cache line, so it is set aside in the same pass.
template <offset Offset>
void link_two_neighbours(const this_backend& on, view<vertex_t, this_backend> parents,
                         adjacency<Offset> graph) {
  const forest<> trees{parents.data()};
  array<vertex_t, this_backend> set_aside(on, parents.size());
  vertex_t* seconds = set_aside.data();
  for_each(on, graph.vertices, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(i);
    const auto [first, last] = graph.list(vertex);
    const vertex_t a = first < last ? graph.neighbour(vertex, first) : vertex;
    const vertex_t b = first + 1 < last ? graph.neighbour(vertex, first + 1) : vertex;
    const vertex_t smaller = a < b ? a : b;
    trees.parents[vertex] = smaller < vertex ? smaller : vertex;
    seconds[vertex] = smaller < vertex ? (a < b ? b : a) : a;
  });
  for_each(on, graph.vertices, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(i);
    if (seconds[vertex] != vertex) trees.unite(vertex, seconds[vertex]);
  });
}

constexpr vertex_t no_giant = -1;

// Unites the remaining edges of each vertex that does not hang directly under `giant`. With no
// giant, both ends of an edge are visited, so the larger alone unites it. The offsets must be
// sound. Waits.
template <offset Offset>
void link_the_rest(const this_backend& on, forest<> trees, adjacency<Offset> graph,
                   vertex_t giant) {
  const auto link = [=] SKERRY_PORTABLE(vertex_t vertex, std::int64_t entry) {
    const vertex_t neighbour = graph.neighbour(vertex, entry);
    if (giant != no_giant || neighbour < vertex) trees.unite(vertex, neighbour);
  };
  // The second neighbour is linked already if it is the smaller end.
  const int linked = giant == no_giant ? 2 : 1;
  array<piece, this_backend> piece_array(on, graph.entries / piece_length);
  auto piece_count = zeros<counter>(on, 1);
  piece* pieces = piece_array.data();
  counter* used = piece_count.data();
  for_each_light(on, graph.vertices, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto vertex = static_cast<vertex_t>(i);
    if (trees.parent(vertex) == giant) return;
    auto [first, last] = graph.list(vertex);
    for (first += linked; last - first >= piece_length; first += piece_length) {
      pieces[relaxed_atomics::fetch_add(used, counter{1})] = {vertex, first};
    }
    for (; first < last; ++first) link(vertex, first);
  });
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
  link_two_neighbours(on, parents, lists);
  refuse_faults();
  flatten(on, parents);
  const tree_share largest =
      most_common_tree(on, trees, lists.vertices, lists.neighbours, lists.entries);
  // Skipping a tree must save more than uniting the other edges from both ends costs.
  link_the_rest(on, trees, lists, largest.share > 0.5 ? largest.root : no_giant);
  refuse_faults();
}

template void span_symmetric_graph(const this_backend&, view<vertex_t, this_backend>,
                                   csr_graph_view<this_backend, std::int32_t>);
template void span_symmetric_graph(const this_backend&, view<vertex_t, this_backend>,
                                   csr_graph_view<this_backend, std::int64_t>);

}  // namespace skerry::detail
