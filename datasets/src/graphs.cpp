// A family is a function from numbered slots to edges. Some slots of a family that `has_gaps` hold
// no edge, which lets it drop or shuffle edges without counting the ones before.
#include <datasets/graphs.hpp>

#include "backend/cpu_loops.hpp"
#include "densities.hpp"
#include "random.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

namespace skerry::datasets {
namespace {

edge make_edge(std::int64_t source, std::int64_t target) {
  return {static_cast<vertex_t>(source), static_cast<vertex_t>(target)};
}

// Chakrabarti, Zhan and Faloutsos, 2004: each level picks a quadrant of the adjacency matrix.
class rmat_graph {
 public:
  static constexpr bool has_gaps = false;

  rmat_graph(const spec& shape, std::uint64_t seed)
      : levels_(static_cast<int>(shape.size)),
        draws_(seed, purpose::edges),
        ids_(shape.vertices(), {seed, purpose::vertex_order}) {}

  [[nodiscard]] std::int64_t slots() const { return edges_per_vertex << levels_; }

  [[nodiscard]] std::optional<edge> at(std::int64_t slot) const {
    std::uint64_t source = 0;
    std::uint64_t target = 0;
    for (int level = 0; level < levels_; level += lanes) {
      const std::uint64_t draw = draws_.bits(slot * max_levels + level);
      const std::uint64_t lower_half = at_least(draw, 0.57 + 0.19);
      const std::uint64_t right_half =
          at_least(draw, 0.57) ^ lower_half ^ at_least(draw, 0.57 + 0.19 + 0.19);
      source |= gather_lanes(lower_half) << level;
      target |= gather_lanes(right_half) << level;
    }
    const std::uint64_t used_levels = (std::uint64_t{1} << levels_) - 1;
    return make_edge(ids_(source & used_levels), ids_(target & used_levels));
  }

 private:
  static constexpr int max_levels = 32;
  // A draw decides four levels at once: each 16-bit lane is a 15-bit fraction under a flag bit.
  static constexpr int lanes = 4;
  static constexpr std::uint64_t lane_ones = 0x0001'0001'0001'0001;
  static constexpr std::uint64_t lane_flags = lane_ones << 15;

  // Flags the lanes whose fraction is at least `threshold`: the others borrow from their flag.
  static constexpr std::uint64_t at_least(std::uint64_t draw, double threshold) {
    const auto steps = static_cast<std::uint64_t>(threshold * (1 << 15));
    return ((draw | lane_flags) - steps * lane_ones) & lane_flags;
  }
  // The four flags as a four-bit number.
  static constexpr std::uint64_t gather_lanes(std::uint64_t flags) {
    return (flags * 0x0000'2000'4000'8001) >> 60;
  }

  int levels_;
  random_stream draws_;
  permutation ids_;
};

class uniform_graph {
 public:
  static constexpr bool has_gaps = false;

  uniform_graph(const spec& shape, std::uint64_t seed)
      : vertices_(shape.vertices()), draws_(seed, purpose::edges) {}

  [[nodiscard]] std::int64_t slots() const { return edges_per_vertex * vertices_; }

  [[nodiscard]] std::optional<edge> at(std::int64_t slot) const {
    return make_edge(draws_.below(2 * slot, vertices_), draws_.below(2 * slot + 1, vertices_));
  }

 private:
  std::int64_t vertices_;
  random_stream draws_;
};

// Each vertex has a slot for the edge to its right, then one for the edge below it.
template <bool HasOneWayStreets>
class grid_graph {
 public:
  static constexpr bool has_gaps = true;

  grid_graph(const spec& shape, std::uint64_t seed)
      : width_(shape.size), draws_(seed, purpose::edges) {}

  [[nodiscard]] std::int64_t slots() const { return 2 * width_ * width_; }

  [[nodiscard]] std::optional<edge> at(std::int64_t slot) const {
    const std::int64_t vertex = slot / 2;
    const bool rightward = slot % 2 == 0;
    const std::int64_t neighbour = vertex + (rightward ? 1 : width_);
    const bool inside = rightward ? neighbour % width_ != 0 : neighbour < width_ * width_;
    if (!inside || (!HasOneWayStreets && !draws_.chance(slot, grid_kept_fraction)))
      return std::nullopt;
    if (HasOneWayStreets && draws_.below(slot, 2) == 0) return make_edge(neighbour, vertex);
    return make_edge(vertex, neighbour);
  }

 private:
  std::int64_t width_;
  random_stream draws_;
};

class path_graph {
 public:
  static constexpr bool has_gaps = false;

  path_graph(const spec& shape, std::uint64_t /*seed*/) : vertices_(shape.vertices()) {}

  [[nodiscard]] std::int64_t slots() const { return vertices_ - 1; }
  [[nodiscard]] static std::optional<edge> at(std::int64_t slot) {
    return make_edge(slot, slot + 1);
  }

 private:
  std::int64_t vertices_;
};

// Each vertex but the first of its group has a slot for its tree edge, to an earlier member, and a
// slot for an extra edge, to any other member.
class cluster_graph {
 public:
  static constexpr bool has_gaps = true;

  cluster_graph(const spec& shape, std::uint64_t seed)
      : vertices_(shape.vertices()), draws_(seed, purpose::edges), cuts_(seed, purpose::groups) {}

  [[nodiscard]] std::int64_t slots() const { return 2 * vertices_; }

