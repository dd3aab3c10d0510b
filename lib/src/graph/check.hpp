// The check that an edge list stays inside its graph.
#pragma once

#include <skerry/graph.hpp>

namespace skerry::detail {

// Throws `input_error`, naming the first edge with an end outside the graph. Waits.
template <backend B>
void check_edges(const B& on, edge_list_view<B> graph);

}  // namespace skerry::detail
