// B M B^T x on the device. A lane keeps its tile in registers while its warp sums the groups and
// applies M, and then multiplies by the same registers.
#pragma once

#include "chain/read_once/meeting_gpu.cuh"
#include "chain/stage.hpp"
#include "chain/tiles/group_sums_gpu.cuh"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// A column may have padding in some of its rows. It is multiplied with the rest, which is harmless
// if the sums come out finite. If not, they are made again from memory, in loops that are kept
// short and not fast, so that they cost the usual way no registers.
template <class Shape, class Number>
struct two_way_tile : held_tile<Shape, Number, row_bits> {
  static constexpr int height = Shape::height;

  __device__ void forth(const tiled<Number>& matrix, const tile_task& task, const Number* x,
                        Number (&sums)[height]) const {
    this->multiply(x, sums);
    if (all_finite(sums)) return;
#pragma unroll
    for (int row = 0; row < height; ++row) {
      sums[row] = {};
#pragma unroll 1
      for (int k = 0; k < Shape::runs; ++k) {
        const Number value = stored(matrix, task, row, k);
        const std::uint32_t index = matrix.indices[task.place(lane_in_warp(), k, Shape::runs)];
        if (!is_padding(value)) sums[row] = sums[row] + value * x[index & row_bits];
      }
    }
  }

  // `inner(row)` is what M made of the group's sums.
  template <class Inner>
  __device__ void back(const tiled<Number>& matrix, const tile_task& task, const Inner& inner,
                       Number (&addends)[Shape::runs]) const {
#pragma unroll
    for (int k = 0; k < Shape::size; ++k) {
      addends[k / height] = addends[k / height] + this->values[k] * inner(k % height);
    }
    if (all_finite(addends)) return;
#pragma unroll
    for (int k = 0; k < Shape::runs; ++k) {
      addends[k] = {};
#pragma unroll 1
      for (int row = 0; row < height; ++row) {
        addends[k] = add_unless_padding(addends[k], stored(matrix, task, row, k), inner(row));
      }
    }
  }

  __device__ Number stored(const tiled<Number>& matrix, const tile_task& task, int row,
                           int column) const {
    return matrix
        .values[task.place(lane_in_warp(), column * height + row, Shape::size, this->per_load)];
  }
};

template <class Shape, class Number>
__global__ void __launch_bounds__(tile_block_size)
    sum_pieces(tiled<Number> pieces, const Number* __restrict__ x) {
  const std::int64_t piece = thread_in_grid() / warp_size;
  if (piece >= pieces.task_count) return;
  const tile_task task = pieces.tasks[piece];
  auto& shared = group_sums<Shape::height, Number>::of_this_warp();
  if (lane_in_warp() < task.tiles) {
    two_way_tile<Shape, Number> tile;
    tile.load(pieces, task);
    Number sums[Shape::height]{};
    tile.forth(pieces, task, x, sums);
    shared.put(task, sums);
  }
  __syncwarp();
  if (lane_in_warp() < Shape::height) {
    pieces.piece_sums[piece * Shape::height + lane_in_warp()] = shared.sum(lane_in_warp());
  }
}

// Multiplies each group's sums by its block of M, in place, a few whole groups at a time.
template <int Height, class Number>
__device__ void apply_blocks(group_sums<Height, Number>& shared, const Number* blocks, int items) {
  constexpr int per_round = warp_size / Height * Height;
  for (int first = 0; first < items; first += per_round) {
    const int item = first + lane_in_warp();
    const bool exists = lane_in_warp() < per_round && item < items;
    Number product{};
#pragma unroll 3
    for (int k = 0; exists && k < Height; ++k) {
      product = add_unless_padding(product, blocks[item * Height + k],
                                   shared.first_part(item - item % Height + k));
    }
    __syncwarp();
    if (exists) shared.first_part(item) = product;
  }
  __syncwarp();
}

// A warp waits for its task, its tiles and x in turn. This spares a later one the first wait.
template <class Number>
__device__ void prefetch_later_task(const tiled<Number>& matrix, std::int64_t number) {
  constexpr int tasks_ahead = 2048;
  if (threadIdx.x == 0 && number + tasks_ahead < matrix.task_count) {
    prefetch(matrix.tasks + number + tasks_ahead);
  }
}

