// The components of a graph at every threshold, in 8 bytes a vertex however many thresholds there
// are. It is the triplet merge tree of Smirnov and Morozov, and is lock-free for any number of
// threads on the host or the device.
//
// An edge's level is the number of thresholds that it passes. A vertex has at most one link, which
// says that it is joined to a smaller vertex at that level and at all below. So the links of a
// level and above are a forest of that level's components, each rooted at its smallest vertex.
//
// A thread that replaces a link goes on to join the new parent and the old one, at the old level.
// So whatever a link has ever said is true once all threads have finished, and loads may be stale.
#pragma once

#include <skerry/types.hpp>

#include "backend/atomics.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// The level in the high half and the parent in the low one. A vertex with no link has 0.
using tree_link = counter;

template <class Atomics = relaxed_atomics>
struct merge_tree {
  tree_link* links;

  // What a vertex links to at `level` or above, or the vertex itself. It takes no branch.
  [[nodiscard]] SKERRY_PORTABLE vertex_t parent(vertex_t vertex, int level) const {
    const tree_link link = Atomics::load(links + vertex);
    return vertex + (parent_in(link) - vertex) * static_cast<vertex_t>(level_in(link) >= level);
  }

  // The smallest vertex of the component at `level`, once joining has ended.
  [[nodiscard]] SKERRY_PORTABLE vertex_t find(vertex_t vertex, int level) const {
    return climb(vertex, Atomics::load(links + vertex), level).vertex;
  }

  // Joins `a` and `b` at `level` and at all below. Level 0 joins nothing.
  SKERRY_PORTABLE void join(vertex_t a, vertex_t b, int level) const {
    while (level > 0) {
      position larger = climb(a, Atomics::load(links + a), level);
      position smaller = climb(b, Atomics::load(links + b), level);
      for (;;) {
        if (larger.vertex == smaller.vertex) return;
        if (larger.vertex < smaller.vertex) {
          const position swapped = larger;
          larger = smaller;
          smaller = swapped;
        }
        const tree_link found = Atomics::compare_exchange(links + larger.vertex, larger.link,
                                                          link_to(smaller.vertex, level));
        if (found == larger.link) break;
        larger = climb(larger.vertex, found, level);
      }
      a = smaller.vertex;
      b = parent_in(larger.link);
      level = level_in(larger.link);
    }
  }

 private:
  struct position {
    vertex_t vertex;
    tree_link link;
  };

  static constexpr tree_link link_to(vertex_t parent, int level) {
    return static_cast<tree_link>(level) << 32 | static_cast<tree_link>(parent);
  }
  static constexpr vertex_t parent_in(tree_link link) { return static_cast<vertex_t>(link); }
  static constexpr int level_in(tree_link link) { return static_cast<int>(link >> 32); }

  // Follows the links of `level` and above, and shortens those whose parent is linked as strongly.
  [[nodiscard]] SKERRY_PORTABLE position climb(vertex_t vertex, tree_link link, int level) const {
    // On a long path, fresh loads let the threads double each other's stride.
    constexpr int short_path = 6;
    for (int hops = 0; level_in(link) >= level; ++hops) {
      const vertex_t next = parent_in(link);
      const tree_link above =
          hops < short_path ? Atomics::load(links + next) : Atomics::load_fresh(links + next);
      if (level_in(above) >= level_in(link)) {
        Atomics::compare_exchange(links + vertex, link, link_to(parent_in(above), level_in(link)));
      }
      vertex = next;
      link = above;
    }
    return {vertex, link};
  }
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
