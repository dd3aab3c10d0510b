// The product with a block of vectors on the device. A few lanes take a piece, each with 16 bytes
// of the block's columns. They read its entries together, and pass them round.
#pragma once

#include "chain/blocks/row_pieces.hpp"
#include "chain/numbers.cuh"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// A lane has as many rows of x in flight.
inline constexpr int least_piece_lanes = 4;
// A wider block is taken in passes, in each of which a warp has two pieces to overlap.
inline constexpr int most_piece_lanes = 16;
inline constexpr int longest_piece = 128;

// Adds the entries that a few lanes hold, from the lane `first` on. Only `length` lanes have one.
template <int Columns, class Number>
__device__ __forceinline__ void add_entries(index_t index, Number value, int first, int lanes,
                                            int length, const Number* __restrict__ x, int width,
                                            bundle<Number, Columns>& sums) {
  using items = bundle<Number, Columns>;
  items factors[least_piece_lanes]{};
#pragma unroll
  for (int k = 0; k < least_piece_lanes; ++k) {
    const std::int64_t row = __shfl_sync(whole_warp, index, first + k, lanes);
    if (first + k < length) factors[k] = *reinterpret_cast<const items*>(x + row * width);
  }
#pragma unroll
  for (int k = 0; k < least_piece_lanes; ++k) {
    const Number scale =
        shuffled(value, [&](auto part) { return __shfl_sync(whole_warp, part, first + k, lanes); });
#pragma unroll
    for (int c = 0; c < Columns; ++c) sums.items[c] = sums.items[c] + scale * factors[k].items[c];
  }
}

template <int Columns, class Number>
__device__ __forceinline__ void store_sums(const pieced<Number>& matrix, row_piece piece,
                                           int column, const bundle<Number, Columns>& sums,
                                           const output<Number>& y) {
  if (piece.target < 0 || y.is_plain()) {
    Number* row = piece.target < 0 ? matrix.partial + std::int64_t{~piece.target} * matrix.width
                                   : y.y + std::int64_t{piece.target} * matrix.width;
    *reinterpret_cast<bundle<Number, Columns>*>(row + column) = sums;
    return;
  }
#pragma unroll
  for (int c = 0; c < Columns; ++c) {
    y.store(piece.target, std::int64_t{piece.target} * matrix.width + column + c, sums.items[c]);
  }
}

template <int Columns, class Number>
__global__ void __launch_bounds__(default_block_size, 4)
    multiply_piece_lanes(pieced<Number> matrix, int lane_bits, const Number* __restrict__ x,
                         output<Number> y) {
  using items = bundle<Number, Columns>;
  const int lanes = 1 << lane_bits;
  const int lane = static_cast<int>(threadIdx.x) & (lanes - 1);
  const std::int64_t number = thread_in_grid() >> lane_bits;
  row_piece piece{};
  if (number < matrix.count) stream_into<1>(&piece, matrix.pieces + number);
  const int longest = warp_max(piece.length);

  for (int column = lane * Columns; column - lane * Columns < matrix.width;
       column += lanes * Columns) {
    const int length = column < matrix.width ? piece.length : 0;
    const Number* own = x + column;
    index_t next_index = 0;
    Number next_value{};
    const auto read_entry = [&](int along) {
      next_value = {};
      if (along >= piece.length) return;
      const std::int64_t entry = piece.first + along;
      next_index = matrix.indices != nullptr ? matrix.indices[entry] : static_cast<index_t>(entry);
      next_value = matrix.indices != nullptr ? matrix.values[entry] : real_number<Number>(1);
    };
    read_entry(lane);
    items sums{};
    for (int first = 0; first < longest; first += lanes) {
      const index_t index = next_index;
      const Number value = next_value;
      read_entry(first + lanes + lane);
#pragma unroll 1
      for (int i = 0; i < min(lanes, longest - first); i += least_piece_lanes) {
        add_entries(index, value, i, lanes, length - first, own, matrix.width, sums);
      }
    }
    if (number < matrix.count && column < matrix.width) store_sums(matrix, piece, column, sums, y);
  }
}

template <class Number>
void multiply_pieces(const gpu& on, pieced<Number> matrix, const Number* x, output<Number> y) {
  constexpr int most_columns = sizeof(uint4) / sizeof(Number);
  const auto is_aligned = [](const Number* items) {
    return reinterpret_cast<std::uintptr_t>(items) % sizeof(uint4) == 0;
  };
  const bool in_bundles = matrix.width % most_columns == 0 && is_aligned(x) && is_aligned(y.y);
  const int wanted = std::clamp(in_bundles ? matrix.width / most_columns : matrix.width,
                                least_piece_lanes, most_piece_lanes);
  const int lane_bits = std::countr_zero(std::bit_ceil(static_cast<unsigned>(wanted)));
  launch(on,
         in_bundles ? multiply_piece_lanes<most_columns, Number> : multiply_piece_lanes<1, Number>,
         {divide_up(matrix.count << lane_bits, default_block_size)}, matrix, lane_bits, x, y);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