template <class Shape, class Number, class Meeting>
__global__ void __launch_bounds__(tile_block_size, resident_tile_blocks<Number>(7))
    multiply_both_ways(tiled<Number> matrix, sandwich_parts<Number> parts, const Number* x,
                       output<Number> y) {
  constexpr int height = Shape::height;
  const std::int64_t number = thread_in_grid() / warp_size;
  if (number >= matrix.task_count) return;
  const tile_task task = matrix.tasks[number];
  const int lane = lane_in_warp();
  const int items = __popc(task.heads()) * height;
  const auto scale_of = [&](int item) {
    const bool exists = parts.scales != nullptr && item < items;
    return exists ? stream(parts.scales + std::int64_t{task.first_group} * height + item)
                  : Number{};
  };

  auto& shared = group_sums<height, Number>::of_this_warp();
  two_way_tile<Shape, Number> tile;
  Number scale = scale_of(lane);
  if (lane < task.tiles) {
    tile.load(matrix, task);
    Meeting::prepare(tile.indices, y);
    Number sums[height]{};
    tile.forth(matrix, task, x, sums);
    shared.put(task, sums);
  }
  prefetch_later_task(matrix, number);
  __syncwarp();

  for (int item = lane; item < items; item += warp_size, scale = scale_of(item)) {
    const Number sum = task.is_piece != 0
                           ? matrix.piece_sums[std::int64_t{task.heads_or_piece} * height + item]
                           : shared.sum(item);
    shared.first_part(item) =
        parts.scales != nullptr ? add_unless_padding(Number{}, scale, sum) : sum;
  }
  __syncwarp();
  if (parts.blocks != nullptr) {
    apply_blocks(shared, parts.blocks + std::int64_t{task.first_group} * (height * height), items);
  }
  if (lane >= task.tiles) return;

  const int group = __popc(task.heads() << (warp_size - 1 - lane)) - 1;
  Number addends[Shape::runs]{};
  tile.back(
      matrix, task, [&, start = shared.starts[group]](int row) { return shared.parts[row][start]; },
      addends);

  if constexpr (most_meeting<Number> == 2) {
    Meeting::meet(parts.meeting, tile.indices, addends, y);
  }
#pragma unroll
  for (int k = 0; k < Shape::runs; ++k) {
    const std::uint32_t index = tile.indices[k];
    if (role_in(index) == writer_role::only) y.store(index & row_bits, addends[k]);
    if (role_in(index) == writer_role::one_of_many && index != no_run) {
      parts.slot_values[stream(parts.slots + task.place(lane, k, Shape::runs))] = addends[k];
    }
  }
}

// Gives each piece of a long group the sums of the whole group.
template <class Number>
void share_long_sums(const gpu& on, tiled<Number> matrix, int height) {
  sum_long_groups(on, matrix, height, [=] __device__(long_group group, int row, Number sum) {
    for (std::int64_t i = lane_in_warp(); i < group.pieces; i += warp_size) {
      matrix.piece_sums[(group.first_piece + i) * height + row] = sum;
    }
  });
}

// `gather(y)` sums the slots into an output.
template <class Number, class Gather>
void multiply_sandwich(const gpu& on, tile_store<Number>& tiles, sandwich_parts<Number> parts,
                       const Number* x, const output<Number>& y, const Gather& gather) {
  const auto warp_for_each = [](const tiled<Number>& matrix) {
    return geometry{divide_up(matrix.task_count, tasks_per_block), tile_block_size};
  };
  read_once_shapes::visit(tiles.shape(), [&]<class Shape>(Shape /*fixed*/) {
    launch(on, sum_pieces<Shape, Number>, warp_for_each(tiles.pieces()), tiles.pieces(), x);
    share_long_sums(on, tiles.all(), Shape::height);
    auto kernel = multiply_both_ways<Shape, Number, meeting_by_exchange<Number>>;
    if constexpr (std::same_as<Number, double>) {
      // With fewer, clearing y would be much of the time.
      constexpr std::int64_t least_tasks = 2048;
      if (!y.uses_beta && x != y.y && y.x != y.y && tiles.all().task_count >= least_tasks) {
        clear(on, y.y, parts.outputs);
        kernel = multiply_both_ways<Shape, Number, meeting_in_y>;
      }
    }
    launch(on, kernel, warp_for_each(tiles.all()), tiles.all(), parts, x, y);
  });
  gather(y);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
