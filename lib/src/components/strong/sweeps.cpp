// The steps that only sweep over the edges, and so need no lists of neighbours.
#include "components/strong/open_edges.hpp"

#include <map>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

constexpr std::uint32_t forward = 1;
constexpr std::uint32_t backward = 2;
constexpr std::int64_t sampled_edges = 1 << 10;

// Of a sample's vertices, the one with the most paths through it.
vertex_t busy_vertex(const open_edges& graph) {
  const auto sample =
      to_host(graph.on, tabulate<edge>(graph.on, sampled_edges,
                                       [edges = graph.edges, count = graph.count] SKERRY_PORTABLE(
                                           std::int64_t i) { return edges[draw(i, count)]; }));
  std::map<vertex_t, std::pair<int, int>> degrees;
  for (const auto [source, target] : sample) {
    degrees[source].first += source != target ? 1 : 0;
    degrees[target].second += source != target ? 1 : 0;
  }
  const auto paths = [](const auto& each) {
    return std::pair(each.second.first * each.second.second, each.second.first);
  };
  return std::ranges::max_element(degrees, {}, paths)->first;
}

// A mark crosses every edge that comes later in the sweep, so a small world needs two or three.
void spread_marks(const open_edges& graph, const local_array<std::uint32_t>& words,
                  vertex_marks<> marks) {
  const edge* edges = graph.edges;
  const std::int64_t count = graph.count;
  for (std::int64_t marked = 2;;) {
    for_each_light(graph.on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
      const auto [source, target] = edges[i];
      const std::uint32_t from = marks.of(source);
      const std::uint32_t to = marks.of(target);
      if ((from & ~to & forward) != 0) marks.add(target, forward);
      if ((to & ~from & backward) != 0) marks.add(source, backward);
    });
    const std::int64_t inside =
        sum_of(graph.on, sampled_edges, [=] SKERRY_PORTABLE(std::int64_t i) {
          const auto [source, target] = edges[draw(i, count)];
          return (marks.of(source) & marks.of(target)) == marks.both;
        });
    // The rest is found sooner among the few edges that are left.
    if (inside >= sampled_edges * 9 / 10) return;
    const std::int64_t before = std::exchange(
        marked, sum_of(graph.on, std::ssize(words),
                       [=] SKERRY_PORTABLE(std::int64_t i) { return count_bits(marks.words[i]); }));
    // Growth that slows means the end, or a deep graph.
    if (marked < before + before / 2) return;
  }
}

}  // namespace

double trim(open_edges& graph) {
  auto words = no_marks(graph.on, graph.vertices);
  const vertex_marks<> marks{words.data()};
  const edge* edges = graph.edges;
  for_each_light(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto [source, target] = edges[i];
    if (source == target) return;
    marks.add_if_new(source, forward);
    marks.add_if_new(target, backward);
  });
  return graph.replace(select<edge>(
      graph.on, graph.count,
      [=] SKERRY_PORTABLE(std::int64_t i) {
        const auto [source, target] = edges[i];
        return source != target && (marks.of(source) & marks.of(target)) == marks.both;
      },
      [=] SKERRY_PORTABLE(std::int64_t i) { return edges[i]; }));
}

double contract_giant(open_edges& graph) {
  const vertex_t pivot = busy_vertex(graph);
  auto words = no_marks(graph.on, graph.vertices);
  const vertex_marks<> marks{words.data()};
  for_each(graph.on, 1, [=] SKERRY_PORTABLE(std::int64_t /*i*/) { marks.add(pivot, marks.both); });
  spread_marks(graph, words, marks);

  const auto is_member = [=] SKERRY_PORTABLE(std::int64_t vertex) {
    return marks.of(static_cast<vertex_t>(vertex)) == marks.both;
  };
  const auto root = static_cast<vertex_t>(first_where(graph.on, pivot, is_member).value_or(pivot));
  const forest<> trees = graph.trees;
  for_each_light(graph.on, graph.vertices, [=] SKERRY_PORTABLE(std::int64_t vertex) {
    if (is_member(vertex)) trees.parents[vertex] = root;
  });
  const auto merged = [=, edges = graph.edges] SKERRY_PORTABLE(std::int64_t i) {
    const auto [source, target] = edges[i];
    return edge{is_member(source) ? root : source, is_member(target) ? root : target};
  };
  const auto is_open = [=] SKERRY_PORTABLE(std::int64_t i) {
    const edge ends = merged(i);
    return ends.source != ends.target;
  };
  return graph.replace(select<edge>(graph.on, graph.count, is_open, merged));
}

bool is_in_order(const open_edges& graph) {
  const edge* edges = graph.edges;
  const auto leads_up = [=] SKERRY_PORTABLE(std::int64_t i) {
    return edges[i].source < edges[i].target;
  };
  const auto leads_down = [=] SKERRY_PORTABLE(std::int64_t i) {
    return edges[i].source > edges[i].target;
  };
  return !first_where(graph.on, graph.count, leads_down) ||
         !first_where(graph.on, graph.count, leads_up);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
