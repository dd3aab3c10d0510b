// Sparse matrices in coordinate (COO) and compressed sparse row (CSR) form, owned or borrowed.
#pragma once

#include <skerry/array.hpp>
#include <skerry/types.hpp>

namespace skerry {

/// Entry i is `values[i]` at (`row_indices[i]`, `column_indices[i]`). Entries come in any order,
/// and those at one position add up.
template <scalar T, backend B>
struct coo_view {
  index_t rows = 0;
  index_t columns = 0;
  view<const index_t, B> row_indices;
  view<const index_t, B> column_indices;
  view<const T, B> values;
};

template <scalar T, backend B>
struct coo_matrix {
  index_t rows = 0;
  index_t columns = 0;
  array<index_t, B> row_indices;
  array<index_t, B> column_indices;
  array<T, B> values;

  [[nodiscard]] coo_view<T, B> borrow() const {
    return {rows, columns, row_indices, column_indices, values};
  }
};

/// Row r holds the entries from `offsets[r]` up to `offsets[r + 1]`; `offsets` has `rows + 1`
/// items and starts at 0. A row's columns may come in any order and may repeat.
template <scalar T, backend B, offset Offset = std::int32_t>
struct csr_view {
  index_t rows = 0;
  index_t columns = 0;
  view<const Offset, B> offsets;
  view<const index_t, B> column_indices;
  view<const T, B> values;
};

template <scalar T, backend B, offset Offset = std::int32_t>
struct csr_matrix {
  index_t rows = 0;
  index_t columns = 0;
  array<Offset, B> offsets;
  array<index_t, B> column_indices;
  array<T, B> values;

  [[nodiscard]] csr_view<T, B, Offset> borrow() const {
    return {rows, columns, offsets, column_indices, values};
  }
};

// The conversions below wait, give the same bits on every back end, and throw `input_error` for an
// index outside the matrix, arrays that do not fit each other, or more entries than `Offset` holds.

/// Sorts each row by column and sums duplicates, in input order. Stored zeros are kept.
template <offset Offset = std::int32_t, scalar T, backend B>
csr_matrix<T, B, Offset> to_csr(const B& on, coo_view<T, B> matrix);

/// The same from a host matrix that is given up, which takes less time and memory.
template <offset Offset = std::int32_t, scalar T>
csr_matrix<T, cpu, Offset> to_csr(const cpu& host, coo_matrix<T, cpu>&& matrix);

/// The same entries, in the same order.
template <scalar T, backend B, offset Offset>
coo_matrix<T, B> to_coo(const B& on, csr_view<T, B, Offset> matrix);

/// The transpose, not conjugated, with rows sorted and duplicates summed.
template <scalar T, backend B, offset Offset>
csr_matrix<T, B, Offset> transpose(const B& on, csr_view<T, B, Offset> matrix);

/// A copy, on `on`, of a host matrix. Waits.
template <backend B, scalar T>
coo_matrix<T, B> to_backend(const B& on, coo_view<T, cpu> matrix) {
  return {matrix.rows, matrix.columns, to_backend(on, matrix.row_indices),
          to_backend(on, matrix.column_indices), to_backend(on, matrix.values)};
}

template <backend B, scalar T, offset Offset>
csr_matrix<T, B, Offset> to_backend(const B& on, csr_view<T, cpu, Offset> matrix) {
  return {matrix.rows, matrix.columns, to_backend(on, matrix.offsets),
          to_backend(on, matrix.column_indices), to_backend(on, matrix.values)};
}

}  // namespace skerry
