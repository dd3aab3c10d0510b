// B M B^T x on the host. A group's tiles are still in the first-level cache on the way back.
#pragma once

#include "chain/read_once/addends.hpp"
#include "chain/stage.hpp"
#include "chain/tiles/group_sums_cpu.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// A row has a place for each of two writers. One that no writer uses stays zero.
template <class Number>
inline constexpr int most_meeting = 2;
template <class Number>
inline constexpr int meeting_places_per_row = 2;

template <class Shape, class Number>
std::array<Number, Shape::height> sum_group(const group_tiles<Number>& own, const Number* x) {
  const auto sums = multiply_group<Shape, row_bits, false>(own, x);
  return all_finite(sums) ? sums : multiply_group<Shape, row_bits, true>(own, x);
}

template <int Height, class Number>
void apply_block(const Number* block, Number (&sums)[Height]) {
  Number products[Height]{};
  for (int i = 0; i < Height * Height; ++i) {
    products[i / Height] = add_unless_padding(products[i / Height], block[i], sums[i % Height]);
  }
  std::ranges::copy(products, sums);
}

template <int Height, bool Gaps, class Number>
Number dot_column(const Number* values, const Number (&inner)[Height]) {
  if constexpr (!Gaps && std::floating_point<Number> && Height % 2 == 0) {
    // The compiler does not find this by itself.
    using pair [[gnu::vector_size(2 * sizeof(Number))]] = Number;
    pair sums = pair{values[0], values[1]} * pair{inner[0], inner[1]};
    for (int row = 2; row < Height; row += 2) {
      sums += pair{values[row], values[row + 1]} * pair{inner[row], inner[row + 1]};
    }
    return sums[0] + sums[1];
  } else {
    Number sum{};
    for (int row = 0; row < Height; ++row) {
      sum =
          Gaps ? add_unless_padding(sum, values[row], inner[row]) : sum + values[row] * inner[row];
    }
    return sum;
  }
}

template <class Shape, bool Gaps, class Number>
void write_addends(const group_tiles<Number> own, const Number (&inner)[Shape::height],
                   const sandwich_parts<Number> parts, const Number* x) {
  constexpr int later_rows_bytes = 256;
  static constexpr Number zero{};
  for (int run = 0; run < own.tiles * Shape::runs; ++run) {
    const std::uint32_t index = own.indices[run];
    // Neither the role nor the flag can be predicted, so each is used without a branch.
    const std::int64_t is_second = role_in(index) >= writer_role::second_of_two ? 1 : 0;
    Number* place = parts.meeting + is_second * parts.outputs + (index & row_bits);
    if (role_in(index) == writer_role::one_of_many) [[unlikely]] {
      if (index == no_run) return;
      place = parts.slot_values + parts.slots[own.first_run + run];
    }
    // Later groups mostly touch the rows just after those of this one.
    prefetch_ahead(place, 1, later_rows_bytes);
    prefetch_ahead(x + (index & row_bits), 1, later_rows_bytes);
    const Number* const earlier[]{&zero, place};
    *place = *earlier[(index & follows_own_addend) != 0] +
             dot_column<Shape::height, Gaps>(own.values + run * Shape::height, inner);
  }
}

template <class Shape, class Number>
void multiply_both_ways(const tiled<Number>& matrix, const tile_task task,
                        const sandwich_parts<Number>& parts, const Number* x) {
  constexpr int height = Shape::height;
  for_each_group<Shape>(matrix, task, [&](const group_tiles<Number>& own) {
    std::array<Number, height> sums;
    if (task.is_piece != 0) {
      std::copy_n(matrix.piece_sums + std::int64_t{task.heads_or_piece} * height, height,
                  sums.begin());
    } else {
      sums = sum_group<Shape>(own, x);
    }
    Number inner[height];
    for (int row = 0; row < height; ++row) {
      inner[row] =
          parts.scales == nullptr
              ? sums[row]
              : add_unless_padding(Number{}, parts.scales[std::int64_t{own.group} * height + row],
                                   sums[row]);
    }
    if (parts.blocks != nullptr)
      apply_block(parts.blocks + std::int64_t{own.group} * height * height, inner);
    if (all_finite(inner)) {
      write_addends<Shape, false>(own, inner, parts, x);
    } else {
      write_addends<Shape, true>(own, inner, parts, x);
    }
  });
}

// `gather(y)` sums the slots into an output. y is written last, so it may be x.
template <class Number, class Gather>
void multiply_sandwich(const cpu& on, tile_store<Number>& tiles, sandwich_parts<Number> parts,
                       const Number* x, const output<Number>& y, const Gather& gather) {
  const tiled<Number> matrix = tiles.all();
  read_once_shapes::visit(tiles.shape(), [&]<class Shape>(Shape /*fixed*/) {
    constexpr std::int64_t height = Shape::height;
    for_each_tile_task(on, tiles.pieces(), tasks_per_stretch, [=](const tile_task task) {
      for_each_group<Shape>(matrix, task, [&](const group_tiles<Number>& own) {
        std::ranges::copy(sum_group<Shape>(own, x),
                          matrix.piece_sums + task.heads_or_piece * height);
      });
    });
    sum_long_groups(on, matrix, height, [&](long_group group, int row, Number sum) {
      for (std::int64_t i = 0; i < group.pieces; ++i) {
        matrix.piece_sums[(group.first_piece + i) * height + row] = sum;
      }
    });
    for_each_tile_task(on, matrix, tasks_per_writer(matrix.task_count), [=](const tile_task task) {
      multiply_both_ways<Shape>(matrix, task, parts, x);
    });
  });
  gather(output<Number>{.y = parts.meeting});
  for_each_range(on, parts.outputs, items_per_task, [&](std::int64_t first, std::int64_t last) {
    vectorised([=] {
      y.store_each(first, last, [&](std::int64_t row) {
        return parts.meeting[row] + parts.meeting[parts.outputs + row];
      });
    });
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
