// Lays out a CSR matrix whose row lengths are known, so that rows can be filled in parallel.
#pragma once

#include <skerry/matrix.hpp>

#include <cstdint>

namespace skerry::datasets {

// The offsets are set; the columns and values are left to fill.
template <class RowLength>
csr_matrix<double, cpu> allocate_rows(const cpu& host, std::int64_t rows, std::int64_t columns,
                                      const RowLength& row_length) {
  array<std::int32_t, cpu> offsets(host, rows + 1);
  offsets[0] = 0;
  for (std::int64_t row = 0; row < rows; ++row) {
    offsets[row + 1] = offsets[row] + static_cast<std::int32_t>(row_length(row));
  }
  const std::size_t entries = offsets[rows];
  return {static_cast<index_t>(rows), static_cast<index_t>(columns), std::move(offsets),
          array<index_t, cpu>(host, entries), array<double, cpu>(host, entries)};
}

}  // namespace skerry::datasets