  [[nodiscard]] std::optional<edge> at(std::int64_t slot) const {
    const std::int64_t vertex = slot / 2;
    const auto [first, size] = group_of(vertex);
    if (vertex == first) return std::nullopt;
    if (slot % 2 == 0) return make_edge(vertex, first + draws_.below(2 * slot, vertex - first));
    if (!draws_.chance(2 * slot + 1, extra_edge_fraction)) return std::nullopt;
    const std::int64_t other = first + draws_.below(2 * slot, size - 1);
    return make_edge(vertex, other < vertex ? other : other + 1);
  }

 private:
  struct group {
    std::int64_t first;
    std::int64_t size;
  };

  // Every 12 vertices are cut in two, so sizes are uniform from 2 to 10 and a vertex finds its
  // group at once. A power of two leaves 2, 4 or 8 vertices over, which are the last group.
  [[nodiscard]] group group_of(std::int64_t vertex) const {
    constexpr std::int64_t pair_size = smallest_group + largest_group;
    const std::int64_t first = vertex - vertex % pair_size;
    if (first + pair_size > vertices_) return {first, vertices_ - first};
    const std::int64_t cut =
        smallest_group + cuts_.below(first, largest_group - smallest_group + 1);
    return vertex < first + cut ? group{first, cut} : group{first + cut, pair_size - cut};
  }

  std::int64_t vertices_;
  random_stream draws_;
  random_stream cuts_;
};

// `Graph` with its ids, the order of its edges and the direction of each drawn at random.
template <class Graph>
class shuffled {
 public:
  static constexpr bool has_gaps = Graph::has_gaps;

  shuffled(const spec& shape, std::uint64_t seed)
      : graph_(shape, seed),
        ids_(shape.vertices(), {seed, purpose::vertex_order}),
        order_(graph_.slots(), {seed, purpose::edge_order}),
        flips_(seed, purpose::orientation) {}

  [[nodiscard]] std::int64_t slots() const { return graph_.slots(); }

  [[nodiscard]] std::optional<edge> at(std::int64_t slot) const {
    const std::optional<edge> plain = graph_.at(order_(slot));
    if (!plain) return std::nullopt;
    const std::array ends{ids_(plain->source), ids_(plain->target)};
    const std::int64_t flip = flips_.below(slot, 2);
    return make_edge(ends[flip], ends[1 - flip]);
  }

 private:
  Graph graph_;
  permutation ids_;
  permutation order_;
  random_stream flips_;
};

template <class Visitor>
std::int64_t visit_family(const spec& shape, std::uint64_t seed, const Visitor& visit) {
  if (shape.kind == family::rmat) return visit(rmat_graph(shape, seed));
  if (shape.kind == family::uniform) return visit(uniform_graph(shape, seed));
  if (shape.kind == family::grid) return visit(grid_graph<false>(shape, seed));
  if (shape.kind == family::streets) return visit(grid_graph<true>(shape, seed));
  if (shape.kind == family::path) return visit(shuffled<path_graph>(shape, seed));
  return visit(shuffled<cluster_graph>(shape, seed));
}

// Where each block's edges start, then the edge count.
std::vector<std::int64_t> block_starts(const cpu& host, const graph_blocks& graph) {
  std::vector<std::int64_t> starts(graph.blocks() + 1);
  detail::for_each_task(host, graph.blocks(),
                        [&](std::int64_t block) { starts[block + 1] = graph.count_edges(block); });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

}  // namespace

graph_blocks::graph_blocks(std::string_view spec, std::uint64_t seed)
    : spec_(parse_graph_spec(spec)), seed_(seed) {}

std::int64_t graph_blocks::blocks() const {
  const std::int64_t slots =
      visit_family(spec_, seed_, [](const auto& graph) { return graph.slots(); });
  return (slots + max_block_edges - 1) / max_block_edges;
}

std::int64_t graph_blocks::count_edges(const cpu& host) const {
  return block_starts(host, *this).back();
}

std::int64_t graph_blocks::count_edges(std::int64_t block) const {
  return visit_family(spec_, seed_, [block]<class Graph>(const Graph& graph) {
    const std::int64_t first = block * max_block_edges;
    const std::int64_t last = std::min(graph.slots(), first + max_block_edges);
    if (!Graph::has_gaps) return last - first;
    std::int64_t count = 0;
    for (std::int64_t slot = first; slot < last; ++slot) count += graph.at(slot).has_value();
    return count;
  });
}

std::span<edge> graph_blocks::fill(std::int64_t block, std::span<edge> room) const {
  return room.first(visit_family(spec_, seed_, [block, room](const auto& graph) {
    const std::int64_t first = block * max_block_edges;
    const std::int64_t last = std::min(graph.slots(), first + max_block_edges);
    std::int64_t count = 0;
    for (std::int64_t slot = first; slot < last; ++slot) {
      if (const std::optional<edge> found = graph.at(slot)) room[count++] = *found;
    }
    return count;
  }));
}

edge_list<cpu> generate_graph(const cpu& host, std::string_view spec, std::uint64_t seed) {
  const graph_blocks graph(spec, seed);
  const std::vector<std::int64_t> starts = block_starts(host, graph);
  edge_list<cpu> result{graph.vertices(), array<edge, cpu>(host, starts.back())};
  detail::for_each_task(host, graph.blocks(), [&](std::int64_t block) {
    graph.fill(block, std::span(result.edges).subspan(starts[block]));
  });
  return result;
}

}  // namespace skerry::datasets
