// Chains as plain host data, which a test may copy and change, and seeded patterns to make them of.
#pragma once

#include <skerry/matrix.hpp>

#include <string>
#include <vector>

namespace skerry::test {

struct pattern {
  index_t columns = 0;
  std::vector<std::vector<index_t>> rows;
};

// Rows of these lengths, each with distinct columns in ascending order.
pattern scattered_rows(const std::vector<int>& lengths, index_t columns);

// For each count, `height` rows that share that many runs of `run` neighbouring columns. A run
// starts at a multiple of its length.
pattern grouped_rows(int height, int run, const std::vector<int>& counts, index_t columns);

// Row r has the columns r + offset that lie inside the matrix.
pattern banded_rows(index_t rows, index_t columns, const std::vector<index_t>& offsets);

// Each point of a square grid is joined to itself and its eight neighbours. The points are numbered
// line by line, or at random.
pattern grid_rows(index_t side, bool is_shuffled = false);

// So many row lengths, from `longest` down to 0 as a power law has them, in no order.
std::vector<int> power_law_lengths(int rows, int longest);

// The rows of one below those of the other.
pattern stacked(pattern top, const pattern& bottom);
pattern with_rows_shuffled(pattern shape);
// Every row runs backwards, and ends with its first column once more.
pattern with_unsorted_duplicates(pattern shape);
// Empty rows or unused columns are added.
pattern squared(pattern shape);

// Dense square blocks down the diagonal, of these sizes over and over. A negative size stands for
// so many empty rows.
pattern diagonal_blocks(index_t size, const std::vector<int>& sizes);

template <scalar T>
struct host_matrix {
  index_t rows = 0;
  index_t columns = 0;
  std::vector<std::int32_t> offsets;
  std::vector<index_t> indices;
  std::vector<T> values;

  [[nodiscard]] csr_view<T, cpu> borrow() const {
    return {rows, columns, offsets, indices, values};
  }
};

// One stage: the number of its matrix, so that two stages can borrow the same arrays.
struct step {
  int matrix = 0;
  bool transposed = false;
};

template <scalar T>
struct problem {
  std::vector<host_matrix<T>> matrices;
  std::vector<step> steps;
};

// Makes problems, with random values.
template <scalar T>
struct problems {
  static host_matrix<T> filled(const pattern& shape, std::uint64_t seed = 1);
  static host_matrix<T> copy_of(csr_view<T, cpu> matrix);
  // diag(d) B^T for a random d, with the first `fixed` rows left empty.
  static host_matrix<T> scaled_transpose(const host_matrix<T>& b, index_t fixed,
                                         std::uint64_t seed = 2);

  // A
  static problem<T> single(const pattern& a);
  // A^T A
  static problem<T> normal(const pattern& a);
  // B B^T
  static problem<T> outer(const pattern& b);
  // B M B^T
  static problem<T> weighted(const pattern& b, const pattern& m);
  // B M1, where M1 is a `scaled_transpose` of B.
  static problem<T> factored(const pattern& b, index_t fixed);
  // The patterns of a generator. Contacts factor in `T` as they do in `double`.
  static problem<T> generated(const std::string& spec);
};

}  // namespace skerry::test
