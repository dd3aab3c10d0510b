// One host thread's loop over a batch of edges.
#pragma once

#include <skerry/graph.hpp>

#include "components/forest.hpp"

#include <span>

namespace skerry::detail {

// Joins the ends of each edge, which must be inside the forest. Any number of threads may run it on
// one forest at once.
inline void unite_batch(forest<> trees, std::span<const edge> edges) {
  // Parents are fetched this many edges ahead, and grandparents half as many.
  constexpr std::size_t lookahead = 16;
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (i + lookahead < edges.size()) {
      __builtin_prefetch(trees.parents + edges[i + lookahead].source);
      __builtin_prefetch(trees.parents + edges[i + lookahead].target);
      __builtin_prefetch(trees.parents + trees.parent(edges[i + lookahead / 2].source));
      __builtin_prefetch(trees.parents + trees.parent(edges[i + lookahead / 2].target));
    }
    const auto [source, target] = edges[i];
    // Most edges of a dense graph fall inside a tree that is already flat.
    if (trees.parent(source) != trees.parent(target)) trees.unite(source, target);
  }
}

}  // namespace skerry::detail
