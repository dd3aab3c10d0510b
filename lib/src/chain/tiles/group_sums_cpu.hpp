// Multiplies the tiles of a group by x on the host. The rows of a tile are the vector's lanes.
#pragma once

#include "backend/cpu_vectors.hpp"
#include "chain/tiles/tasks.hpp"

#include <array>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// The tiles of a group, or of a piece of one.
template <class Number>
struct group_tiles {
  index_t group;
  std::int64_t first_run;
  const std::uint32_t* indices;
  const Number* values;
  int tiles;
};

template <class Shape, class Number, class Visitor>
void for_each_group(const tiled<Number>& matrix, const tile_task& task, const Visitor& visit) {
  index_t group = task.first_group;
  int first = 0;
  for (std::uint64_t ends = (task.heads() ^ 1) | std::uint64_t{1} << task.tiles; ends != 0;
       ends &= ends - 1) {
    const int last = std::countr_zero(ends);
    const std::int64_t first_run = task.place(first, 0, Shape::runs);
    visit(group_tiles<Number>{group++, first_run, matrix.indices + first_run,
                              matrix.values + task.place(first, 0, Shape::size), last - first});
    first = last;
  }
}

// `Mask` is the bits of an index that are its column. `Gaps` says that padding in a run must not be
// multiplied.
template <class Shape, std::uint32_t Mask, bool Gaps, class Number>
std::array<Number, Shape::height> multiply_group(const group_tiles<Number>& own, const Number* x) {
  static constexpr Number nothing[Shape::run_length]{};
  std::array<Number, Shape::height> sums{};
  const Number* value = own.values;
  for (int tile = 0; tile < own.tiles; ++tile) {
    prefetch_ahead(value, Shape::size);
    prefetch_ahead(own.indices + tile * Shape::runs, Shape::runs);
    // Summed apart, so that a tile need not wait for the one before it.
    std::array<Number, Shape::height> parts{};
#pragma GCC unroll 8
    for (int run = 0; run < Shape::runs; ++run) {
      const std::uint32_t index = own.indices[tile * Shape::runs + run];
      const Number* factors = index == no_run ? nothing : x + (index & Mask);
#pragma GCC unroll 8
      for (int column = 0; column < Shape::run_length; ++column, value += Shape::height) {
        for (int row = 0; row < Shape::height; ++row) {
          parts[row] = Gaps ? add_unless_padding(parts[row], value[row], factors[column])
                            : parts[row] + value[row] * factors[column];
        }
      }
    }
    for (int row = 0; row < Shape::height; ++row) sums[row] = sums[row] + parts[row];
  }
  return sums;
}

// Calls `finish(group, row, sum)` for each row of each long group.
template <class Number, class Finish>
void sum_long_groups(const cpu& on, const tiled<Number>& matrix, int height, const Finish& finish) {
  constexpr std::int64_t groups_per_task = 1024;
  const auto sum_groups = [&](std::int64_t first, std::int64_t last) {
    for (const long_group group : std::span(matrix.long_groups + first, last - first)) {
      const Number* sums = matrix.piece_sums + std::int64_t{group.first_piece} * height;
      for (int row = 0; row < height; ++row) {
        Number sum{};
        for (std::int64_t i = 0; i < group.pieces; ++i) sum = sum + sums[i * height + row];
        finish(group, row, sum);
      }
    }
  };
  for_each_range(on, matrix.long_group_count, groups_per_task, sum_groups);
}

// Calls `body(task)` for each task. A thread takes `stretch` of them at a time, in order.
template <class Number, class Body>
void for_each_tile_task(const cpu& on, const tiled<Number>& matrix, std::int64_t stretch,
                        const Body& body) {
  for_each_range(on, matrix.task_count, stretch, [&](std::int64_t first, std::int64_t last) {
    vectorised([=, tasks = matrix.tasks] {
      for (std::int64_t i = first; i < last; ++i) body(tasks[i]);
    });
  });
}

inline constexpr std::int64_t tasks_per_stretch = 64;

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
