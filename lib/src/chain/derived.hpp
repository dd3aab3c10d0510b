// Matrices that the planner makes from those that it is given: a transpose, or some of the rows.
#pragma once

#include "chain/packed_values.hpp"
#include "chain/sparse_rows.hpp"

namespace skerry::detail {

template <backend B>
struct owned_pattern {
  index_t columns = 0;
  // One of the two is empty.
  array<std::int32_t, B> narrow_offsets;
  array<std::int64_t, B> wide_offsets;
  array<index_t, B> indices;

  [[nodiscard]] row_pattern borrow() const {
    return {static_cast<index_t>(narrow_offsets.size() + wide_offsets.size() - 1),
            columns,
            std::ssize(indices),
            narrow_offsets.data(),
            wide_offsets.data(),
            indices.data()};
  }
};

template <backend B>
struct derived_pattern {
  owned_pattern<B> pattern;
  array<source_t, B> sources;
};

// Narrows the offsets if they fit.
template <backend B>
owned_pattern<B> make_pattern(const B& on, index_t columns, array<std::int64_t, B> offsets,
                              array<index_t, B> indices);

// Its rows are sorted, and duplicates stay apart.
template <backend B>
derived_pattern<B> transposed_pattern(const B& on, row_pattern matrix);

template <backend B>
struct left_rows {
  derived_pattern<B> matrix;
  // Which row of y each is.
  array<index_t, B> rows;
};

// The rows that are not `taken`. `rows` says which row of y each of the matrix's is, or is null
// where it is the same.
template <backend B>
left_rows<B> rows_left(const B& on, row_pattern matrix, const array<std::uint8_t, B>& taken,
                       const index_t* rows);

// The row of each entry.
template <backend B>
array<index_t, B> entry_rows(const B& on, row_pattern matrix);

// Whether the columns of every row ascend, with no repeat.
template <backend B>
bool is_canonical(const B& on, row_pattern matrix, const array<index_t, B>& rows_of_entries);

// A derived pattern with its values, which follow those of its origin on `refresh`.
template <scalar T, backend B>
class derived_matrix {
 public:
  derived_matrix(const B& on, derived_pattern<B> derived, const number<T>* origin)
      : pattern_(std::move(derived.pattern)), values_(on, std::move(derived.sources), origin) {}

  void refresh(const B& on) { values_.refresh(on); }
  [[nodiscard]] sparse_rows<T> borrow() const { return {pattern_.borrow(), values_.data()}; }

 private:
  owned_pattern<B> pattern_;
  packed_values<number<T>, B> values_;
};

}  // namespace skerry::detail
