// Turns distances on a GPU into the strengths that a sink takes.
#pragma once

#include "edge_sink.hpp"

namespace skerry::detail {

#if SKERRY_HAS_CUDA
// It queues its work on the device's stream, and does not wait.
array<double, gpu> negated(const gpu& device, view<const double, gpu> weights);

inline void add_as_strengths(const components_request& request, const gpu& device,
                             device_id_batch batch, edge_sink& sink) {
  const auto strengths = request.at_most ? negated(device, batch.weights) : array<double, gpu>();
  if (request.at_most) batch.weights = strengths;
  sink.add(batch);
}
#endif

}  // namespace skerry::detail
