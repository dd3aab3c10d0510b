// A parallel loop over the entries of a CSR pattern, balanced however long the rows are.
#pragma once

#include "backend/portable.hpp"
#include "matrix/pattern.hpp"

namespace skerry::detail {

// Calls `body(row, entry)` for each entry from `first` up to `last`. The pattern must be checked.
template <offset Offset, class Body>
void for_each_entry(const this_backend& on, csr_pattern<this_backend, Offset> pattern,
                    std::int64_t first, std::int64_t last, const Body& body) {
  const Offset* row_ends = pattern.offsets.data() + 1;
  const std::int64_t rows = pattern.rows;
  const auto visit = [=] SKERRY_PORTABLE(std::int64_t from, std::int64_t to) {
    std::int64_t row = 0;
    for (std::int64_t entry = first + from; entry < first + to; ++entry) {
      const auto holds_entry = [&](std::int64_t candidate) { return row_ends[candidate] > entry; };
      if (!holds_entry(row)) row = holds_entry(row + 1) ? row + 1 : bisect(row, rows, holds_entry);
      body(static_cast<index_t>(row), entry);
    }
  };
  for_each_range(on, last - first, items_per_thread, visit);
}

}  // namespace skerry::detail
