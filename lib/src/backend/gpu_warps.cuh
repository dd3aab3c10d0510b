// What the lanes of a warp work out together. Every lane must make each call.
#pragma once

#include "backend/gpu_loops.cuh"

namespace skerry::detail {

// The shuffle tells the compiler that the lanes agree, so it keeps one copy of what follows from
// it.
__device__ inline int warp_in_block() {
  return __shfl_sync(whole_warp, static_cast<int>(threadIdx.x / warp_size), 0);
}

// The sum of this lane's value and those of the lanes before it.
template <class T>
__device__ T sum_through_lane(T value) {
#pragma unroll
  for (int step = 1; step < warp_size; step *= 2) {
    const T before = __shfl_up_sync(whole_warp, value, step);
    if (lane_in_warp() >= step) value += before;
  }
  return value;
}

template <class T>
__device__ T from_last_lane(T value) {
  return __shfl_sync(whole_warp, value, warp_size - 1);
}

template <class T>
__device__ T warp_sum(T value) {
  return from_last_lane(sum_through_lane(value));
}

template <class T>
__device__ T warp_max(T value) {
  for (int step = 1; step < warp_size; step *= 2) {
    value = max(value, __shfl_xor_sync(whole_warp, value, step));
  }
  return value;
}

// Newer devices have an instruction for each of these.
#if __CUDA_ARCH__ >= 800
__device__ inline int warp_sum(int value) { return __reduce_add_sync(whole_warp, value); }
__device__ inline int warp_max(int value) { return __reduce_max_sync(whole_warp, value); }
#endif

}  // namespace skerry::detail
