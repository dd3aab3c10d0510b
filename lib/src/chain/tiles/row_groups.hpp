// Finds the rows that share a pattern, wherever they are, and the shape of tile that suits them.
#pragma once

#include "chain/stage.hpp"
#include "chain/tiles/tasks.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// Each holds up to 18 values, which a thread has the registers for. The last fits any row.
using tile_shapes = shape_list<fixed_shape<6, 3, 1>, fixed_shape<6, 1, 3>, fixed_shape<4, 4, 1>,
                               fixed_shape<4, 1, 4>, fixed_shape<3, 3, 1>, fixed_shape<3, 1, 3>,
                               fixed_shape<3, 1, 6>, fixed_shape<2, 4, 1>, fixed_shape<2, 2, 2>,
                               fixed_shape<2, 2, 3>, fixed_shape<1, 2, 3>, fixed_shape<1, 4, 2>,
                               fixed_shape<1, 4, 1>>;

struct row_groups {
  tile_shape shape;
  // `shape.height` for each group. Groups come in the order of their first rows.
  local_array<index_t> rows;
  std::int64_t entries;
  std::int64_t bytes;
};

// False where few rows have runs of columns or share their pattern. It costs far less than
// `group_rows`. Waits.
bool may_have_tiles(const this_backend& on, row_pattern matrix);

row_groups group_rows(const this_backend& on, row_pattern matrix, int value_bytes,
                      row_coverage wanted);

// The rows of the groups, as kernels see them. They often rise evenly from group to group, and
// then a page of groups is worked out from its first two, which stay in cache.
struct group_row_table {
  static constexpr int groups_per_page = 128;

  const index_t* rows;
  const std::uint8_t* even_pages;

  [[nodiscard]] constexpr index_t extrapolate(index_t group, int row, int height) const {
    const index_t along = group % groups_per_page;
    const index_t* first = rows + std::int64_t{group - along} * height + row;
    return static_cast<index_t>(static_cast<std::uint32_t>(first[0]) +
                                along * static_cast<std::uint32_t>(first[height] - first[0]));
  }
  [[nodiscard]] constexpr index_t at(index_t group, int row, int height) const {
    return even_pages[group / groups_per_page] != 0 ? extrapolate(group, row, height)
                                                    : rows[std::int64_t{group} * height + row];
  }
};

local_array<std::uint8_t> find_even_pages(const this_backend& on, const row_groups& groups);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
