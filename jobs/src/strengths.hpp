// Turns distances into the strengths that a sink takes.
#pragma once

#include "device_steps.hpp"
#include "request.hpp"

namespace skerry::detail {

#if SKERRY_HAS_CUDA
// Returns `use(batch)`, for the batch with strengths in place of its weights.
auto with_strengths(const components_request& request, const gpu& device, device_id_batch batch,
                    const auto& use) {
  const auto strengths = request.at_most ? negated(device, batch.weights) : array<double, gpu>();
  if (request.at_most) batch.weights = strengths;
  return use(batch);
}
#endif

// The same on the host.
inline void with_strengths(const components_request& request, id_batch batch,
                           const batch_consumer& use) {
  std::vector<double> strengths(request.at_most ? batch.weights.size() : 0);
  if (request.at_most) std::ranges::transform(batch.weights, strengths.begin(), std::negate());
  if (request.at_most) batch.weights = strengths;
  use(batch);
}

}  // namespace skerry::detail
