// What a `gpu` holds, and the checks that every CUDA call goes through.
#pragma once

#include <skerry/backend.hpp>

#include <cuda_runtime_api.h>

namespace skerry::detail {

struct gpu_state {
  explicit gpu_state(int device_number);
  gpu_state(const gpu_state&) = delete;
  gpu_state& operator=(const gpu_state&) = delete;
  ~gpu_state();

  int device;
  cudaStream_t stream = nullptr;
  bool owns_stream = false;
  cudaMemPool_t pool = nullptr;

  int multiprocessors = 0;
  int shared_bytes_per_block = 0;  // The most that a kernel can ask for.
  int cache_bytes = 0;             // L2.
};

// Tries to load one of this build's kernels on a device.
cudaError_t load_kernels(int device);

// Whether a status means that the build has no machine code for a device, and no PTX that its
// driver can compile.
constexpr bool lacks_code(cudaError_t status) {
  return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorJitCompilerNotFound || status == cudaErrorUnsupportedPtxVersion ||
         status == cudaErrorJitCompilationDisabled;
}

// Throws the exception that fits `status`, unless it is success. `doing` completes "while ...".
void check(cudaError_t status, const char* doing);

// Makes a device current for the calling thread, and puts the caller's choice back afterwards.
class device_scope {
 public:
  explicit device_scope(int device) noexcept;
  explicit device_scope(const gpu& on) noexcept : device_scope(on.device()) {}
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope();

 private:
  int previous_ = -1;
};

}  // namespace skerry::detail
