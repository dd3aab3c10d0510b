// A matrix as one stream of entries, with its rows' ends marked. Rows may have any length, and take
// no offsets.
//
// An entry's code says where its factor is: a column, a column's rank, or its place in a block's
// list, counted from 1. Code 0 is for padding, and its factor is zero. An empty row has one entry
// of padding, so that rows can be counted by their ends. A step is a few entries for each lane, of
// a warp or of the host's vector unit, and a share of work is a few steps.
#pragma once

#include "chain/split_rows.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int entries_per_step = 256;
inline constexpr int stream_lanes = std::same_as<this_backend, cpu> ? 4 : 32;
inline constexpr int entries_per_lane = entries_per_step / stream_lanes;

using wide_code = std::uint32_t;
using local_code = std::uint16_t;
template <class Code>
inline constexpr Code ends_row = Code{1} << (8 * sizeof(Code) - 1);

// Where an item of the stream is stored. The lanes' loads interleave, and on the device each takes
// up to 16 bytes.
constexpr std::int64_t stream_place(std::int64_t slot, int item_bytes) {
  const int per_load =
      std::same_as<this_backend, cpu> ? 1 : std::min(16 / item_bytes, +entries_per_lane);
  const auto in_step = static_cast<int>(slot & (entries_per_step - 1));
  const int lane = in_step / entries_per_lane;
  const int item = in_step % entries_per_lane;
  return slot - in_step + (item / per_load * stream_lanes + lane) * per_load + item % per_load;
}

// The values, or where there are few distinct ones, their places in a table.
template <class Number>
struct stream_values {
  // At most one of these is set. With none, every value is the table's first.
  const Number* plain;
  const std::uint8_t* bytes;
  const std::uint16_t* words;
  const Number* table;
  int table_size;
};

template <class Number, class Code>
struct entry_stream {
  const Code* codes;
  stream_values<Number> values;
};

// A stream whose codes count the items of one array, which is x or a copy of it.
template <class Number>
struct whole_factors {
  std::int64_t steps;
  int steps_per_share;
  const Number* items;
  // The codes below this are kept close to the processor.
  std::uint32_t hot_codes;
};

inline constexpr int entries_per_block = 8192;
inline constexpr int shares_per_block = std::same_as<this_backend, cpu> ? 1 : 8;

// A stream in blocks of steps, each of which first copies the items of x that it lists.
struct block_lists {
  std::int64_t blocks;
  // Each has an item for each block, and one more.
  const std::uint32_t* first_steps;
  const std::uint32_t* first_columns;
  const index_t* columns;
  int longest;

  [[nodiscard]] constexpr std::uint32_t first_step(std::int64_t block, int share) const {
    const std::uint32_t first = first_steps[block];
    return first + (first_steps[block + 1] - first) * share / shares_per_block;
  }
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
