// The product of a dictionary of rows on the host. Neighbouring rows of one kind multiply each term
// by a stretch of x, with no gather.
#pragma once

#include "backend/cpu_vectors.hpp"
#include "chain/row_dictionary/row_table.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// Multiplies the rows from `row` on, `Rows` at a time, for as long as that many are of one kind.
template <int Rows, class Number>
std::int64_t multiply_alike(const row_table<Number>& matrix, std::int64_t row, std::int64_t last,
                            const Number* x, const output<Number>& y) {
  const kind_t kind = matrix.kinds[row];
  const std::span terms(matrix.terms + matrix.first_terms[kind],
                        matrix.terms + matrix.first_terms[kind + 1]);
  for (; row + Rows <= last; row += Rows) {
    int differs = 0;
    for (int i = 0; i < Rows; ++i) differs |= matrix.kinds[row + i] ^ kind;
    if (differs != 0) break;
    std::array<Number, Rows> sums{};
    for (const row_term<Number>& term : terms) {
      const Number* factors = x + (row + term.offset);
#pragma GCC unroll 1
      for (int i = 0; i < Rows; ++i) sums[i] = sums[i] + term.value * factors[i];
    }
    y.store_each(row, row + Rows, [&](std::int64_t own) { return sums[own - row]; });
  }
  return row;
}

template <class Number>
void multiply_rows(const cpu& on, row_table<Number> matrix, const Number* x, output<Number> y) {
  for_each_range(on, matrix.rows, items_per_task / 4, [&](std::int64_t row, std::int64_t last) {
    vectorised([&] {
      while (row < last) {
        row = multiply_alike<8>(matrix, row, last, x, y);
        if (row < last) row = multiply_alike<1>(matrix, row, std::min(last, row + 8), x, y);
      }
    });
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
