// A matrix as one stream of entries, with its rows' ends marked and its columns ranked by use.
//
// An empty row has one entry of padding, so that rows can be counted by their ends. Rank 0 is for
// padding, and its x is zero. A step is a few entries for each lane of a warp, and a share of work
// is a few steps.
#pragma once

#include "chain/split_rows.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int entries_per_lane = 8;
inline constexpr int entries_per_step = 32 * entries_per_lane;
inline constexpr std::uint32_t ends_row = 1U << 31;

// Where an item of the stream is stored. On the device the lanes' 16-byte loads interleave.
constexpr std::int64_t stream_place(std::int64_t position, int item_bytes) {
  if constexpr (std::same_as<this_backend, cpu>) return position;
  const int per_load = 16 / item_bytes;
  const auto in_step = static_cast<int>(position % entries_per_step);
  const int lane = in_step / entries_per_lane;
  const int item = in_step % entries_per_lane;
  return position - in_step + (item / per_load * 32 + lane) * per_load + item % per_load;
}

template <class Number>
struct entry_stream {
  std::int64_t steps;
  int steps_per_share;
  // A column's rank, and `ends_row`.
  const std::uint32_t* codes;
  const Number* values;
  const Number* ranked_x;
  // The ranks below this are kept close to the processor.
  std::uint32_t hot_ranks;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
