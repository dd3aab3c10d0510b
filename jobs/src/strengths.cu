#include <skerry/array.hpp>

#include "backend/gpu_loops.cuh"

namespace skerry::detail {

array<double, gpu> negated(const gpu& device, view<const double, gpu> weights) {
  array<double, gpu> strengths(device, weights.size());
  for_each(device, std::ssize(weights),
           [from = weights.data(), to = strengths.data()] __device__(std::int64_t i) {
             to[i] = -from[i];
           });
  return strengths;
}

}  // namespace skerry::detail
