// The product of an entry stream on the device. L2 serves random reads at a fraction of the rate at
// which entries stream in, so each multiprocessor keeps the hottest part of x in shared memory.
#pragma once

#include "backend/gpu_packets.cuh"
#include "chain/power_law/entry_stream.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int stream_block_size = 1024;

// The rest is left to L1, which holds the loads that are in flight.
inline std::int64_t hot_bytes(const gpu& on) {
  return state_of(on)->shared_bytes_per_block * 5 / 6;
}

// Streams a lane's items of one step.
template <class Item>
__device__ void load_step(const Item* items, std::int64_t step, Item (&own)[entries_per_lane]) {
  constexpr int per_load = sizeof(uint4) / sizeof(Item);
  const Item* first = items + step * entries_per_step + lane_in_warp() * per_load;
#pragma unroll
  for (int k = 0; k < entries_per_lane; k += per_load)
    stream_into<per_load>(own + k, first + k * warp_size);
}

// The sum of this lane's value and those before it, back to the nearest lane in `starts`.
template <class Number>
__device__ Number sum_since_start(Number value, unsigned starts) {
  const int reach = __clz(static_cast<int>((starts | 1) << (warp_size - 1 - lane_in_warp())));
#pragma unroll
  for (int distance = 1; distance < warp_size; distance *= 2) {
    const Number before = from_lane_before(value, distance);
    if (distance <= reach) value = before + value;
  }
  return value;
}

template <class Number>
__device__ void multiply_share(const entry_stream<Number>& matrix, const row_shares<Number>& shares,
                               std::int64_t share, const Number* hot_x, const output<Number>& y) {
  const index_t head_row = shares.first_rows[share];
  index_t warp_row = head_row;
  Number carry{};
  const std::int64_t last = min(matrix.steps, (share + 1) * matrix.steps_per_share);
  for (std::int64_t step = share * matrix.steps_per_share; step < last; ++step) {
    std::uint32_t codes[entries_per_lane];
    Number values[entries_per_lane];
    Number factors[entries_per_lane];
    load_step(matrix.codes, step, codes);
    load_step(matrix.values, step, values);
    unsigned ends = 0;
#pragma unroll
    for (int k = 0; k < entries_per_lane; ++k) {
      const std::uint32_t rank = codes[k] & ~ends_row;
      factors[k] = rank < matrix.hot_ranks ? hot_x[rank] : fetch(matrix.ranked_x + rank);
      ends |= codes[k] >> 31 << k;
    }
    const int ends_so_far = sum_through_lane(__popc(ends));
    const index_t first_row = warp_row + ends_so_far - __popc(ends);
    warp_row += from_last_lane(ends_so_far);

    // A lane's first row may have begun in the lanes before it, so that sum is held back.
    Number first_sum{};
    Number sum = lane_in_warp() == 0 ? carry : Number{};
    index_t row = first_row;
#pragma unroll
    for (int k = 0; k < entries_per_lane; ++k) {
      sum = sum + values[k] * factors[k];
      if ((ends >> k & 1) == 0) continue;
      if (row == first_row) {
        first_sum = sum;
      } else {
        y.store(row, sum);
      }
      ++row;
      sum = {};
    }
    sum = sum_since_start(sum, __ballot_sync(whole_warp, ends != 0));
    const Number earlier = from_lane_before(sum, 1);
    carry = from_lane(sum, warp_size - 1);
    if (ends == 0) continue;
    if (lane_in_warp() != 0) first_sum = earlier + first_sum;
    if (first_row == head_row) {
      shares.heads[share] = first_sum;
    } else {
      y.store(first_row, first_sum);
    }
  }
  if (lane_in_warp() == 0) shares.carries[share] = carry;
}

// A block for each multiprocessor, whose warps take shares in turn.
template <class Number>
__global__ void __launch_bounds__(stream_block_size)
    multiply_stream_shares(entry_stream<Number> matrix, row_shares<Number> shares,
                           output<Number> y) {
  auto* hot_x = dynamic_shared<Number>();
  for (std::uint32_t i = threadIdx.x; i < matrix.hot_ranks; i += stream_block_size) {
    hot_x[i] = matrix.ranked_x[i];
  }
  __syncthreads();
  for (std::int64_t share = std::int64_t{warp_in_block()} * gridDim.x + blockIdx.x;
       share < shares.count; share += threads_in_grid() / warp_size) {
    multiply_share(matrix, shares, share, hot_x, y);
  }
}

template <class Number>
void multiply_stream(const gpu& on, entry_stream<Number> matrix, row_shares<Number> shares,
                     output<Number> y) {
  launch(on, multiply_stream_shares<Number>,
         {std::min<std::int64_t>(shares.count, state_of(on)->multiprocessors), stream_block_size,
          static_cast<int>(matrix.hot_ranks * sizeof(Number))},
         matrix, shares, y);
}

// Each warp gets several shares, so that none is left with much more than the others.
inline int steps_per_share(std::int64_t steps) {
  constexpr std::int64_t enough_shares = 1 << 14;
  return static_cast<int>(divide_up(steps + 1, enough_shares));
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
