// The tiles of B^T, and the way from each of their columns to y.
//
// A column of a tile is the part of one row of B that lies in one group, and gives that row of y an
// addend. A writer is whatever may sum addends in a fixed order: on the host a stretch of tasks,
// and on the device a single column. What a row's writers have to do depends on how many they are.
#pragma once

#include "chain/derived.hpp"
#include "chain/read_once/column_groups.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

enum class writer_role : std::uint8_t {
  only,
  // Two addends have one sum in either order, so they may meet as they come.
  first_of_two,
  second_of_two,
  // Each writer has a slot, and a second pass sums a row's slots in order.
  one_of_many,
};

// A tile's index holds the row of y, the role, and whether its writer has been to that row before.
inline constexpr int role_shift = 30;
inline constexpr std::uint32_t follows_own_addend = 1U << 29;
inline constexpr std::uint32_t row_bits = follows_own_addend - 1;

constexpr writer_role role_in(std::uint32_t index) {
  return static_cast<writer_role>(index >> role_shift);
}

// The number of writers does not depend on the threads, so neither do the bits.
inline std::int64_t tasks_per_writer(std::int64_t tasks) {
  constexpr std::int64_t most_writers = 256;
  constexpr std::int64_t least_tasks = 32;
  return std::max(least_tasks, divide_up(tasks, most_writers));
}

struct addend_pattern {
  tile_pattern tiles;
  // The groups that have tiles, in the order in which the tasks number them.
  local_array<index_t> groups;
  // Beside each index, its slot. Empty when no row has many writers.
  local_array<std::uint32_t> slots;
  // The rows that have many writers or none, and their slots as the entries of a matrix with one
  // column.
  local_array<index_t> gathered_rows;
  owned_pattern<this_backend> gathering;
};

// `row_array` has the row of each entry of `b`. Rows with more than `most_meeting` writers are
// gathered.
addend_pattern route_addends(const this_backend& on, row_pattern b,
                             const local_array<index_t>& row_array, const column_groups& columns,
                             int value_bytes, int most_meeting);

// What the kernels need beside the tiles.
template <class Number>
struct sandwich_parts {
  // For each group, a factor for each row, and then a matrix by rows. Either may be null.
  const Number* scales;
  const Number* blocks;
  index_t outputs;
  // Where pairs of addends meet.
  Number* meeting;
  const std::uint32_t* slots;
  Number* slot_values;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
