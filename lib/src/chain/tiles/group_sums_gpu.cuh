// Multiplies a task's tiles by x on a warp, and sums them for each row of each group.
#pragma once

#include "chain/numbers.cuh"
#include "chain/tiles/tasks.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int tasks_per_block = 4;
inline constexpr int tile_block_size = tasks_per_block * warp_size;

// The blocks that a multiprocessor should hold. Asking for few lets the compiler spend registers on
// having a whole tile in flight, which gains more than further warps do.
template <class Number>
constexpr int resident_tile_blocks(int of_doubles) {
  return sizeof(Number) > sizeof(double) ? of_doubles / 2 : of_doubles;
}

// A lane's tile, in registers. `Mask` is the bits of an index that are its column.
template <class Shape, class Number, std::uint32_t Mask>
struct held_tile {
  static constexpr int per_load =
      tile_shape{Shape::height, Shape::runs, Shape::run_length}.per_load(sizeof(Number));

  std::uint32_t indices[Shape::runs];
  Number values[Shape::size];

  __device__ void load(const tiled<Number>& matrix, const tile_task& task) {
#pragma unroll
    for (int k = 0; k < Shape::runs; ++k) {
      indices[k] = stream(matrix.indices + task.place(lane_in_warp(), k, Shape::runs));
    }
#pragma unroll
    for (int k = 0; k < Shape::size; k += per_load) {
      stream_into<per_load>(values + k,
                            matrix.values + task.place(lane_in_warp(), k, Shape::size, per_load));
    }
  }

  __device__ void multiply(const Number* x, Number (&sums)[Shape::height]) const {
    Number factors[Shape::runs * Shape::run_length]{};
#pragma unroll
    for (int column = 0; column < Shape::runs * Shape::run_length; ++column) {
      const std::uint32_t index = indices[column / Shape::run_length];
      if (index != no_run) factors[column] = (x + (index & Mask))[column % Shape::run_length];
    }
#pragma unroll
    for (int k = 0; k < Shape::size; ++k) {
      sums[k % Shape::height] = sums[k % Shape::height] + values[k] * factors[k / Shape::height];
    }
  }
};

// A warp's shared memory.
template <int Height, class Number>
struct group_sums {
  // The odd length keeps a group's rows in different banks.
  Number parts[Height][tiles_per_task + 1];
  std::uint8_t starts[tiles_per_task + 1];

  __device__ static group_sums& of_this_warp() {
    __shared__ group_sums all[tasks_per_block];
    return all[threadIdx.x / warp_size];
  }

  // Gives the sums of this lane's tile. Only lanes that have a tile call it.
  __device__ void put(const tile_task& task, const Number (&sums)[Height]) {
    const int lane = lane_in_warp();
#pragma unroll
    for (int row = 0; row < Height; ++row) parts[row][lane] = sums[row];
    const std::uint32_t heads_so_far = task.heads() << (warp_size - 1 - lane);
    const int groups_so_far = __popc(heads_so_far);
    if (heads_so_far >> (warp_size - 1) != 0) starts[groups_so_far - 1] = lane;
    if (lane + 1 == task.tiles) starts[groups_so_far] = lane + 1;
  }

  // These take an item: a row of one of the task's groups.
  [[nodiscard]] __device__ Number sum(int item) const {
    const int last = starts[item / Height + 1];
    Number total{};
#pragma unroll 4
    for (int lane = starts[item / Height]; lane < last; ++lane) {
      total = total + parts[item % Height][lane];
    }
    return total;
  }
  __device__ Number& first_part(int item) { return parts[item % Height][starts[item / Height]]; }
};

// A warp for each row of each long group. Every lane calls `finish(group, row, sum)`.
template <class Number, class Finish>
void sum_long_groups(const gpu& on, tiled<Number> matrix, int height, const Finish& finish) {
  for_each(on, matrix.long_group_count * height * warp_size, [=] __device__(std::int64_t thread) {
    const long_group group = matrix.long_groups[thread / warp_size / height];
    const auto row = static_cast<int>(thread / warp_size % height);
    const Number* sums = matrix.piece_sums + std::int64_t{group.first_piece} * height + row;
    Number sum{};
#pragma unroll 4
    for (std::int64_t i = lane_in_warp(); i < group.pieces; i += warp_size)
      sum = sum + sums[i * height];
    finish(group, row, sum_lanes<warp_size>(sum));
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
