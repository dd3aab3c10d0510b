// Tells, before any work is given to a device, whether it was among the architectures built for.
#include "backend/gpu_state.hpp"

namespace skerry::detail {
namespace {

__global__ void nothing() {}

}  // namespace

bool has_code_for(int device) {
  const device_scope scope(device);
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, nothing);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    cudaGetLastError();
    return false;
  }
  check(status, "loading the kernels");
  return true;
}

}  // namespace skerry::detail
