#include "components/euler_tour.hpp"

#include <skerry/components.hpp>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

constexpr arc_t no_arc = UINT32_MAX;

struct arc_list {
  local_array<arc_t> next;
  // The first arc of each tree.
  local_array<arc_t> heads;
};

// An arc into a vertex is followed by the vertex's next arc out. The last arc into a tree's root is
// followed by the first of the next tree.
arc_list link_arcs(const this_backend& on, edge_list_view<this_backend> forest) {
  const edge* edges = forest.edges.data();
  const std::int64_t count = 2 * std::ssize(forest.edges);
  const sorted_keys by_source =
      sort_keys(on, count, forest.vertices, [=] SKERRY_PORTABLE(std::int64_t arc) {
        return arc % 2 == 0 ? edges[arc / 2].source : edges[arc / 2].target;
      });
  const std::uint64_t* sources = by_source.keys.data();
  const std::int64_t* arcs = by_source.origins.data();
  const auto label_array = connected_components(on, forest);
  const vertex_t* labels = label_array.data();
  local_array<arc_t> first_array(on, forest.vertices);
  arc_t* first_arcs = first_array.data();
  const auto head_places = indices_where<arc_t>(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    if (i != 0 && sources[i] == sources[i - 1]) return false;
    first_arcs[sources[i]] = static_cast<arc_t>(arcs[i]);
    return labels[sources[i]] == static_cast<vertex_t>(sources[i]);
  });
  const arc_t* places = head_places.data();
  const std::int64_t trees = std::ssize(head_places);
  arc_list result{
      local_array<arc_t>(on, count),
      tabulate<arc_t>(on, trees, [=] SKERRY_PORTABLE(std::int64_t i) { return arcs[places[i]]; })};
  const arc_t* heads = result.heads.data();
  for_each_light(on, trees, [=] SKERRY_PORTABLE(std::int64_t i) {
    first_arcs[sources[places[i]]] = i + 1 < trees ? heads[i + 1] : no_arc;
  });
  arc_t* next = result.next.data();
  for_each_light(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    const bool is_last = i + 1 == count || sources[i + 1] != sources[i];
    next[arcs[i] ^ 1] = is_last ? first_arcs[sources[i]] : static_cast<arc_t>(arcs[i + 1]);
  });
  return result;
}

// How far it is from a stop to a later one, or to the end.
struct leap {
  std::uint32_t to;
  std::uint32_t length;
};

// Each thread walks from one of some scattered stops to the next. The list of stops is then short
// enough to be ranked by doubling.
local_array<std::uint32_t> rank_list(const this_backend& on, const local_array<arc_t>& next_array,
                                     arc_t head) {
  const std::int64_t count = std::ssize(next_array);
  const arc_t* next = next_array.data();
  const auto is_stop = [=] SKERRY_PORTABLE(std::int64_t arc) {
    return arc == head || hash_with(hash_with(1, arc), 0) >> 58 == 0;
  };
  const auto stop_array = indices_where<arc_t>(on, count, is_stop);
  const arc_t* stops = stop_array.data();
  const std::int64_t stop_count = std::ssize(stop_array);
  // For each arc, the stop before it and how far that is.
  local_array<leap> since_array(on, count);
  local_array<leap> leap_array(on, stop_count);
  leap* since = since_array.data();
  const auto walk = [=, leaps = leap_array.data()] SKERRY_PORTABLE(std::int64_t first,
                                                                   std::int64_t last) {
    for (auto stop = static_cast<std::uint32_t>(first); stop < last; ++stop) {
      std::uint32_t length = 0;
      arc_t arc = stops[stop];
      do {
        since[arc] = {stop, length++};
        arc = next[arc];
      } while (arc != no_arc && !is_stop(arc));
      leaps[stop] = {arc, length};
    }
  };
  for_each_range(on, stop_count, divide_up(items_per_thread, 64), walk);
  for_each_light(on, stop_count, [=, leaps = leap_array.data()] SKERRY_PORTABLE(std::int64_t i) {
    if (leaps[i].to != no_arc) leaps[i].to = since[leaps[i].to].to;
  });
  for (std::int64_t reach = 1; reach < stop_count; reach *= 2) {
    leap_array =
        tabulate<leap>(on, stop_count, [leaps = leap_array.data()] SKERRY_PORTABLE(std::int64_t i) {
          const leap own = leaps[i];
          return own.to == no_arc ? own : leap{leaps[own.to].to, own.length + leaps[own.to].length};
        });
  }
  return tabulate<std::uint32_t>(on, count,
                                 [=, to_end = leap_array.data()] SKERRY_PORTABLE(std::int64_t arc) {
                                   return count - to_end[since[arc].to].length + since[arc].length;
                                 });
}

}  // namespace

euler_tour walk_round(const this_backend& on, edge_list_view<this_backend> forest) {
  const arc_list list = link_arcs(on, forest);
  auto time_array = rank_list(on, list.next, read_item(on, list.heads.data()));
  const std::uint32_t* times = time_array.data();
  const arc_t* heads = list.heads.data();
  const std::int64_t trees = std::ssize(list.heads);
  const std::int64_t arcs = std::ssize(time_array);
  return {std::move(time_array),
          tabulate<std::uint32_t>(on, trees + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
            return i < trees ? times[heads[i]] : arcs;
          })};
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
