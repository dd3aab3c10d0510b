// Connected components by Boost.Graph, which shares no code with Skerry's.
#pragma once

#include <skerry/graph.hpp>

#include <functional>
#include <vector>

namespace skerry::oracles {

// For each vertex, the smallest vertex of its component. Every edge must lie inside the graph.
std::vector<vertex_t> boost_components(edge_list_view<cpu> graph);
std::vector<vertex_t> boost_strong_components(edge_list_view<cpu> graph);

// `boost_components` in two steps, so that the second can be timed alone: this builds Boost's
// graph, and the function that it returns finds the components.
std::function<std::vector<vertex_t>()> prepare_boost_components(edge_list_view<cpu> graph);

}  // namespace skerry::oracles
