// The product of tiles on the device: a warp for each task.
#pragma once

#include "chain/tiles/group_sums_gpu.cuh"
#include "chain/tiles/row_groups.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// What a multiprocessor can hold, where that is 2,048 threads.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
inline constexpr int most_tile_blocks = 16;
#else
inline constexpr int most_tile_blocks = 8;
#endif

// A 3 x 3 tile has too few bytes in flight, and needs few enough registers, to gain from all the
// warps that a multiprocessor holds.
template <class Shape>
inline constexpr bool is_light = std::same_as<Shape, fixed_shape<3, 1, 3>>;

template <class Shape, class Number>
__global__ void __launch_bounds__(tile_block_size,
                                  resident_tile_blocks<Number>(is_light<Shape> ? most_tile_blocks
                                                                               : 8))
    multiply_tasks(tiled<Number> matrix, group_row_table table, const Number* __restrict__ x,
                   output<Number> y) {
  constexpr int height = Shape::height;
  const std::int64_t number = thread_in_grid() / warp_size;
  if (number >= matrix.task_count) return;
  const tile_task task = matrix.tasks[number];
  const int items = __popc(task.heads()) * height;

  // Asked for now, so that the stores do not wait for it.
  const auto row_of = [&](int item) {
    return task.is_piece == 0 && item < items
               ? table.at(task.first_group + item / height, item % height, height)
               : 0;
  };
  const index_t first_row = is_light<Shape> ? row_of(lane_in_warp()) : 0;
  auto& shared = group_sums<height, Number>::of_this_warp();
  if (lane_in_warp() < task.tiles) {
    held_tile<Shape, Number, no_run> tile;
    tile.load(matrix, task);
    Number sums[height]{};
    tile.multiply(x, sums);
    shared.put(task, sums);
  }
  __syncwarp();

  for (int item = lane_in_warp(); item < items; item += warp_size) {
    if (task.is_piece != 0) {
      matrix.piece_sums[std::int64_t{task.heads_or_piece} * height + item] = shared.sum(item);
    } else {
      const index_t row = is_light<Shape> && item < warp_size ? first_row : row_of(item);
      y.store(row, shared.sum(item));
    }
  }
}

template <class Number>
void multiply_tiles(const gpu& on, tile_shape shape, tiled<Number> matrix, group_row_table table,
                    const Number* x, output<Number> y) {
  tile_shapes::visit(shape, [&]<class Shape>(Shape /*fixed*/) {
    launch(on, multiply_tasks<Shape, Number>,
           {divide_up(matrix.task_count, tasks_per_block), tile_block_size}, matrix, table, x, y);
  });
  sum_long_groups(on, matrix, shape.height, [=] __device__(long_group group, int row, Number sum) {
    if (lane_in_warp() == 0) y.store(table.at(group.group, row, shape.height), sum);
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
