#include "device_steps.hpp"

#include "backend/collectives.hpp"

#include <skerry/spanning_forest.hpp>

namespace skerry::detail {

array<double, gpu> negated(const gpu& device, view<const double, gpu> weights) {
  return tabulate<double>(device, std::ssize(weights),
                          [=] __device__(std::int64_t i) { return -weights.data()[i]; });
}

void place_edges(const gpu& device, view<const edge, gpu> edges, view<const double, gpu> weights,
                 std::int64_t first_position, placed_edge* placed) {
  for_each_light(device, std::ssize(edges), [=] __device__(std::int64_t i) {
    placed[i] = {edges.data()[i], weights.empty() ? 0 : weights.data()[i], first_position + i};
  });
}

array<placed_edge, gpu> forest_among(const gpu& device, vertex_t vertices,
                                     view<const placed_edge, gpu> edges, std::int64_t last_position,
                                     std::optional<double> threshold, bool weighted) {
  if (edges.empty()) return {};
  const placed_edge* const all = edges.data();
  const std::int64_t count = std::ssize(edges);
  const auto by_position = sort_keys(device, count, last_position, [=] __device__(std::int64_t i) {
                             return all[i].position;
                           }).origins;
  const std::int64_t* const order = by_position.data();
  const bool filters = threshold.has_value();
  const double least = threshold.value_or(0);
  // A loop is in no forest.
  const auto ends = tabulate<edge>(device, count, [=] __device__(std::int64_t i) {
    return !filters || all[order[i]].weight >= least ? all[order[i]].ends : edge{0, 0};
  });
  const auto weights =
      tabulate<double>(device, weighted ? count : 0,
                       [=] __device__(std::int64_t i) { return all[order[i]].weight; });
  const auto chosen = spanning_forest(device, edge_list_view<gpu>{vertices, ends}, weights);
  const std::int64_t* const indices = chosen.data();
  return tabulate<placed_edge>(device, std::ssize(chosen),
                               [=] __device__(std::int64_t i) { return all[order[indices[i]]]; });
}

}  // namespace skerry::detail
