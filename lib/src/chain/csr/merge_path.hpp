// Cuts a CSR matrix into shares of equal work, along its merge path (Merrill and Garland, 2016).
//
// The work is a sequence of steps: each row's entries, then one step that ends the row. A share is
// a fixed number of steps, so neither one huge row nor a million empty ones unbalance it.
#pragma once

#include "chain/sparse_rows.hpp"
#include "chain/split_rows.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

struct csr_share {
  index_t first_row;
  index_t last_row;  // The first that does not end here.
  std::int64_t first_entry;
  std::int64_t last_entry;
};

template <int Steps, class Number>
SKERRY_PORTABLE csr_share share_at(const row_pattern& matrix, const row_shares<Number>& shares,
                                   std::int64_t i) {
  const index_t first_row = shares.first_rows[i];
  const index_t last_row = shares.first_rows[i + 1];
  const std::int64_t last_entry =
      i + 1 == shares.count ? matrix.entries : (i + 1) * Steps - last_row;
  return {first_row, last_row, i * Steps - first_row, last_entry};
}

inline local_array<index_t> first_rows_of_shares(const this_backend& on, row_pattern matrix,
                                                 int steps) {
  const std::int64_t shares = divide_up(matrix.entries + matrix.rows, steps);
  return tabulate<index_t>(on, shares + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
    return bisect(0, matrix.rows,
                  [&](std::int64_t row) { return matrix.start(row + 1) + row >= i * steps; });
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
