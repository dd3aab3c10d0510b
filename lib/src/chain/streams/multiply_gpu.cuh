// The product of an entry stream on the device. L2 serves random reads at a fraction of the rate at
// which entries stream in, so as much of x as can be is read from shared memory.
#pragma once

#include "backend/gpu_packets.cuh"
#include "chain/streams/entry_stream.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int stream_block_size = 1024;

// The room for a dictionary and the hot part of x. The rest is left to the warps' sums, and to L1,
// which holds the loads that are in flight.
template <class Number>
std::int64_t hot_items(const gpu& on) {
  return state_of(on)->shared_bytes_per_block * 5 / 6 / sizeof(Number) - stream_block_size;
}

// Streams a lane's items of one step.
template <class Item>
__device__ void load_step(const Item* items, std::int64_t step, Item (&own)[entries_per_lane]) {
  constexpr int per_load = std::min<int>(sizeof(uint4) / sizeof(Item), +entries_per_lane);
  const Item* first = items + step * entries_per_step + lane_in_warp() * per_load;
#pragma unroll
  for (int k = 0; k < entries_per_lane; k += per_load)
    stream_into<per_load>(own + k, first + k * warp_size);
}

template <class Item, class Number>
__device__ void look_up_step(const Item* items, const Number* table, std::int64_t step,
                             Number (&own)[entries_per_lane]) {
  Item places[entries_per_lane];
  load_step(items, step, places);
#pragma unroll
  for (int k = 0; k < entries_per_lane; ++k) own[k] = table[places[k]];
}

