// Reads and writes items 16 bytes at a time, wherever they start and end.
#pragma once

#include "backend/gpu_loops.cuh"

#include <bit>
#include <type_traits>

namespace skerry::detail {

template <class T>
struct alignas(sizeof(uint4)) packet {
  static constexpr int size = sizeof(uint4) / sizeof(T);
  T items[size];

  __device__ static packet of(uint4 bits) { return std::bit_cast<packet>(bits); }
};

// Items counted by their place from the 16-byte boundary at or before the first. The places from
// `first` up to `last` hold them, and no other is touched.
template <class T>
struct packet_span {
  using item = std::remove_const_t<T>;
  static constexpr int packet_size = packet<item>::size;

  int first;
  std::int64_t last;
  T* places;

  packet_span(T* items, std::int64_t count)
      : first(
            static_cast<int>(reinterpret_cast<std::uintptr_t>(items) % sizeof(uint4) / sizeof(T))),
        last(first + count),
        places(items - first) {}

  [[nodiscard]] __device__ bool holds(std::int64_t place, int count = 1) const {
    return place >= first && place + count <= last;
  }

  // The bits of a packet that is known to be held. Its place, as below, is a multiple of its size.
  [[nodiscard]] __device__ uint4 load_held(std::int64_t place) const {
    return __ldg(reinterpret_cast<const uint4*>(places + place));
  }

  // Places that are not held read as 0.
  [[nodiscard]] __device__ uint4 load(std::int64_t place) const
    requires std::unsigned_integral<item>
  {
    if (holds(place, packet_size)) return load_held(place);
    // Two packets at most have items here, so the loop is kept short and not fast.
    __uint128_t bits = 0;
#pragma unroll 1
    for (int i = place < last ? packet_size - 1 : -1; i >= 0; --i) {
      bits = bits << (8 * sizeof(T)) | (holds(place + i) ? places[place + i] : 0);
    }
    return std::bit_cast<uint4>(bits);
  }

  __device__ void store(std::int64_t place, const packet<item>& whole) const {
    if (holds(place, packet_size)) {
      *reinterpret_cast<uint4*>(places + place) = std::bit_cast<uint4>(whole);
      return;
    }
#pragma unroll
    for (int i = 0; i < packet_size; ++i) {
      if (holds(place + i)) places[place + i] = whole.items[i];
    }
  }
};

// A kernel's dynamic shared memory.
template <class T>
__device__ T* dynamic_shared() {
  extern __shared__ uint4 shared_packets[];
  return reinterpret_cast<T*>(shared_packets);
}

}  // namespace skerry::detail
