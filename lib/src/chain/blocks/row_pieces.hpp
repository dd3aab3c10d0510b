// A matrix as pieces of rows, for its product with a block of vectors. The block is stored by rows,
// so an entry multiplies a stretch of memory.
#pragma once

#include "backend/collectives.hpp"
#include "chain/output.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

struct alignas(16) row_piece {
  std::int64_t first;
  std::int32_t length;
  // The row of y. For a piece of a longer row it is negative: its complement is a row of `partial`.
  std::int32_t target;
};

template <class Number>
struct pieced {
  const row_piece* pieces;
  std::int64_t count;
  // Null where the pieces only add up the rows of x, which then are partial sums.
  const index_t* indices;
  const Number* values;
  std::int64_t entries;
  // The columns of x, of y and of `partial`.
  int width;
  Number* partial;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