template <class Number>
__device__ void load_values(const stream_values<Number>& values, const Number* table,
                            std::int64_t step, Number (&own)[entries_per_lane]) {
  if (values.plain != nullptr) return load_step(values.plain, step, own);
  if (values.bytes != nullptr) return look_up_step(values.bytes, table, step, own);
  if (values.words != nullptr) return look_up_step(values.words, table, step, own);
#pragma unroll
  for (Number& each : own) each = table[0];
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

// A block's shared memory.
template <class Number>
struct stream_memory {
  // A place for each lane, through which a warp deals out its finished sums to be stored together.
  Number* sums;
  Number* table;
  Number* factors;

  static int bytes(int block_size, const stream_values<Number>& values, std::int64_t factors) {
    return static_cast<int>((block_size + values.table_size + factors) * sizeof(Number));
  }

  // The block must meet at a barrier before it reads any of it.
  __device__ explicit stream_memory(const stream_values<Number>& values)
      : sums(dynamic_shared<Number>() + threadIdx.x / warp_size * warp_size),
        table(dynamic_shared<Number>() + blockDim.x),
        factors(table + values.table_size) {
    for (int i = threadIdx.x; i < values.table_size; i += blockDim.x) table[i] = values.table[i];
    if (threadIdx.x == 0) factors[0] = {};
  }
};

// Puts the sums at which this lane's rows end into the warp's places, from `first` on, as far as
// those go.
template <class Number>
__device__ __forceinline__ void deal_sums(const Number (&sums)[entries_per_lane], unsigned ends,
                                          unsigned first, Number earlier, Number* places) {
  unsigned place = first;
#pragma unroll
  for (int k = 0; k < entries_per_lane; ++k) {
    if ((ends >> k & 1) != 0 && place < warp_size) places[place] = sums[k];
    place += ends >> k & 1;
  }
  if (ends != 0 && lane_in_warp() != 0 && first < warp_size)
    places[first] = earlier + places[first];
}

template <class Number, class Code, class Factor>
__device__ void multiply_share(const entry_stream<Number, Code>& matrix, std::uint32_t step,
                               std::uint32_t last_step, const row_shares<Number>& shares,
                               std::int64_t share, const stream_memory<Number>& memory,
                               const Factor& factor_of, const output<Number>& y) {
  const int lane = lane_in_warp();
  const std::uint32_t head_row = shares.first_rows[share];
  const std::uint32_t last_row = shares.first_rows[share + 1];
  std::uint32_t warp_row = head_row;
  Number carry{};
  for (; step < last_step; ++step) {
    Code codes[entries_per_lane];
    Number sums[entries_per_lane];
    Number factors[entries_per_lane];
    load_step(matrix.codes, step, codes);
    std::uint32_t own_row = warp_row + lane;
    index_t target = own_row < last_row ? shares.row_at(own_row) : 0;
    load_values(matrix.values, memory.table, step, sums);
    unsigned ends = 0;
#pragma unroll
    for (int k = 0; k < entries_per_lane; ++k) {
      factors[k] = factor_of(codes[k] & (ends_row<Code> - 1));
      ends |= codes[k] / ends_row<Code> << k;
    }
    const int ends_so_far = sum_through_lane(__popc(ends));
    warp_row += from_last_lane(ends_so_far);

    Number sum = lane == 0 ? carry : Number{};
#pragma unroll
    for (int k = 0; k < entries_per_lane; ++k) {
      sums[k] = sum + sums[k] * factors[k];
      sum = (ends >> k & 1) != 0 ? Number{} : sums[k];
    }
    sum = sum_since_start(sum, __ballot_sync(whole_warp, ends != 0));
    // A lane's first row may have begun in the lanes before it.
    const Number earlier = from_lane_before(sum, 1);
    carry = from_lane(sum, warp_size - 1);

    for (unsigned first = ends_so_far - __popc(ends); own_row - lane < warp_row;
         first -= warp_size) {
      deal_sums(sums, ends, first, earlier, memory.sums);
      __syncwarp();
      if (own_row == head_row) {
        shares.heads[share] = memory.sums[lane];
      } else if (own_row < warp_row) {
        y.store(target, memory.sums[lane]);
      }
      __syncwarp();
      own_row += warp_size;
      if (own_row < warp_row) target = shares.row_at(own_row);
    }
  }
  if (lane == 0) shares.carries[share] = carry;
}

// A block for each multiprocessor. Its warps work on neighbouring shares, which often read the same
// part of x, so that L1 serves them.
template <class Number>
__global__ void __launch_bounds__(stream_block_size)
    multiply_whole(entry_stream<Number, wide_code> matrix, whole_factors<Number> x,
                   row_shares<Number> shares, output<Number> y) {
  // One run of shares for each block would leave some with all the costly ones.
  constexpr int runs = 4;
  constexpr int warps = stream_block_size / warp_size;
  const stream_memory<Number> memory(matrix.values);
  for (std::uint32_t i = threadIdx.x + 1; i < x.hot_codes; i += stream_block_size) {
    memory.factors[i] = x.items[i - 1];
  }
  __syncthreads();
  const auto factor_of = [&](std::uint32_t code) {
    return code < x.hot_codes ? memory.factors[code] : fetch(x.items + (code - 1));
  };
  const auto run_length = static_cast<std::uint32_t>(divide_up(shares.count, runs * gridDim.x));
  for (std::uint32_t i = warp_in_block(); i < runs * run_length; i += warps) {
    const std::uint32_t share =
        (i / run_length * gridDim.x + blockIdx.x) * run_length + i % run_length;
    if (share >= shares.count) break;
    const std::uint32_t first = share * x.steps_per_share;
    multiply_share(matrix, first,
                   min(static_cast<std::uint32_t>(x.steps), first + x.steps_per_share), shares,
                   share, memory, factor_of, y);
  }
}

template <class Number>
void multiply_stream(const gpu& on, entry_stream<Number, wide_code> matrix, whole_factors<Number> x,
                     row_shares<Number> shares, output<Number> y) {
  launch(on, multiply_whole<Number>,
         {std::min<std::int64_t>(shares.count, state_of(on)->multiprocessors), stream_block_size,
          stream_memory<Number>::bytes(stream_block_size, matrix.values, x.hot_codes)},
         matrix, x, shares, y);
}

// A warp for each of a block's shares.
template <class Number>
__global__ void __launch_bounds__(shares_per_block* warp_size, 4)
    multiply_blocks(entry_stream<Number, local_code> matrix, block_lists lists,
                    const Number* __restrict__ x, row_shares<Number> shares, output<Number> y) {
  constexpr int in_flight = 8;
  const int warp = warp_in_block();
  const std::uint32_t first_step = lists.first_step(blockIdx.x, warp);
  const std::uint32_t last_step = lists.first_step(blockIdx.x, warp + 1);
  const index_t* columns = lists.columns + lists.first_columns[blockIdx.x];
  const auto count =
      static_cast<int>(lists.first_columns[blockIdx.x + 1] - lists.first_columns[blockIdx.x]);
  const stream_memory<Number> memory(matrix.values);
  for (int first = threadIdx.x; first < count; first += in_flight * blockDim.x) {
    index_t own[in_flight]{};
    Number items[in_flight]{};
#pragma unroll
    for (int k = 0, i = first; k < in_flight; ++k, i += blockDim.x) {
      if (i < count) own[k] = stream(columns + i);
    }
#pragma unroll
    for (int k = 0, i = first; k < in_flight; ++k, i += blockDim.x) {
      if (i < count) items[k] = fetch(x + own[k]);
    }
#pragma unroll
    for (int k = 0, i = first; k < in_flight; ++k, i += blockDim.x) {
      if (i < count) memory.factors[i + 1] = items[k];
    }
  }
  __syncthreads();
  multiply_share(
      matrix, first_step, last_step, shares, std::int64_t{blockIdx.x} * shares_per_block + warp,
      memory, [&](std::uint32_t code) { return memory.factors[code]; }, y);
}

template <class Number>
void multiply_stream(const gpu& on, entry_stream<Number, local_code> matrix, block_lists lists,
                     const Number* x, row_shares<Number> shares, output<Number> y) {
  constexpr int block_size = shares_per_block * warp_size;
  launch(on, multiply_blocks<Number>,
         {lists.blocks, block_size,
          stream_memory<Number>::bytes(block_size, matrix.values, lists.longest + 1)},
         matrix, lists, x, shares, y);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
