// An edge with what ranks it in a spanning forest.
#pragma once

#include <skerry/graph.hpp>

namespace skerry::detail {

struct placed_edge {
  edge ends;
  // Its strength, which is 0 without `--weight`.
  double weight;
  // Its order in the input.
  std::int64_t position;
};

}  // namespace skerry::detail
