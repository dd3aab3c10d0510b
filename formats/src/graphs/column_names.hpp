// The names that people give to the two ends of an edge.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>

namespace skerry::detail {

using column_pair = std::array<std::size_t, 2>;

struct named_ends {
  column_pair columns{};
  // Whether the names could hardly be ids themselves: `source` and `target`, but not `node1` and
  // `node2`.
  bool unmistakable = false;
};

// The two columns of a header that most likely hold an edge's ends, if it names any.
std::optional<named_ends> find_named_ends(std::span<const std::string> names);

}  // namespace skerry::detail
