// Tells, before any work is given to a device, whether it was among the architectures built for.
#include "backend/gpu_state.hpp"

namespace skerry::detail {
namespace {

__global__ void nothing() {}

}  // namespace

cudaError_t load_kernels(int device) {
  const device_scope scope(device);
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, nothing);
}

}  // namespace skerry::detail
