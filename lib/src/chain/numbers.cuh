// Loads and warp sums of real and complex numbers.
#pragma once

#include "backend/gpu_warps.cuh"
#include "backend/scalar.hpp"

#include <bit>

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

// Reads an item that no thread writes during the kernel.
template <class Real>
__device__ Real fetch(const Real* item) {
  return __ldg(item);
}
template <class Real>
__device__ complex_pair<Real> fetch(const complex_pair<Real>* item) {
  return {__ldg(&item->real), __ldg(&item->imaginary)};
}

// `Count` items that are loaded as one, in at most 16 bytes.
template <class Item, int Count>
struct alignas(sizeof(Item) * Count) bundle {
  Item items[Count];
};

// Streams `Count` items, from a place that is aligned to their size.
template <int Count, class Item>
__device__ void stream_into(Item* to, const Item* from) {
  using bits = std::conditional_t<
      sizeof(Item) * Count == sizeof(uint4), uint4,
      std::conditional_t<sizeof(Item) * Count == sizeof(uint2), uint2, unsigned>>;
  const auto loaded =
      std::bit_cast<bundle<Item, Count>>(__ldcs(reinterpret_cast<const bits*>(from)));
#pragma unroll
  for (int i = 0; i < Count; ++i) to[i] = loaded.items[i];
}

// Applies a shuffle, which takes real numbers, to any number.
template <class Real, class Shuffle>
__device__ Real shuffled(Real value, const Shuffle& shuffle) {
  return shuffle(value);
}
template <class Real, class Shuffle>
__device__ complex_pair<Real> shuffled(complex_pair<Real> value, const Shuffle& shuffle) {
  return {shuffle(value.real), shuffle(value.imaginary)};
}

template <class Number>
__device__ Number from_lane(Number value, int lane) {
  return shuffled(value, [=](auto part) { return __shfl_sync(whole_warp, part, lane); });
}

template <class Number>
__device__ Number from_lane_xor(Number value, int mask) {
  return shuffled(value, [=](auto part) { return __shfl_xor_sync(whole_warp, part, mask); });
}

// The first `distance` lanes keep their own.
template <class Number>
__device__ Number from_lane_before(Number value, int distance) {
  return shuffled(value, [=](auto part) { return __shfl_up_sync(whole_warp, part, distance); });
}

// The sum over each aligned group of `Lanes` lanes, in all of them. The whole warp calls it.
template <int Lanes, class Number>
__device__ Number sum_lanes(Number value) {
#pragma unroll
  for (int mask = Lanes / 2; mask > 0; mask /= 2) value = value + from_lane_xor(value, mask);
  return value;
}

}  // namespace skerry::detail
