#include "chain/read_once/column_groups.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

constexpr int largest_block = read_once_shapes::all[0].height;

// The first row of each diagonal block, and then the number of rows; or nothing if an entry is
// too far from the diagonal for any block that a shape holds. The rows are sorted.
std::optional<local_array<index_t>> find_blocks(const this_backend& on, row_pattern matrix) {
  const auto lowest = [=] SKERRY_PORTABLE(std::int64_t row) -> std::int64_t {
    return matrix.length(row) == 0 ? row : matrix.indices[matrix.start(row)];
  };
  const auto highest = [=] SKERRY_PORTABLE(std::int64_t row) -> std::int64_t {
    return matrix.length(row) == 0 ? row : matrix.indices[matrix.start(row + 1) - 1];
  };
  const auto reaches_far = [=] SKERRY_PORTABLE(std::int64_t row) {
    return row - lowest(row) >= largest_block || highest(row) - row >= largest_block;
  };
  if (first_where(on, matrix.rows, reaches_far)) return std::nullopt;
  return indices_where<index_t>(
      on, std::int64_t{matrix.rows} + 1, [=] SKERRY_PORTABLE(std::int64_t cut) {
        const std::int64_t last = std::min<std::int64_t>(matrix.rows, cut + largest_block);
        for (std::int64_t row = std::max<std::int64_t>(0, cut - largest_block); row < last; ++row) {
          if (row < cut ? highest(row) >= cut : lowest(row) < cut) return false;
        }
        return true;
      });
}

// Whether a cut at each multiple of `height` leaves every block whole.
bool fit_evenly(const this_backend& on, const local_array<index_t>& blocks, int height) {
  const index_t* firsts = blocks.data();
  return !first_where(on, std::ssize(blocks) - 1, [=] SKERRY_PORTABLE(std::int64_t i) {
    return firsts[i] / height != (firsts[i + 1] - 1) / height;
  });
}

bool fit_singly(const this_backend& on, const local_array<index_t>& blocks, int height) {
  const index_t* firsts = blocks.data();
  return !first_where(on, std::ssize(blocks) - 1, [=] SKERRY_PORTABLE(std::int64_t i) {
    return firsts[i + 1] - firsts[i] > height;
  });
}

// What a product would move with even groups, reckoned from how often a row of B changes group.
template <class Shape>
std::int64_t bytes_with(const this_backend& on, row_pattern b, const index_t* rows,
                        int value_bytes) {
  const std::int64_t runs = sum_of(on, b.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    return i == 0 || rows[i] != rows[i - 1] ||
           b.indices[i] / Shape::height != b.indices[i - 1] / Shape::height;
  });
  // A run gives one addend, which is about a value to write and one to read.
  const std::int64_t run_bytes = (Shape::height + 2) * value_bytes + sizeof(index_t);
  const std::int64_t groups = std::min(runs, divide_up(b.columns, Shape::height));
  const std::int64_t padded = std::max(runs + groups * (Shape::runs - 1) / 2, groups * Shape::runs);
  return padded * run_bytes;
}

column_groups with_firsts(const this_backend& on, tile_shape shape, local_array<index_t> firsts,
                          index_t columns) {
  local_array<index_t> group_array(on, columns);
  index_t* groups = group_array.data();
  const index_t* starts = firsts.data();
  for_each(on, std::ssize(firsts) - 1, [=] SKERRY_PORTABLE(std::int64_t group) {
    for (index_t i = starts[group]; i < starts[group + 1]; ++i)
      groups[i] = static_cast<index_t>(group);
  });
  return {shape, std::move(firsts), std::move(group_array)};
}

local_array<index_t> even_firsts(const this_backend& on, index_t columns, int height) {
  return tabulate<index_t>(on, divide_up(columns, height) + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
    return std::min<std::int64_t>(i * height, columns);
  });
}

}  // namespace

std::optional<column_groups> group_columns(const this_backend& on, row_pattern b,
                                           const local_array<index_t>& rows,
                                           const row_pattern* middle, int value_bytes) {
  std::optional<local_array<index_t>> blocks;
  if (middle != nullptr) {
    blocks = find_blocks(on, *middle);
    if (!blocks) return std::nullopt;
  }

  std::optional<tile_shape> best;
  std::int64_t fewest_bytes = INT64_MAX;
  for (const tile_shape shape : read_once_shapes::all) {
    if (blocks && !fit_evenly(on, *blocks, shape.height)) continue;
    read_once_shapes::visit(shape, [&]<class Shape>(Shape /*fixed*/) {
      const std::int64_t bytes = bytes_with<Shape>(on, b, rows.data(), value_bytes);
      if (bytes > fewest_bytes) return;
      fewest_bytes = bytes;
      best = shape;
    });
  }
  if (best) return with_firsts(on, *best, even_firsts(on, b.columns, best->height), b.columns);

  // Blocks of mixed sizes are each a group.
  for (const tile_shape shape : read_once_shapes::all) {
    if (blocks && fit_singly(on, *blocks, shape.height)) best = shape;
  }
  if (!best || !blocks) return std::nullopt;
  return with_firsts(on, *best, std::move(*blocks), b.columns);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
