// Loads and warp sums of real and complex numbers.
#pragma once

#include "backend/gpu_loops.cuh"
#include "backend/scalar.hpp"

namespace skerry::detail {

// Reads part of a matrix, marked as the first thing to evict, so that the caches keep the vectors.
template <class Item>
__device__ Item stream(const Item* item) {
  return __ldcs(item);
}
template <class Real>
__device__ complex_pair<Real> stream(const complex_pair<Real>* item) {
  return {__ldcs(&item->real), __ldcs(&item->imaginary)};
}

template <class Real>
__device__ Real from_lane_xor(Real value, int mask) {
  return __shfl_xor_sync(whole_warp, value, mask);
}
template <class Real>
__device__ complex_pair<Real> from_lane_xor(complex_pair<Real> value, int mask) {
  return {from_lane_xor(value.real, mask), from_lane_xor(value.imaginary, mask)};
}

// The sum over each aligned group of `Lanes` lanes, in all of them. The whole warp calls it.
template <int Lanes, class Number>
__device__ Number sum_lanes(Number value) {
#pragma unroll
  for (int mask = Lanes / 2; mask > 0; mask /= 2) value = value + from_lane_xor(value, mask);
  return value;
}

}  // namespace skerry::detail
