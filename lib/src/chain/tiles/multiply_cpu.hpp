// The product of tiles on the host.
#pragma once

#include "chain/tiles/group_sums_cpu.hpp"
#include "chain/tiles/row_groups.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class Number>
void multiply_tiles(const cpu& on, tile_shape shape, tiled<Number> matrix, group_row_table table,
                    const Number* x, output<Number> y) {
  tile_shapes::visit(shape, [&]<class Shape>(Shape /*fixed*/) {
    for_each_tile_task(on, matrix, tasks_per_stretch, [=](const tile_task task) {
      for_each_group<Shape>(matrix, task, [&](const group_tiles<Number>& own) {
        const auto sums = multiply_group<Shape, no_run, false>(own, x);
        for (int row = 0; row < Shape::height; ++row) {
          if (task.is_piece != 0) {
            matrix.piece_sums[std::int64_t{task.heads_or_piece} * Shape::height + row] = sums[row];
          } else {
            y.store(table.at(own.group, row, Shape::height), sums[row]);
          }
        }
      });
    });
  });
  sum_long_groups(on, matrix, shape.height, [&](long_group group, int row, Number sum) {
    y.store(table.at(group.group, row, shape.height), sum);
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
