// The product of slices on the host. A step multiplies its values by a stretch of x, with no
// gather.
#pragma once

#include "backend/cpu_vectors.hpp"
#include "chain/offset_lists/slices.hpp"

#include <array>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class Number>
using slice_sums = std::array<Number, rows_per_slice>;

// Multiplies the padding too, which is harmless if every sum comes out finite. Returns whether they
// did, and false if the padding reaches outside x.
template <class Number>
bool multiply_at_speed(const sliced<Number>& matrix, row_slice slice, const Number* x,
                       slice_sums<Number>& result) {
  slice_sums<Number> sums{};
  const Number* values = matrix.values + std::int64_t{slice.first_step} * rows_per_slice;
  for (int step = 0; step < slice.steps; ++step, values += rows_per_slice) {
    const std::int64_t column = std::int64_t{slice.first_row} + matrix.offsets[slice.list + step];
    if (column < 0 || column + rows_per_slice > matrix.columns) return false;
    prefetch_ahead(values, rows_per_slice);
    for (int row = 0; row < rows_per_slice; ++row)
      sums[row] = sums[row] + values[row] * x[column + row];
  }
  result = sums;
  return all_finite(result);
}

template <class Number>
slice_sums<Number> multiply_with_care(const sliced<Number>& matrix, row_slice slice,
                                      const Number* x) {
  slice_sums<Number> sums{};
  const Number* value = matrix.values + std::int64_t{slice.first_step} * rows_per_slice;
  for (int step = 0; step < slice.steps; ++step) {
    for (std::uint32_t row = 0; row < rows_per_slice; ++row) {
      const auto column =
          matrix.column_at(slice.first_row + row, matrix.offsets[slice.list + step]);
      sums[row] = add_unless_padding(sums[row], *value++, x[column]);
    }
  }
  return sums;
}

template <class Number>
void multiply_slices(const cpu& on, sliced<Number> matrix, const Number* x, output<Number> y) {
  constexpr std::int64_t slices_per_task = 64;
  for_each_range(on, matrix.slice_count, slices_per_task,
                 [&](std::int64_t first, std::int64_t last) {
                   vectorised([=] {
                     for (const row_slice slice : std::span(matrix.slices + first, last - first)) {
                       slice_sums<Number> sums;
                       if (!multiply_at_speed(matrix, slice, x, sums))
                         sums = multiply_with_care(matrix, slice, x);
                       const int rows = std::min(rows_per_slice, matrix.rows - slice.first_row);
                       y.store_each(slice.first_row, slice.first_row + rows,
                                    [&](std::int64_t row) { return sums[row - slice.first_row]; });
                     }
                   });
                 });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
