// What it costs to read x, and an order of the rows that makes it cost less.
#pragma once

#include "backend/collectives.hpp"
#include "chain/sparse_rows.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// A read of x that the nearest cache cannot serve fetches a whole line of it, from the next cache.
// That takes about as long as streaming `far_read_bytes` of the matrix.
inline constexpr int line_bytes = std::same_as<this_backend, cpu> ? 64 : 32;
inline constexpr int far_read_bytes = 16;

// A matrix's entries, row by row in some order, at positions that count from 0. An empty row takes
// one position too.
struct row_sequence {
  row_pattern matrix;
  // Null for the matrix's own order.
  const index_t* order;
  const std::int64_t* starts;
  std::int64_t positions;

  // The place in the order of the row at a position, which lies from `first` to `last`.
  [[nodiscard]] SKERRY_PORTABLE std::int64_t place_at(std::int64_t position, std::int64_t first,
                                                      std::int64_t last) const {
    return bisect(first, last, [&](std::int64_t place) { return starts[place + 1] > position; });
  }
  // -1 in an empty row.
  [[nodiscard]] constexpr std::int64_t entry_at(std::int64_t position, std::int64_t place) const {
    const std::int64_t row = order != nullptr ? order[place] : place;
    return matrix.length(row) == 0 ? -1 : matrix.start(row) + position - starts[place];
  }
};

class ordered_rows {
 public:
  // An empty order is the matrix's own. Waits.
  ordered_rows(const this_backend& on, row_pattern matrix, local_array<index_t> order = {});

  [[nodiscard]] row_sequence borrow() const {
    return {matrix_, order_.data(), starts_.data(), positions_};
  }
  local_array<index_t> take_order() && { return std::move(order_); }

 private:
  row_pattern matrix_;
  local_array<index_t> order_;
  local_array<std::int64_t> starts_;
  std::int64_t positions_;
};

// In a sample of stretches of `window` positions, how many distinct runs of `run` columns a
// position reads on average: near 0 where rows share much of x, and 1 where they share none. Waits.
double distinct_reads(const this_backend& on, row_sequence rows, std::int64_t window, int run);

// Rows are worth grouping where a stretch reads more distinct columns than this for each position.
inline constexpr double most_columns_in_good_order = 0.4;

struct row_regions {
  // The rows, region by region.
  local_array<index_t> order;
  // Where each region starts in that order, and then the number of rows.
  local_array<index_t> starts;
};

// Regions of about `entries_per_region` whose rows share their columns, for a square matrix whose
// pattern is that of a mesh or of points in space. Other matrices have none. Waits.
std::optional<row_regions> grow_regions(const this_backend& on, row_sequence rows,
                                        std::int64_t entries_per_region);

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
