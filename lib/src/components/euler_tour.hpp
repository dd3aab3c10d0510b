// One walk round all the trees of a forest, in which the vertices below an edge are those between
// its two crossings (Tarjan and Vishkin, 1985).
#pragma once

#include <skerry/graph.hpp>

#include "backend/collectives.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// Arc 2i is edge i as it stands, and arc 2i + 1 is that edge reversed.
using arc_t = std::uint32_t;

struct euler_tour {
  // When the walk takes each arc, counted from 0.
  local_array<std::uint32_t> times;
  // When it starts on each tree, and then the number of arcs.
  local_array<std::uint32_t> tree_starts;
};

// The forest has an edge. Waits.
euler_tour walk_round(const this_backend& on, edge_list_view<this_backend> forest);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
