// Cuts a CSR matrix into tiles of equal work, along its merge path (Merrill and Garland, 2016).
//
// The work is a sequence of steps: each row's entries, then one step that ends the row. A tile is a
// fixed number of steps, so neither one huge row nor a million empty ones unbalance it. A tile
// writes the rows that end in it. Its last entries may belong to a row that ends later: their sum
// is its carry, and the carries are added afterwards, in order, so the bits never vary.
#pragma once

#include "backend/portable.hpp"
#include "chain/csr_arrays.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

struct tile {
  index_t first_row;
  index_t last_row;  // The first that does not end here.
  std::int64_t first_entry;
  std::int64_t last_entry;
};

template <scalar T, offset Offset, int Steps>
struct tiled_csr : csr_arrays<T, Offset> {
  std::int64_t tiles;
  const index_t* first_rows;
  number<T>* carries;

  [[nodiscard]] SKERRY_PORTABLE tile tile_at(std::int64_t t) const {
    const index_t first_row = first_rows[t];
    const index_t last_row = first_rows[t + 1];
    const std::int64_t last_entry = t + 1 == tiles ? this->entries : (t + 1) * Steps - last_row;
    return {first_row, last_row, t * Steps - first_row, last_entry};
  }

  // The tiles from this one up to `t` carry into the first row of `t`.
  [[nodiscard]] SKERRY_PORTABLE std::int64_t first_carrier(std::int64_t t) const {
    const index_t row = first_rows[t];
    return row == first_rows[t + 1] ? t : (std::int64_t{this->offsets[row]} + row) / Steps;
  }
};

template <scalar T, offset Offset, int Steps>
class tiling {
 public:
  tiling(const this_backend& on, csr_view<T, this_backend, Offset> matrix)
      : matrix_(matrix),
        carries_(on, (matrix_.entries + matrix_.rows + Steps - 1) / Steps),
        first_rows_(on, carries_.size() + 1) {
    find_first_rows(on, matrix_, first_rows_);
  }

  [[nodiscard]] tiled_csr<T, Offset, Steps> borrow() {
    return {matrix_, std::ssize(carries_), first_rows_.data(), carries_.data()};
  }

  static void find_first_rows(const this_backend& on, csr_arrays<T, Offset> matrix,
                              view<index_t, this_backend> result) {
    index_t* first_rows = result.data();
    for_each(on, std::ssize(result), [=] SKERRY_PORTABLE(std::int64_t t) {
      first_rows[t] = static_cast<index_t>(bisect(0, matrix.rows, [&](std::int64_t row) {
        return matrix.offsets[row + 1] + row >= t * Steps;
      }));
    });
  }

 private:
  csr_arrays<T, Offset> matrix_;
  array<number<T>, this_backend> carries_;
  array<index_t, this_backend> first_rows_;
};

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
