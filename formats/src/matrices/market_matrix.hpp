// The whole matrix that a Matrix Market file stands for.
#pragma once

#include "matrices/market_header.hpp"

#include <skerry/matrix.hpp>

namespace skerry::detail {

// Reads what follows the header. An array gives each of its positions once, a skew-symmetric one's
// diagonal included. A complex file needs a complex `T`.
template <scalar T>
coo_matrix<T, cpu> read_market_matrix(line_reader& lines, const market_header& header,
                                      const read_options& options);

}  // namespace skerry::detail
