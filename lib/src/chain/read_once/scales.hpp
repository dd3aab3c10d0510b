// Finds out whether one matrix is a diagonal times the transpose of another.
#pragma once

#include "backend/collectives.hpp"
#include "chain/derived.hpp"

#include <cmath>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// Where a matrix with sorted rows stores an entry, or -1.
SKERRY_PORTABLE inline std::int64_t find_entry(const row_pattern& matrix, index_t row,
                                               index_t column) {
  const std::int64_t first = matrix.start(row);
  const std::int64_t length = matrix.length(row);
  const std::int64_t along = count_below(matrix.indices + first, length, column);
  return along < length && matrix.indices[first + along] == column ? first + along : -1;
}

// Sets `scales` to a diagonal D and returns whether `first` is D B^T, to within a few roundings in
// each entry. An empty row of `first` stands for a fixed body, and matches whatever B has for it.
// B's rows are sorted. A NaN or an infinity matches nothing. Waits.
template <scalar T>
bool find_scales(const this_backend& on, sparse_rows<T> first, sparse_rows<T> b,
                 number<T>* scales) {
  using real = decltype(magnitude(number<T>{}));
  constexpr real tolerance = 4 * std::numeric_limits<real>::epsilon();
  constexpr real least_divisor = std::numeric_limits<real>::min();

  // B^T x is formed before it is scaled, so a huge or tiny scale would shift the range of the sums.
  const real largest_scale = std::ldexp(real{1}, std::numeric_limits<real>::max_exponent / 4);

  const std::int64_t free_entries = sum_of(on, b.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    return first.length(b.indices[i]) != 0;
  });
  if (free_entries != first.entries) return false;
  const auto row_array = entry_rows<this_backend>(on, first);
  if (!is_canonical<this_backend>(on, first, row_array)) return false;

  for_each(on, first.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
    scales[row] = real_number<number<T>>(1);
    for (std::int64_t i = first.start(row); i < first.start(row + 1); ++i) {
      const std::int64_t match = find_entry(b, first.indices[i], static_cast<index_t>(row));
      if (match < 0) break;
      if (magnitude(b.values[match]) < least_divisor) continue;
      scales[row] = first.values[i] / b.values[match];
      break;
    }
  });
  const index_t* rows = row_array.data();
  return !first_where(on, first.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    const std::int64_t match = find_entry(b, first.indices[i], rows[i]);
    if (match < 0 || !is_finite(first.values[i])) return true;
    const real scale = magnitude(scales[rows[i]]);
    if (scale > largest_scale || (scale != 0 && scale * largest_scale < 1)) return true;
    const real miss = magnitude(first.values[i] - scales[rows[i]] * b.values[match]);
    return !(miss <= tolerance * magnitude(first.values[i]));
  });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
