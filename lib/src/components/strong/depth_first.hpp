// Tarjan's search for strong components, in Pearce's form (2016). Both of its stacks are lists
// through the vertices, so it does not recurse, and threads can search apart in one array.
#pragma once

#include <skerry/graph.hpp>

#include "backend/collectives.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// An edge's index plus one, so that 0 ends a list. Its target may follow in the low bits.
using edge_link = counter;

struct search_node {
  // The earliest visit that it is known to reach: 0 before its own, and `closed` or `leaky` in the
  // end.
  std::uint32_t reach;
  // The vertex below it on its stack, and in the end its label.
  vertex_t link;
  // The first of its edges that has not been seen, with the flags `reaches_back` and `leaks`.
  edge_link unseen;
};

struct depth_first {
  static constexpr std::uint32_t closed = UINT32_MAX;
  // Its component has a path out of the block.
  static constexpr std::uint32_t leaky = closed - 1;
  static constexpr edge_link reaches_back = edge_link{1} << 63;
  static constexpr edge_link leaks = edge_link{1} << 62;
  static constexpr vertex_t bottom = -1;
  static constexpr int vertex_bits = 31;

  const edge* edges;
  // For each edge, the next from the same vertex. Such lists take one pass to make.
  edge_link* siblings;
  // They start as zeros.
  search_node* nodes;
  // `vertex_bits` where links have room for a target, which saves a load at each step. Else 0.
  int target_bits;
  // The search stays among the vertices of this block.
  vertex_t first = 0;
  vertex_t count = max_dimension;
  std::uint32_t reach_outside = leaky;

  // Puts an edge on its source's list. Any number of threads may do so at once.
  template <class Atomics = relaxed_atomics>
  SKERRY_PORTABLE void enlist(std::int64_t index) const {
    const auto [source, target] = edges[index];
    const edge_link link = edge_link(index + 1) << target_bits | (target_bits != 0 ? target : 0);
    siblings[index] = Atomics::exchange(&nodes[source].unseen, link);
  }

  [[nodiscard]] SKERRY_PORTABLE edge_link sibling_of(edge_link link) const {
    return siblings[(link >> target_bits) - 1];
  }
  [[nodiscard]] SKERRY_PORTABLE vertex_t target_of(edge_link link) const {
    return target_bits != 0 ? static_cast<vertex_t>(link & INT32_MAX) : edges[link - 1].target;
  }

  // Labels all that `vertex` reaches.
  SKERRY_PORTABLE void search_from(vertex_t vertex) const {
    if (nodes[vertex].reach != 0) return;
    std::uint32_t visits = 0;
    vertex_t waiting = bottom;
    for (search_node own{++visits, bottom, nodes[vertex].unseen};;) {
      nodes[vertex].reach = own.reach;
      edge_link next = own.unseen % leaks;
      own.unseen -= next;
      for (; next != 0; next = sibling_of(next)) {
        const vertex_t target = target_of(next);
        const std::uint32_t reach =
            outside(target - first, count) ? reach_outside : nodes[target].reach;
        if (reach == 0) break;
        learn(own, reach, reach == leaky ? leaks : 0);
      }
      if (next != 0) {
        nodes[vertex] = {own.reach, own.link, own.unseen | sibling_of(next)};
        const vertex_t child = target_of(next);
        own = {++visits, vertex, nodes[child].unseen};
        vertex = child;
        continue;
      }
      if (own.unseen >= reaches_back) {
        nodes[vertex] = {own.reach, waiting, 0};
        waiting = vertex;
      } else {
        waiting = settle(vertex, own, waiting);
      }
      if (own.link == bottom) return;
      // A settled child's own visit is later than its parent's, so that changes nothing.
      const search_node child = own;
      vertex = child.link;
      own = nodes[vertex];
      learn(own, child.reach, child.unseen & leaks);
    }
  }

  SKERRY_PORTABLE static void learn(search_node& own, std::uint32_t reach, edge_link flags) {
    own.unseen |= flags | edge_link{reach < own.reach} << 63;
    own.reach = reach < own.reach ? reach : own.reach;
  }

  // Labels `root`, and the waiting vertices that were visited since. Returns the first of the
  // others.
  [[nodiscard]] SKERRY_PORTABLE vertex_t settle(vertex_t root, search_node own,
                                                vertex_t waiting) const {
    search_node settled{own.unseen == leaks ? reach_outside : closed, root, 0};
    vertex_t rest = waiting;
    for (; rest != bottom && nodes[rest].reach >= own.reach; rest = nodes[rest].link) {
      settled.link = rest < settled.link ? rest : settled.link;
    }
    while (waiting != rest) {
      const vertex_t below = nodes[waiting].link;
      nodes[waiting] = settled;
      waiting = below;
    }
    nodes[root] = settled;
    return rest;
  }
};

// What a search works in. It may borrow the edges.
struct search_room {
  edge_list<this_backend> sorted;
  local_array<search_node> nodes;
  local_array<edge_link> siblings;
  depth_first search;
};

search_room prepare_search(const this_backend& on, edge_list_view<this_backend> graph);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
