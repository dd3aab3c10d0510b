// Lays a matrix's pattern out as an entry stream, with each of the three kinds of code.
#pragma once

#include "chain/locality.hpp"
#include "chain/packed_values.hpp"
#include "chain/streams/entry_stream.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// Each slot is in the stream's order, and not yet at its `stream_place`.
struct stream_pattern {
  std::int64_t steps;
  local_array<wide_code> codes;
  local_array<source_t> sources;
  // The first row that has not ended before each step, and then the number of rows.
  local_array<index_t> first_rows;
};

// `step_starts` has the position at which each step starts, and then the number of positions; a
// step with fewer than it holds is padded. `ranks` has each column's code, or is null for the
// columns' own order.
stream_pattern fill_stream(const this_backend& on, row_sequence rows,
                           const local_array<std::int64_t>& step_starts, const wide_code* ranks);

// The part of a sample of entries whose column has come before in it. Waits.
double repeated_columns(const this_backend& on, row_pattern matrix, std::int64_t samples);

struct column_ranking {
  // The columns that are used, the most used first.
  local_array<index_t> columns;
  std::int64_t hot_columns;
  std::int64_t hot_entries;
};

// Waits.
column_ranking rank_columns(const this_backend& on, row_pattern matrix, std::int64_t most_hot);

struct whole_stream {
  std::int64_t steps;
  int steps_per_share;
  local_array<wide_code> codes;
  local_array<source_t> sources;
  // For each share.
  local_array<index_t> first_rows;
};

// With no `ranked_columns`, the codes count the columns as they are.
whole_stream stream_whole(const this_backend& on, row_sequence rows,
                          const local_array<index_t>& ranked_columns);

struct block_pattern {
  local_array<std::uint32_t> first_steps;
  local_array<std::uint32_t> first_columns;
  local_array<index_t> columns;
  int longest;

  [[nodiscard]] block_lists borrow() const {
    return {std::ssize(first_steps) - 1, first_steps.data(), first_columns.data(), columns.data(),
            longest};
  }
};

struct local_stream {
  block_pattern blocks;
  local_array<local_code> codes;
  local_array<source_t> sources;
  // For each share.
  local_array<index_t> first_rows;
};

// The longest list of a block, so that several blocks fit a multiprocessor's shared memory, or one
// fits a core's first cache.
constexpr int most_local_columns(int value_bytes) { return (32 << 10) / std::max(value_bytes, 8); }

// Blocks end where regions do, if `region_starts` has any. Waits.
local_stream stream_in_blocks(const this_backend& on, row_sequence rows,
                              const local_array<index_t>& region_starts, int value_bytes);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
