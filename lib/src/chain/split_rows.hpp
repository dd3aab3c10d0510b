// Sums the rows that lie across shares of work, for kernels that cut a matrix regardless of rows.
//
// A share stores the rows that end in it, but for the first, which may have begun earlier: the part
// of that row is its head. What follows its last row end is its carry. A second pass adds the
// carries to the heads, in order, so the bits never vary.
#pragma once

#include "backend/collectives.hpp"
#include "chain/output.hpp"
#ifdef __CUDACC__
#include "chain/numbers.cuh"
#endif

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class Number>
struct row_shares {
  std::int64_t count;
  // The first row that has not ended before each share, and then the number of rows.
  const index_t* first_rows;
  // The shares from this one up to a given one carry into its head.
  const std::int64_t* first_carriers;
  Number* heads;
  Number* carries;
  // Which row of the matrix each is, or null where they are in its order.
  const index_t* order;

  [[nodiscard]] constexpr index_t row_at(std::int64_t place) const {
    return order != nullptr ? order[place] : static_cast<index_t>(place);
  }
  [[nodiscard]] constexpr bool has_head(std::int64_t share) const {
    return first_rows[share] != first_rows[share + 1];
  }
};

inline local_array<std::int64_t> find_first_carriers(const this_backend& on,
                                                     const local_array<index_t>& first_rows) {
  const index_t* rows = first_rows.data();
  return tabulate<std::int64_t>(on, std::ssize(first_rows) - 1,
                                [=] SKERRY_PORTABLE(std::int64_t share) {
                                  return count_below(rows + 1, share, rows[share]);
                                });
}

#ifdef __CUDACC__
// A thread for each share. Where many carry into one, its whole warp adds them up.
template <class Number>
__global__ void join_split_rows(row_shares<Number> shares, output<Number> y) {
  constexpr int in_flight = 8;
  const std::int64_t share = min(thread_in_grid(), shares.count - 1);
  // All are asked for at once, as this kernel's time is that of its waits.
  const std::int64_t first = shares.first_carriers[share];
  const Number head = shares.heads[share];
  const index_t place = shares.first_rows[share];
  const bool has_head = shares.has_head(share) && share == thread_in_grid();
  Number nearest[in_flight]{};
#pragma unroll
  for (int k = 0; k < in_flight; ++k) {
    if (share > k) nearest[k] = shares.carries[share - 1 - k];
  }
  Number sum{};
#pragma unroll
  for (int k = 0; k < in_flight; ++k) {
    if (share - first > k) sum = sum + nearest[k];
  }
  for (unsigned waiting = __ballot_sync(whole_warp, has_head && share - first > in_flight);
       waiting != 0; waiting &= waiting - 1) {
    const int owner = __ffs(static_cast<int>(waiting)) - 1;
    const std::int64_t last = __shfl_sync(whole_warp, share, owner) - in_flight;
    Number part{};
    for (std::int64_t i = __shfl_sync(whole_warp, first, owner) + lane_in_warp(); i < last;
         i += in_flight * warp_size) {
#pragma unroll
      for (int k = 0; k < in_flight; ++k) {
        nearest[k] = i + k * warp_size < last ? shares.carries[i + k * warp_size] : Number{};
      }
#pragma unroll
      for (const Number& each : nearest) part = part + each;
    }
    part = sum_lanes<warp_size>(part);
    if (lane_in_warp() == owner) sum = sum + part;
  }
  if (has_head) y.store(shares.row_at(place), sum + head);
}
#endif

template <class Number>
class split_rows {
 public:
  split_rows(const this_backend& on, local_array<index_t> first_rows,
             local_array<index_t> order = {})
      : order_(std::move(order)),
        first_rows_(std::move(first_rows)),
        first_carriers_(find_first_carriers(on, first_rows_)),
        heads_(zeros<Number>(on, first_carriers_.size())),
        carries_(on, first_carriers_.size()) {}

  [[nodiscard]] row_shares<Number> borrow() {
    return {std::ssize(heads_), first_rows_.data(), first_carriers_.data(),
            heads_.data(),      carries_.data(),    order_.data()};
  }

  void join([[maybe_unused]] const this_backend& on, const output<Number>& y) {
    const row_shares<Number> shares = borrow();
#ifdef __CUDACC__
    launch(on, join_split_rows<Number>, {divide_up(shares.count, default_block_size)}, shares, y);
#else
    for (std::int64_t share = 0; share < shares.count; ++share) {
      if (!shares.has_head(share)) continue;
      Number sum{};
      for (std::int64_t i = shares.first_carriers[share]; i < share; ++i) {
        sum = sum + shares.carries[i];
      }
      y.store(shares.row_at(shares.first_rows[share]), sum + shares.heads[share]);
    }
#endif
  }

 private:
  local_array<index_t> order_;
  local_array<index_t> first_rows_;
  local_array<std::int64_t> first_carriers_;
  local_array<Number> heads_;
  local_array<Number> carries_;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
