#include "device_forest.hpp"

#include "device_steps.hpp"

namespace skerry::detail {

device_forest::device_forest(gpu device, const components_request& request,
                             std::function<vertex_t()> vertices, std::size_t least_gathered)
    : device_(std::move(device)),
      vertices_(std::move(vertices)),
      threshold_(lowest_cut(request)),
      weighted_(has_weights(request)),
      least_gathered_(least_gathered) {}

void device_forest::add(view<const edge, gpu> edges, view<const double, gpu> weights,
                        std::int64_t first_edge) {
  if (count_ + edges.size() > edges_.size()) keep_forest(edges.size());
  const std::int64_t position = file_position_ + first_edge;
  place_edges(device_, edges, weights, position, edges_.data() + count_);
  count_ += edges.size();
  last_position_ = std::max(last_position_, position + std::ssize(edges));
}

void device_forest::keep_forest(std::size_t more) {
  const vertex_t vertices = vertices_();
  const array<placed_edge, gpu> forest = forest_among(
      device_, vertices, edges_.borrow().subview(0, count_), last_position_, threshold_, weighted_);
  count_ = forest.size();
  // It starts small, so that a small graph takes little.
  const std::size_t wanted =
      count_ + more + vertices + std::min(least_gathered_, 4 * edges_.size());
  if (more > 0 && wanted > edges_.size()) edges_ = {device_, wanted};
  copy_bytes(device_, forest.data(), edges_.data(), count_ * sizeof(placed_edge));
}

std::vector<placed_edge> device_forest::finish() && {
  keep_forest(0);
  return to_host(device_, edges_.borrow().subview(0, count_));
}

}  // namespace skerry::detail
