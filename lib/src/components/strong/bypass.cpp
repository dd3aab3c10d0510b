#include "components/strong/bypass.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

// Edges between the same two vertices meet in a table. Where others collide with them they wait for
// a later round, which hashes them another way.
void merge_pairs(open_edges& graph, std::uint64_t round) {
  const edge* edges = graph.edges;
  const forest<> trees = graph.trees;
  const std::uint64_t size = 2 * graph.count;
  local_array<std::uint32_t> table(graph.on, size);
  const auto slot_of = [=, slots = table.data()] SKERRY_PORTABLE(edge ends) {
    const auto [low, high] = std::minmax(ends.source, ends.target);
    return slots + ((hash_with(hash_with(round, low), high) >> 32) * size >> 32);
  };
  for_each_light(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
    relaxed_atomics::store(slot_of(edges[i]), static_cast<std::uint32_t>(i));
  });
  const auto repeat_array =
      tabulate<bool>(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
        const edge own = edges[i];
        const std::int64_t met = *slot_of(own);
        if (met == i) return false;
        const edge other = edges[met];
        if (other.source == own.target && other.target == own.source)
          trees.unite(own.source, own.target);
        return other.source == own.source && other.target == own.target;
      });
  const auto merged = [=] SKERRY_PORTABLE(std::int64_t i) {
    return edge{trees.find(edges[i].source), trees.find(edges[i].target)};
  };
  const auto is_open = [=, repeats = repeat_array.data()] SKERRY_PORTABLE(std::int64_t i) {
    if (repeats[i]) return false;
    const edge ends = merged(i);
    return ends.source != ends.target;
  };
  graph.replace(select<edge>(graph.on, graph.count, is_open, merged));
}

// What becomes of each vertex in a round. A toss picks those that try, and one that tries is
// bypassed by a sole neighbour that does not.
struct fates {
  const sole_neighbours* neighbours;
  std::uint64_t round;

  struct fate {
    // Who has its edges afterwards, or `none` if it is on no cycle.
    vertex_t heir;
    bool by_predecessor = false;
    bool by_successor = false;
  };

  [[nodiscard]] SKERRY_PORTABLE bool tries(vertex_t vertex) const {
    if (hash_with(hash_with(round, vertex), 0) >> 62 == 0) return false;
    return neighbours[vertex].before >= 0 || neighbours[vertex].after >= 0;
  }
  [[nodiscard]] SKERRY_PORTABLE fate of(vertex_t vertex) const {
    const auto [before, after] = neighbours[vertex];
    if (before == sole_neighbours::none || after == sole_neighbours::none)
      return {sole_neighbours::none};
    if (!tries(vertex)) return {vertex};
    if (before >= 0 && !tries(before)) return {before, true, false};
    if (after >= 0 && !tries(after)) return {after, false, true};
    return {vertex};
  }
};

}  // namespace

double bypass_some(open_edges& graph, bypasses& done) {
  const auto before = static_cast<double>(graph.count);
  const std::uint64_t round = hash_with(1, done.rounds.size());
  merge_pairs(graph, round);
  if (done.neighbours.empty())
    done.neighbours = local_array<sole_neighbours>(graph.on, graph.vertices);
  sole_neighbours* neighbours = done.neighbours.data();
  const edge* edges = graph.edges;
  if (graph.count > graph.vertices / 16) {
    for_each_light(graph.on, graph.vertices, [=] SKERRY_PORTABLE(std::int64_t vertex) {
      neighbours[vertex] = {sole_neighbours::none, sole_neighbours::none};
    });
  } else {
    for_each_light(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
      for (const vertex_t end : {edges[i].source, edges[i].target}) {
        relaxed_atomics::store(&neighbours[end].before, +sole_neighbours::none);
        relaxed_atomics::store(&neighbours[end].after, +sole_neighbours::none);
      }
    });
  }
  for_each(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
    const auto [source, target] = edges[i];
    note_neighbour(&neighbours[source].after, target);
    note_neighbour(&neighbours[target].before, source);
  });

  const fates each{neighbours, round};
  const auto moved_array =
      tabulate<edge>(graph.on, graph.count, [=] SKERRY_PORTABLE(std::int64_t i) {
        const auto from = each.of(edges[i].source);
        const auto to = each.of(edges[i].target);
        const bool stays =
            from.heir >= 0 && to.heir >= 0 && !from.by_successor && !to.by_predecessor;
        return stays ? edge{from.heir, to.heir} : edge{-1, -1};
      });
  const edge* moved = moved_array.data();
  done.rounds.push_back(select<moved_edge>(
      graph.on, graph.count,
      [=] SKERRY_PORTABLE(std::int64_t i) {
        return moved[i].source >= 0 &&
               (moved[i].source != edges[i].source || moved[i].target != edges[i].target);
      },
      [=] SKERRY_PORTABLE(std::int64_t i) { return moved_edge{edges[i], moved[i]}; }));
  graph.replace(select<edge>(
      graph.on, graph.count,
      [=] SKERRY_PORTABLE(std::int64_t i) { return moved[i].source != moved[i].target; },
      [=] SKERRY_PORTABLE(std::int64_t i) { return moved[i]; }));
  return static_cast<double>(graph.count) / before;
}

void undo_bypasses(const open_edges& graph, const bypasses& done) {
  const forest<> trees = graph.trees;
  for (std::size_t left = done.rounds.size(); left > 0; --left) {
    const local_array<moved_edge>& round = done.rounds[left - 1];
    const moved_edge* moves = round.data();
    // Roots change while trees are united, so all are compared first.
    const auto inside =
        tabulate<bool>(graph.on, std::ssize(round), [=] SKERRY_PORTABLE(std::int64_t i) {
          return trees.find(moves[i].to.source) == trees.find(moves[i].to.target);
        });
    for_each(graph.on, std::ssize(round),
             [=, is_inside = inside.data()] SKERRY_PORTABLE(std::int64_t i) {
               if (!is_inside[i]) return;
               const auto [from, to] = moves[i];
               if (from.source != to.source) trees.unite(from.source, to.source);
               if (from.target != to.target) trees.unite(from.target, to.target);
             });
  }
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
