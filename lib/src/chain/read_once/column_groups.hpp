// Groups the columns of B: a body's freedoms, or the blocks of M.
#pragma once

#include "chain/sparse_rows.hpp"
#include "chain/tiles/tasks.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// The tiles are those of B^T, so their height is a group's columns. By falling height.
using read_once_shapes =
    shape_list<fixed_shape<6, 3, 1>, fixed_shape<4, 4, 1>, fixed_shape<3, 3, 1>,
               fixed_shape<2, 4, 1>, fixed_shape<1, 4, 1>, fixed_shape<1, 2, 1>>;

struct column_groups {
  tile_shape shape;
  // The first column of each group, and then the number of columns. A group may be narrower than
  // the shape is high.
  local_array<index_t> firsts;
  local_array<index_t> group_of_column;
};

// The groups whose tiles take the fewest bytes, of those that keep each block of `middle` whole;
// or nothing if it has a block that no shape holds. `rows` has the row of each entry of `b`.
std::optional<column_groups> group_columns(const this_backend& on, row_pattern b,
                                           const local_array<index_t>& rows,
                                           const row_pattern* middle, int value_bytes);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
