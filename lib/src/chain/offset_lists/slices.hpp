// Slices of neighbouring rows, each with one list of offsets from a row to its columns.
#pragma once

#include "backend/collectives.hpp"
#include "chain/output.hpp"
#include "chain/packed_values.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int rows_per_slice = 32;

// A step is one offset, and a value or padding for each row.
struct alignas(16) row_slice {
  index_t first_row;
  int steps;
  std::uint32_t first_step;
  // Slices with equal lists point to one copy.
  std::uint32_t list;
};

template <class Number>
struct sliced {
  index_t rows;
  index_t columns;
  const row_slice* slices;
  std::int64_t slice_count;
  const std::int32_t* offsets;
  const Number* values;

  // Padding may point outside x, and is sent to its last item instead.
  [[nodiscard]] constexpr std::uint32_t column_at(std::uint32_t row, std::int32_t offset) const {
    return std::min<std::uint32_t>(row + offset, columns - 1);
  }
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
