// The product of slices on the device: a thread for each row, so that both the values and x are
// read coalesced.
#pragma once

#include "chain/numbers.cuh"
#include "chain/offset_lists/slices.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class Number>
__global__ void __launch_bounds__(default_block_size)
    multiply_slice_rows(sliced<Number> matrix, const Number* __restrict__ x, output<Number> y) {
  // This fills the memory system, and suits stencils of 5, 7, 9 and 27 points.
  constexpr int steps_in_flight = 9;
  const std::int64_t number = thread_in_grid() / rows_per_slice;
  if (number >= matrix.slice_count) return;
  const row_slice slice = matrix.slices[number];
  const std::uint32_t row = static_cast<std::uint32_t>(slice.first_row) + lane_in_warp();
  const std::int32_t* offsets = matrix.offsets + slice.list;
  const Number* own =
      matrix.values + std::int64_t{slice.first_step} * rows_per_slice + lane_in_warp();

  Number sum{};
#pragma unroll 1
  for (int left = slice.steps; left > 0; left -= steps_in_flight) {
    Number values[steps_in_flight]{};
    Number factors[steps_in_flight]{};
#pragma unroll
    for (int k = 0; k < steps_in_flight; ++k) {
      if (k < left) values[k] = stream(own + k * rows_per_slice);
    }
#pragma unroll
    for (int k = 0; k < steps_in_flight; ++k) {
      if (k < left) factors[k] = x[matrix.column_at(row, __ldg(offsets + k))];
    }
#pragma unroll
    for (int k = 0; k < steps_in_flight; ++k) sum = add_unless_padding(sum, values[k], factors[k]);
    own += steps_in_flight * rows_per_slice;
    offsets += steps_in_flight;
  }
  if (row < static_cast<std::uint32_t>(matrix.rows)) y.store(row, sum);
}

template <class Number>
void multiply_slices(const gpu& on, sliced<Number> matrix, const Number* x, output<Number> y) {
  launch(on, multiply_slice_rows<Number>,
         {divide_up(matrix.slice_count * rows_per_slice, default_block_size)}, matrix, x, y);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
