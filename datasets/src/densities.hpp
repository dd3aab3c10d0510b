// The proportions that define the workloads, shared by the generators and the size estimates.
#pragma once

#include <algorithm>
#include <cstdint>

namespace skerry::datasets {

// For `rmat` and `uniform`.
inline constexpr std::int64_t edges_per_vertex = 16;
inline constexpr double grid_kept_fraction = 0.7;

inline constexpr std::int64_t smallest_group = 2;
inline constexpr std::int64_t largest_group = 10;
// Edges added to a group for each edge of its tree.
inline constexpr double extra_edge_fraction = 0.4;

inline constexpr std::int64_t stencil_points = 27;

inline constexpr double contacts_per_sphere = 4.44;
// A normal and two tangents.
inline constexpr int rows_per_contact = 3;
// Three of translation, then three of rotation.
inline constexpr int freedoms_per_sphere = 6;

// How many other spheres a hub touches. Half of a pile or more is free to move.
constexpr std::int64_t contacts_per_hub(std::int64_t spheres) {
  constexpr std::int64_t most = 4000;
  return std::min(most, spheres / 4);
}

}  // namespace skerry::datasets
