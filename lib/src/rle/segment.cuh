// What the stages of encoding on the device share: the segment of items that one warp takes.
#pragma once

#include "backend/gpu_packets.cuh"
#include "backend/gpu_warps.cuh"
#include "rle/steps.hpp"

namespace skerry::detail {

// A row is a packet for each lane.
inline constexpr int segment_rows = 8;

template <class Bits>
inline constexpr int row_size = warp_size * packet<Bits>::size;
template <class Bits>
inline constexpr int segment_size = segment_rows * row_size<Bits>;
// The size of a bitmap with a bit for each item.
template <class Bits>
inline constexpr int segment_words = segment_size<Bits> / word_bits;

// Joins the lanes' run ends.
__device__ inline run_ends across_warp(run_ends own) {
  return {warp_sum(own.count), warp_max(own.reach)};
}

}  // namespace skerry::detail
