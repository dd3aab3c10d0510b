// The product of an entry stream on the host, where ranking the columns keeps most of x in cache.
#pragma once

#include "chain/power_law/entry_stream.hpp"

#include <array>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

// About what a core's second-level cache holds.
inline std::int64_t hot_bytes(const cpu& /*on*/) { return 512 << 10; }

inline int steps_per_share(std::int64_t /*steps*/) { return 64; }

template <class Number>
void multiply_share(const entry_stream<Number> matrix, const row_shares<Number>& shares,
                    std::int64_t share, const output<Number> y) {
  const index_t head_row = shares.first_rows[share];
  index_t row = head_row;
  Number sum{};
  const std::int64_t last = std::min(matrix.steps, (share + 1) * matrix.steps_per_share);
  for (std::int64_t step = share * matrix.steps_per_share; step < last; ++step) {
    // Row ends cannot be predicted, so sums are set aside without a branch and stored afterwards.
    std::array<Number, entries_per_step + 1> sums;
    int ended = 0;
    for (std::int64_t i = step * entries_per_step; i < (step + 1) * entries_per_step; i += 4) {
      const auto term = [&](std::int64_t k) {
        return matrix.values[i + k] * matrix.ranked_x[matrix.codes[i + k] & ~ends_row];
      };
      const std::uint32_t* codes = matrix.codes + i;
      if (((codes[0] | codes[1] | codes[2] | codes[3]) & ends_row) == 0) {
        sum = sum + ((term(0) + term(1)) + (term(2) + term(3)));
        continue;
      }
      for (int k = 0; k < 4; ++k) {
        sums[ended + 1] = {};
        sums[ended] = sum + term(k);
        ended += codes[k] >> 31;
        sum = sums[ended];
      }
    }
    for (int k = 0; k < ended; ++k, ++row) {
      if (row == head_row) {
        shares.heads[share] = sums[k];
      } else {
        y.store(row, sums[k]);
      }
    }
  }
  shares.carries[share] = sum;
}

template <class Number>
void multiply_stream(const cpu& on, entry_stream<Number> matrix, row_shares<Number> shares,
                     output<Number> y) {
  for_each_task(on, shares.count,
                [&](std::int64_t share) { multiply_share(matrix, shares, share, y); });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
