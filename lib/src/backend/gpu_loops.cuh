// Kernel launches and parallel loops on the `gpu` back end. None of them waits.
#pragma once

#include "backend/compiler.hpp"
#include "backend/gpu_state.hpp"

#include <algorithm>
#include <cstdint>

namespace skerry::detail {

inline constexpr int warp_size = 32;
inline constexpr unsigned whole_warp = 0xffffffffU;
inline constexpr int default_block_size = 256;

__device__ inline std::int64_t thread_in_grid() {
  return std::int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline std::int64_t threads_in_grid() { return std::int64_t{gridDim.x} * blockDim.x; }
__device__ inline int lane_in_warp() { return static_cast<int>(threadIdx.x % warp_size); }

// Asks L2 for the line that holds an item, and does not wait for it.
__device__ inline void prefetch(const void* item) { asm("prefetch.global.L2 [%0];" ::"l"(item)); }

struct geometry {
  std::int64_t blocks = 1;
  int block_size = default_block_size;
  int shared_bytes = 0;
  // In place of the back end's.
  cudaStream_t stream = nullptr;
};

// Queues a kernel on the back end's stream. No blocks is no work.
template <class... Parameters, class... Arguments>
void launch(const gpu& on, void (*kernel)(Parameters...), geometry shape,
            const Arguments&... arguments) {
  constexpr const char* doing = "launching a kernel";
  if (shape.blocks == 0) return;
  const device_scope scope(on);
  if (shape.shared_bytes > 0) {
    // The limit belongs to the kernel and not to this launch, so every thread sets the same one.
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), doing);
    const int most =
        state_of(on)->shared_bytes_per_block - static_cast<int>(attributes.sharedSizeBytes);
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, most), doing);
  }
  cudaLaunchConfig_t configuration{};
  configuration.gridDim = static_cast<unsigned>(shape.blocks);
  configuration.blockDim = shape.block_size;
  configuration.dynamicSmemBytes = shape.shared_bytes;
  configuration.stream = shape.stream != nullptr ? shape.stream : on.stream();
  check(cudaLaunchKernelEx(&configuration, kernel, arguments...), doing);
}

// A thread takes `Items` items, a block's width apart.
template <int Items, class Body>
__global__ void for_each_kernel(std::int64_t count, Body body) {
  std::int64_t i = std::int64_t{blockIdx.x} * (Items * default_block_size) + threadIdx.x;
#pragma unroll
  for (int item = 0; item < Items; ++item, i += default_block_size) {
    if (i < count) body(i);
  }
}

// Calls `body(i)` for each i below `count`, starting them in about that order. The lanes of a warp
// get neighbouring items.
template <int Items = 1, class Body>
void for_each(const gpu& on, std::int64_t count, const Body& body) {
  launch(on, for_each_kernel<Items, Body>, {divide_up(count, Items * default_block_size)}, count,
         body);
}

// As `for_each`, for a body that does next to nothing.
template <class Body>
void for_each_light(const gpu& on, std::int64_t count, const Body& body) {
  for_each<light_items>(on, count, body);
}

// Cuts 0 to `count` into ranges of `length` and calls `body(first, last)` for each.
template <class Body>
void for_each_range(const gpu& on, std::int64_t count, std::int64_t length, const Body& body) {
  for_each(on, divide_up(count, length), [=] __device__(std::int64_t range) {
    body(range * length, min(count, (range + 1) * length));
  });
}

// Sets bit i of `words` to `holds(i)` for each i below `count`, and clears the rest of the last
// word.
template <class Predicate>
void pack_bits(const gpu& on, std::int64_t count, std::uint32_t* words, const Predicate& holds) {
  for_each_light(on, divide_up(count, warp_size) * warp_size, [=] __device__(std::int64_t i) {
    const std::uint32_t word = __ballot_sync(whole_warp, i < count && holds(i));
    if (lane_in_warp() == 0) words[i / warp_size] = word;
  });
}

template <class T>
void clear(const gpu& on, T* items, std::size_t count) {
  if (count == 0) return;
  const device_scope scope(on);
  check(cudaMemsetAsync(items, 0, count * sizeof(T), on.stream()), "clearing memory");
}

}  // namespace skerry::detail
