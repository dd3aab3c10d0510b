#include <skerry/backend.hpp>
#include <skerry/detail/memory.hpp>

#include "backend/allocation.hpp"
#include "backend/gpu_state.hpp"

#include <cuda.h>

#include <cstdint>

namespace skerry {
namespace detail {
namespace {

std::string cuda_release(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

void require_device(int device) {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw no_gpu_installed("no GPU: the NVIDIA driver is not installed");
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorInsufficientDriver) {
    throw backend_unavailable("no GPU: the NVIDIA driver supports CUDA " + cuda_release(driver) +
                              ", and this build needs " + cuda_release(CUDART_VERSION));
  }
  if (status == cudaErrorNoDevice) throw no_gpu_installed("no GPU: the driver finds no device");
  if (status != cudaSuccess) {
    throw backend_unavailable(std::string("no GPU: ") + cudaGetErrorString(status));
  }
  if (device < 0 || device >= count) {
    throw backend_unavailable("no GPU " + std::to_string(device) + ": this machine has " +
                              std::to_string(count) + ", numbered from 0");
  }
  if (const cudaError_t started = cudaInitDevice(device, 0, 0); started != cudaSuccess) {
    throw backend_unavailable("GPU " + std::to_string(device) +
                              " cannot be used: " + cudaGetErrorString(started));
  }
}

int attribute(cudaDeviceAttr which, int device) {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, device), "reading the device's properties");
  return value;
}

// The runtime cannot tell: it calls device 0 current on a thread that has never used one.
bool thread_has_context() {
  static const auto get_context = [] {
    // The lookup fails for a version past the driver's, and any driver that can run this has 13.0.
    constexpr unsigned oldest_driver = 13000;
    void* function = nullptr;
    cudaGetDriverEntryPointByVersion("cuCtxGetCurrent", &function, oldest_driver,
                                     cudaEnableDefault);
    return reinterpret_cast<decltype(&cuCtxGetCurrent)>(function);
  }();
  CUcontext context = nullptr;
  return get_context != nullptr && get_context(&context) == CUDA_SUCCESS && context != nullptr;
}

void order_streams(int device, cudaStream_t first, cudaStream_t second) {
  constexpr const char* doing = "ordering two streams";
  if (first == second) return;
  const device_scope scope(device);
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), doing);
  const std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> owner(event, &cudaEventDestroy);
  check(cudaEventRecord(event, first), doing);
  check(cudaStreamWaitEvent(second, event, cudaEventWaitDefault), doing);
}

}  // namespace

const std::shared_ptr<gpu_state>& state_of(const gpu& on) noexcept { return on.state_; }

void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Clears it, so that the next launch is not blamed.
  if (status == cudaErrorMemoryAllocation) {
    throw out_of_memory(std::string("out of GPU memory while ") + doing);
  }
  throw device_error(std::string("CUDA failed while ") + doing + ": " + cudaGetErrorString(status));
}

// A failure to switch devices shows in the next CUDA call, which is checked.
device_scope::device_scope(int device) noexcept {
  int current = device;
  cudaGetDevice(&current);
  if (current == device) return;
  // Going back to a device that the thread never used would start CUDA on it.
  if (thread_has_context()) previous_ = current;
  cudaSetDevice(device);
}

device_scope::~device_scope() {
  if (previous_ >= 0) cudaSetDevice(previous_);
}

gpu_state::gpu_state(int device_number) : device(device_number) {
  require_device(device);
  const cudaError_t status = load_kernels(device);
  if (lacks_code(status)) {
    cudaGetLastError();
    const std::string architecture =
        std::to_string(10 * attribute(cudaDevAttrComputeCapabilityMajor, device) +
                       attribute(cudaDevAttrComputeCapabilityMinor, device));
    throw backend_unavailable("this build has no code that GPU " + std::to_string(device) +
                              " can run (" + cudaGetErrorString(status) +
                              "); build again with -DCMAKE_CUDA_ARCHITECTURES=" + architecture);
  }
  check(status, "loading the kernels");
  multiprocessors = attribute(cudaDevAttrMultiProcessorCount, device);
  shared_bytes_per_block = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
  cache_bytes = attribute(cudaDevAttrL2CacheSize, device);
  if (attribute(cudaDevAttrMemoryPoolsSupported, device) == 0) {
    throw backend_unavailable("GPU " + std::to_string(device) + " does not support memory pools");
  }

  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = device;
  check(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
  // Freed memory stays in the pool, so an algorithm's second run never calls on the driver.
  std::uint64_t keep_everything = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keep_everything),
        "creating a memory pool");
}

// CUDA defers both until the work that is still queued has finished.
gpu_state::~gpu_state() {
  if (owns_stream) cudaStreamDestroy(stream);
  cudaMemPoolDestroy(pool);
}

memory<gpu> allocate(const gpu& device, std::size_t count, std::size_t item_bytes) {
  if (count == 0) return {};
  const std::size_t bytes = allocation_bytes(count, item_bytes);
  const device_scope scope(device);
  void* pointer = nullptr;
  const cudaError_t status =
      cudaMallocFromPoolAsync(&pointer, bytes, state_of(device)->pool, device.stream());
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    refuse_allocation("GPU memory", bytes);
  }
  check(status, "allocating memory");
  return {pointer, release<gpu>{state_of(device)}};
}

void release<gpu>::operator()(void* pointer) const noexcept {
  const device_scope scope(state->device);
  cudaFreeAsync(pointer, state->stream);
}

void copy_bytes(const gpu& device, const void* from, void* to, std::size_t bytes) {
  if (bytes == 0) return;
  const device_scope scope(device);
  check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device.stream()), "copying memory");
}

}  // namespace detail

gpu::gpu(int device) : gpu(device, nullptr) {
  const detail::device_scope scope(device);
  detail::check(cudaStreamCreateWithFlags(&state_->stream, cudaStreamNonBlocking),
                "creating a stream");
  state_->owns_stream = true;
}

gpu::gpu(int device, CUstream_st* stream) : state_(std::make_shared<detail::gpu_state>(device)) {
  state_->stream = stream;
}

int gpu::device() const noexcept { return state_->device; }

CUstream_st* gpu::stream() const noexcept { return state_->stream; }

std::string gpu::model() const {
  cudaDeviceProp properties{};
  detail::check(cudaGetDeviceProperties(&properties, device()), "reading the device's properties");
  return properties.name;
}

void gpu::synchronize() const {
  const detail::device_scope scope(*this);
  detail::check(cudaStreamSynchronize(stream()), "waiting for the device");
}

void gpu::wait_for(CUstream_st* other) const { detail::order_streams(device(), other, stream()); }

void gpu::hold_back(CUstream_st* other) const { detail::order_streams(device(), stream(), other); }

void gpu::release_memory() const {
  synchronize();
  detail::check(cudaMemPoolTrimTo(state_->pool, 0), "releasing memory");
}

}  // namespace skerry
