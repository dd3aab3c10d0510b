// The kernels that a job runs on a GPU. They queue their work on its stream.
#pragma once

#include "placed_edge.hpp"

#include <optional>

namespace skerry::detail {

#if SKERRY_HAS_CUDA
array<double, gpu> negated(const gpu& device, view<const double, gpu> weights);

// The edges have positions from `first_position` on. `weights` may be empty.
void place_edges(const gpu& device, view<const edge, gpu> edges, view<const double, gpu> weights,
                 std::int64_t first_position, placed_edge* placed);

// The spanning forest of the edges that pass the threshold, in the order of their positions, which
// are from 0 to `last_position`. Waits.
array<placed_edge, gpu> forest_among(const gpu& device, vertex_t vertices,
                                     view<const placed_edge, gpu> edges, std::int64_t last_position,
                                     std::optional<double> threshold, bool weighted);
#endif

}  // namespace skerry::detail
