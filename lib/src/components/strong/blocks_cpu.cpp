// Where edges join vertices of nearby numbers, as in a mesh or a map, each thread searches a block
// of them. A component of a block is whole unless paths lead into it from outside and out again.
#include "components/strong/depth_first.hpp"
#include "components/strong/open_edges.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

int blocks_for(const cpu& on, edge_list_view<cpu> graph) {
  constexpr int draws = 256;
  constexpr int most_crossing = draws / 16;
  int blocks = std::ssize(graph.edges) > items_per_task && graph.vertices > 0 ? on.threads() : 1;
  for (; blocks > 1; blocks /= 2) {
    const std::int64_t size = divide_up(graph.vertices, blocks);
    int crossing = 0;
    for (int i = 0; i < draws; ++i) {
      const auto [source, target] = graph.edges[draw(i, std::ssize(graph.edges))];
      crossing += source / size != target / size ? 1 : 0;
    }
    if (crossing <= most_crossing) break;
  }
  return blocks;
}

double search_blocks(open_edges& graph, int blocks) {
  const auto size = static_cast<vertex_t>(divide_up(graph.vertices, blocks));
  const edge* edges = graph.edges;
  const auto entrances = select<vertex_t>(
      graph.on, graph.count,
      [=](std::int64_t i) { return edges[i].source / size != edges[i].target / size; },
      [=](std::int64_t i) { return edges[i].target; });
  const search_room room =
      prepare_search(graph.on, {graph.vertices, view<const edge, cpu>(edges, graph.count)});
  const search_node* nodes = room.nodes.data();
  for_each_range(graph.on, graph.vertices, size, [&](std::int64_t first, std::int64_t last) {
    depth_first search = room.search;
    search.first = static_cast<vertex_t>(first);
    search.count = static_cast<vertex_t>(last - first);
    for (const vertex_t each : entrances) {
      if (!outside(each - search.first, search.count)) search.search_from(each);
    }
    // No path leads to the others from outside.
    search.reach_outside = depth_first::closed;
    for (vertex_t vertex = search.first; vertex < last; ++vertex) {
      search.search_from(vertex);
      vertex_t& parent = graph.trees.parents[vertex];
      parent = std::min(parent, nodes[vertex].link);
    }
  });
  const auto merged = [=](std::int64_t i) {
    return edge{nodes[edges[i].source].link, nodes[edges[i].target].link};
  };
  const auto is_open = [=](std::int64_t i) {
    const search_node& from = nodes[edges[i].source];
    const search_node& to = nodes[edges[i].target];
    return std::max(from.reach, to.reach) == depth_first::leaky && from.link != to.link;
  };
  return graph.replace(select<edge>(graph.on, graph.count, is_open, merged));
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
