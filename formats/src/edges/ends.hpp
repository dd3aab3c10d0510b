// Which columns of a table are the ends of its edges. Where the evidence does not settle that,
// these functions throw the question.
#pragma once

#include "edges/column_names.hpp"

#include <skerry/formats/detail/graph_stream.hpp>

namespace skerry::detail {

struct edge_ends {
  // The column of each id, or of its last part.
  column_pair columns{0, 1};
  // The columns of the parts before that, for an id of several.
  std::array<std::vector<std::size_t>, 2> scopes{};
  // Whether the user or the header named them, so that they need no proof.
  bool is_named = false;
};

// `weight` is a column that the user has said to hold no id.
edge_ends choose_ends(const table_layout& table, const graph_read_options& options,
                      std::optional<std::size_t> weight, const input& content);

// Asks if the sample of rows speaks against reading `ends` as the edges. `rows` are its rows of
// edges.
void check_ends(const table_layout& table, row_span rows, const edge_ends& ends,
                std::optional<std::size_t> weight, const input& content);

}  // namespace skerry::detail
