// The product of a dictionary of rows on the device. So little is read from memory that the time is
// that of the instructions. A warp's rows are mostly of one kind, so it multiplies them all as that
// kind, reading each term once, and then redoes the few that are not.
#pragma once

#include "chain/numbers.cuh"
#include "chain/row_dictionary/row_table.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

inline constexpr int rows_per_lane = 4;
inline constexpr int rows_per_warp = rows_per_lane * warp_size;
inline constexpr int kinds_block_size = 128;

template <class Number>
__device__ Number multiply_row(const row_table<Number>& matrix, std::int64_t row, int kind,
                               const Number* x) {
  const int last = __ldg(matrix.first_terms + kind + 1);
  Number sum{};
#pragma unroll 4
  for (int i = __ldg(matrix.first_terms + kind); i < last; ++i) {
    const row_term<Number> term = matrix.terms[i];
    sum = sum + term.value * fetch(x + row + term.offset);
  }
  return sum;
}

// Returns false if that kind would reach outside x from some of the warp's rows.
template <class Number>
__device__ bool multiply_as_kind(const row_table<Number>& matrix, std::int64_t warp_row, int kind,
                                 const Number* x, Number (&sums)[rows_per_lane]) {
  const row_reach reach = matrix.reaches[kind];
  if (warp_row + reach.least < 0 || warp_row + rows_per_warp + reach.most > matrix.columns)
    return false;
  const Number* own = x + warp_row + lane_in_warp();
  const int last = __ldg(matrix.first_terms + kind + 1);
#pragma unroll 2
  for (int i = __ldg(matrix.first_terms + kind); i < last; ++i) {
    const row_term<Number> term = matrix.terms[i];
#pragma unroll
    for (int r = 0; r < rows_per_lane; ++r) {
      sums[r] = sums[r] + term.value * fetch(own + term.offset + r * warp_size);
    }
  }
  return true;
}

template <class Number>
__global__ void __launch_bounds__(kinds_block_size)
    multiply_kinds(row_table<Number> matrix, const Number* __restrict__ x, output<Number> y) {
  const std::int64_t warp_row = thread_in_grid() / warp_size * rows_per_warp;
  const std::int64_t first_row = warp_row + lane_in_warp();
  int kinds[rows_per_lane];
#pragma unroll
  for (int r = 0; r < rows_per_lane; ++r) {
    const std::int64_t row = first_row + r * warp_size;
    kinds[r] = row < matrix.rows ? stream(matrix.kinds + row) : -1;
  }
  // Three rows vote.
  const int early = from_lane(kinds[0], 21);
  int common = early == from_lane(kinds[3], 11) ? early : from_lane(kinds[2], 2);
  Number sums[rows_per_lane]{};
  if (common >= 0 && !multiply_as_kind(matrix, warp_row, common, x, sums)) common = -1;

  unsigned others = 0;
#pragma unroll
  for (int r = 0; r < rows_per_lane; ++r) {
    if (kinds[r] >= 0 && kinds[r] == common) y.store(first_row + r * warp_size, sums[r]);
    others |= unsigned{kinds[r] >= 0 && kinds[r] != common} << r;
  }
  for (; others != 0; others &= others - 1) {
    const std::int64_t row = first_row + lowest_bit(others) * warp_size;
    y.store(row, multiply_row(matrix, row, matrix.kinds[row], x));
  }
}

template <class Number>
void multiply_rows(const gpu& on, row_table<Number> matrix, const Number* x, output<Number> y) {
  launch(on, multiply_kinds<Number>,
         {divide_up(matrix.rows, kinds_block_size * rows_per_lane), kinds_block_size}, matrix, x,
         y);
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
