#include "distributed/split_block.hpp"

#include "backend/portable.hpp"
#include "backend/primitives.hpp"
#include "backend/scalar.hpp"
#include "matrix/pattern.hpp"

#include <utility>

namespace skerry::detail {
namespace {

// Numbers some of a matrix's columns in order, for two bits a column.
class column_set {
 public:
  column_set(const cpu& host, index_t columns)
      : words_(zeros<std::uint32_t>(host, divide_up(columns, word_bits))) {}

  // Threads may call it at once.
  void add(index_t column) {
    std::uint32_t* const word = &words_[column / word_bits];
    const std::uint32_t bit = 1U << (column % word_bits);
    if ((relaxed_atomics::load(word) & bit) == 0) relaxed_atomics::fetch_or(word, bit);
  }

  // Call it once, before `number_of`.
  std::vector<index_t> list() {
    std::vector<index_t> columns;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      before_.push_back(static_cast<index_t>(columns.size()));
      for (std::uint32_t rest = words_[i]; rest != 0; rest &= rest - 1) {
        columns.push_back(static_cast<index_t>(i * word_bits) + lowest_bit(rest));
      }
    }
    return columns;
  }

  [[nodiscard]] index_t number_of(index_t column) const {
    const std::uint32_t below = (1U << (column % word_bits)) - 1;
    return before_[column / word_bits] + count_bits(words_[column / word_bits] & below);
  }

 private:
  array<std::uint32_t, cpu> words_;
  std::vector<index_t> before_;
};

template <scalar T>
csr_matrix<T, cpu, std::int64_t> room_for(const cpu& host, array<std::int64_t, cpu> offsets,
                                          index_t columns) {
  const auto rows = static_cast<index_t>(offsets.size() - 1);
  const std::size_t entries = offsets[rows];
  return {rows, columns, std::move(offsets), {host, entries}, {host, entries}};
}

template <scalar T>
any_csr<T, cpu> narrowed(const cpu& host, csr_matrix<T, cpu, std::int64_t> matrix) {
  if (!std::in_range<std::int32_t>(matrix.values.size())) return matrix;
  array<std::int32_t, cpu> offsets(host, matrix.offsets.size());
  for_each(host, std::ssize(offsets),
           [&](std::int64_t i) { offsets[i] = static_cast<std::int32_t>(matrix.offsets[i]); });
  return csr_matrix<T, cpu>{matrix.rows, matrix.columns, std::move(offsets),
                            std::move(matrix.column_indices), std::move(matrix.values)};
}

// Returns the rows that are left.
template <scalar T>
std::vector<index_t> drop_empty_rows(csr_matrix<T, cpu, std::int64_t>& matrix) {
  std::vector<index_t> rows;
  for (index_t row = 0; row < matrix.rows; ++row) {
    if (matrix.offsets[row + 1] == matrix.offsets[rows.size()]) continue;
    rows.push_back(row);
    matrix.offsets[rows.size()] = matrix.offsets[row + 1];
  }
  matrix.rows = static_cast<index_t>(rows.size());
  matrix.offsets.truncate(rows.size() + 1);
  return rows;
}

}  // namespace

template <scalar T, offset Offset>
split_block<T> split(const cpu& host, csr_view<T, cpu, Offset> block, index_t first_column,
                     index_t own_columns) {
  check_pattern(host, pattern_of(block));
  const auto is_far = [&](index_t column) { return outside(column - first_column, own_columns); };
  column_set wanted(host, block.columns);
  auto far_offsets = zeros<std::int64_t>(host, block.offsets.size());
  for_each(host, block.rows, [&](std::int64_t row) {
    for (Offset i = block.offsets[row]; i < block.offsets[row + 1]; ++i) {
      if (!is_far(block.column_indices[i])) continue;
      wanted.add(block.column_indices[i]);
      ++far_offsets[row];
    }
  });
  exclusive_sum(host, far_offsets);
  array<std::int64_t, cpu> near_offsets(host, far_offsets.size());
  for_each(host, std::ssize(near_offsets),
           [&](std::int64_t row) { near_offsets[row] = block.offsets[row] - far_offsets[row]; });

  std::vector<index_t> far_columns = wanted.list();
  auto near = room_for<T>(host, std::move(near_offsets), own_columns);
  auto far = room_for<T>(host, std::move(far_offsets), static_cast<index_t>(far_columns.size()));
  for_each(host, block.rows, [&](std::int64_t row) {
    std::int64_t next_near = near.offsets[row];
    std::int64_t next_far = far.offsets[row];
    for (Offset i = block.offsets[row]; i < block.offsets[row + 1]; ++i) {
      if (const index_t column = block.column_indices[i]; is_far(column)) {
        far.column_indices[next_far] = wanted.number_of(column);
        far.values[next_far++] = block.values[i];
      } else {
        near.column_indices[next_near] = column - first_column;
        near.values[next_near++] = block.values[i];
      }
    }
  });
  std::vector<index_t> far_rows = drop_empty_rows(far);
  return {narrowed(host, std::move(near)), narrowed(host, std::move(far)), std::move(far_rows),
          std::move(far_columns)};
}

#define SKERRY_INSTANTIATE(T)                                                                  \
  template split_block<T> split(const cpu&, csr_view<T, cpu, std::int32_t>, index_t, index_t); \
  template split_block<T> split(const cpu&, csr_view<T, cpu, std::int64_t>, index_t, index_t);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
