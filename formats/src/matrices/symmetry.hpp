// The half of a matrix that a symmetric Matrix Market file leaves out.
#pragma once

#include "matrices/market_header.hpp"

#include <skerry/matrix.hpp>

#include <cstdint>
#include <optional>
#include <string>

namespace skerry::detail {

struct entry_fault {
  std::int64_t entry = 0;
  std::string cause;
};

// The first stored entry that goes against the symmetry: the second of a mirrored pair, which would
// count twice, or one that has no place on the diagonal.
template <scalar T>
std::optional<entry_fault> first_contradiction(const cpu& host, market_symmetry symmetry,
                                               coo_view<T, cpu> stored);

// Appends, after the first `stored` entries, the mirror image of each one that is off the diagonal,
// and returns the new count. The arrays must have room for twice `stored`.
template <scalar T>
std::int64_t append_mirror_images(const cpu& host, market_symmetry symmetry,
                                  coo_matrix<T, cpu>& matrix, std::int64_t stored);

}  // namespace skerry::detail
