// The values of matrices and vectors, as scalars.
#pragma once

#include "backend/scalar.hpp"
#include "bytes/input.hpp"
#include "text/reals.hpp"

#include <skerry/formats/matrices.hpp>

#include <algorithm>
#include <complex>
#include <concepts>
#include <string_view>

namespace skerry::detail {

template <scalar T>
using real_of = decltype(std::real(T{}));

template <scalar T>
inline constexpr bool is_complex = !std::floating_point<T>;

// A real `T` ignores `imaginary`.
template <scalar T>
T make_scalar(real_of<T> real, [[maybe_unused]] real_of<T> imaginary) {
  if constexpr (is_complex<T>) {
    return {real, imaginary};
  } else {
    return real;
  }
}

// Makes room for `needed` items, keeping the first `used`. A count that a file declares only caps
// the growth: what is allocated follows what has been read.
template <class Item>
void grow(const cpu& host, array<Item, cpu>& items, std::size_t used, std::size_t needed,
          std::size_t declared) {
  constexpr std::size_t growth_factor = 4;
  if (needed <= items.size()) return;
  array<Item, cpu> larger(host, std::clamp(growth_factor * items.size(), needed, declared));
  std::copy_n(items.data(), used, larger.data());
  items = std::move(larger);
}

// The matrix whose items are listed row after row.
template <scalar T, class Item>
dense_matrix<T> from_rows(const cpu& host, const Item* items, std::int64_t rows,
                          std::int64_t columns) {
  array<T, cpu> values(host, rows * columns);
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column)
      values[column * rows + row] = *items++;
  }
  return {static_cast<index_t>(rows), static_cast<index_t>(columns), std::move(values)};
}

}  // namespace skerry::detail
