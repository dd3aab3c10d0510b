// The half of a matrix that a symmetric Matrix Market file leaves out.
#pragma once

#include "matrices/entry_lines.hpp"
#include "matrices/market_header.hpp"
#include "text/warnings.hpp"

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

// Replaces this reader's `fault`, which may be empty, with the earliest that any reader of the file
// has. That may lie between two readers: an entry whose mirror image came before it. Every reader
// must call this.
void pool_contradictions(const cpu& host, const file_share& share, market_symmetry symmetry,
                         view<const index_t, cpu> rows, view<const index_t, cpu> columns,
                         const entry_lines& lines, file_tally& fault);

// Appends, after the first `stored` entries, the mirror image of each one that is off the diagonal,
// and returns the new count. The arrays must have room for twice `stored`.
template <scalar T>
std::int64_t append_mirror_images(const cpu& host, market_symmetry symmetry,
                                  coo_matrix<T, cpu>& matrix, std::int64_t stored);

}  // namespace skerry::detail
