// As `forest_builder`, for edges that stay on a GPU. One thread may use it at a time.
#pragma once

#include "forest_builder.hpp"

namespace skerry::detail {

#if SKERRY_HAS_CUDA
class device_forest {
 public:
  // `vertices` tells how many there are so far. A forest is found whenever the new edges number
  // about `least_gathered` more than the vertices.
  device_forest(gpu device, const components_request& request, std::function<vertex_t()> vertices,
                std::size_t least_gathered = 1 << 24);

  // It waits only when the room is full. `weights` may be empty.
  void add(view<const edge, gpu> edges, view<const double, gpu> weights, std::int64_t first_edge);
  void end_file() { file_position_ = last_position_ + 2; }

  [[nodiscard]] std::vector<placed_edge> finish() &&;

 private:
  // Keeps the forest of the edges so far, with room for `more` at least.
  void keep_forest(std::size_t more);

  gpu device_;
  std::function<vertex_t()> vertices_;
  std::optional<double> threshold_;
  bool weighted_;
  std::size_t least_gathered_;
  // A position may be -1.
  std::int64_t file_position_ = 1;
  std::int64_t last_position_ = 0;
  array<placed_edge, gpu> edges_;
  std::size_t count_ = 0;
};
#endif

}  // namespace skerry::detail
