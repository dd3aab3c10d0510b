// A CSR matrix as the product kernels see it.
#pragma once

#include <skerry/matrix.hpp>

#include "backend/scalar.hpp"

namespace skerry::detail {

template <scalar T, offset Offset>
struct csr_arrays {
  template <backend B>
  explicit csr_arrays(csr_view<T, B, Offset> matrix)
      : rows(matrix.rows),
        entries(std::ssize(matrix.values)),
        offsets(matrix.offsets.data()),
        columns(matrix.column_indices.data()),
        values(as_numbers(matrix.values.data())) {}

  index_t rows;
  std::int64_t entries;
  const Offset* offsets;
  const index_t* columns;
  const number<T>* values;
};

}  // namespace skerry::detail
