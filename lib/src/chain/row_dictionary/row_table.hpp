// A dictionary of rows. A row's terms are its values and their distances from the diagonal.
#pragma once

#include "chain/kinds.hpp"
#include "chain/output.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class Number>
struct alignas(sizeof(Number) > 4 ? 16 : 8) row_term {
  Number value;
  std::int32_t offset;
};

// The range of a kind's offsets, and of 0.
struct alignas(8) row_reach {
  std::int32_t least;
  std::int32_t most;
};

template <class Number>
struct row_table {
  index_t rows;
  index_t columns;
  const kind_t* kinds;
  // The first term of each kind, and then the number of terms.
  const std::int32_t* first_terms;
  const row_term<Number>* terms;
  const row_reach* reaches;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
