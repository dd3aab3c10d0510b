// A CSR matrix as the planner sees it, whatever its back end and the width of its offsets.
#pragma once

#include <skerry/matrix.hpp>

#include "backend/scalar.hpp"

namespace skerry::detail {

struct row_pattern {
  index_t rows = 0;
  index_t columns = 0;
  std::int64_t entries = 0;
  // One of the two is null.
  const std::int32_t* narrow_offsets = nullptr;
  const std::int64_t* wide_offsets = nullptr;
  const index_t* indices = nullptr;

  [[nodiscard]] constexpr std::int64_t start(std::int64_t row) const {
    return narrow_offsets != nullptr ? narrow_offsets[row] : wide_offsets[row];
  }
  [[nodiscard]] constexpr std::int64_t length(std::int64_t row) const {
    return start(row + 1) - start(row);
  }
  // The row that holds an entry.
  [[nodiscard]] constexpr std::int64_t row_of(std::int64_t entry) const {
    std::int64_t row = 0;
    for (std::int64_t leap = std::int64_t{1} << 30; leap > 0; leap /= 2) {
      if (row + leap < rows && start(row + leap) <= entry) row += leap;
    }
    return row;
  }
  // The `i`th entry of a fixed sample, in which each is as likely as any other. There are from 1 to
  // 2^32.
  [[nodiscard]] constexpr std::int64_t sampled_entry(std::uint64_t i) const {
    constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    return static_cast<std::int64_t>(((i + 1) * golden_ratio >> 32) * entries >> 32);
  }
  // Calls `visitor(offsets)` with those that there are.
  template <class Visitor>
  auto with_offsets(const Visitor& visitor) const {
    return narrow_offsets != nullptr ? visitor(narrow_offsets) : visitor(wide_offsets);
  }

  friend bool operator==(const row_pattern&, const row_pattern&) = default;
};

template <scalar T>
struct sparse_rows : row_pattern {
  const number<T>* values = nullptr;

  friend bool operator==(const sparse_rows&, const sparse_rows&) = default;
};

template <scalar T, backend B, offset Offset>
sparse_rows<T> rows_of(csr_view<T, B, Offset> matrix) {
  row_pattern pattern{.rows = matrix.rows,
                      .columns = matrix.columns,
                      .entries = std::ssize(matrix.values),
                      .indices = matrix.column_indices.data()};
  if constexpr (std::same_as<Offset, std::int32_t>) {
    pattern.narrow_offsets = matrix.offsets.data();
  } else {
    pattern.wide_offsets = matrix.offsets.data();
  }
  return {pattern, as_numbers(matrix.values.data())};
}

// What CSR stores for so many rows and entries.
constexpr std::int64_t csr_bytes(std::int64_t rows, std::int64_t entries,
                                 std::int64_t value_bytes) {
  constexpr std::int64_t index_bytes = sizeof(index_t);
  return rows * index_bytes + entries * (value_bytes + index_bytes);
}

}  // namespace skerry::detail
