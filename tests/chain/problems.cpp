#include "chain/problems.hpp"

#include "support/random_matrices.hpp"

#include <datasets/chains.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <set>

namespace skerry::test {
namespace {

// So many distinct numbers below `limit`, ascending (Floyd's sampling).
std::vector<index_t> sample(int count, index_t limit, std::mt19937_64& random) {
  std::set<index_t> chosen;
  for (index_t top = limit - count; top < limit; ++top) {
    if (!chosen.insert(static_cast<index_t>(random() % (top + 1))).second) chosen.insert(top);
  }
  return {chosen.begin(), chosen.end()};
}

pattern pattern_of(const csr_matrix<double, cpu>& matrix) {
  pattern shape{matrix.columns, {}};
  const index_t* indices = matrix.column_indices.data();
  for (index_t row = 0; row < matrix.rows; ++row) {
    shape.rows.emplace_back(indices + matrix.offsets[row], indices + matrix.offsets[row + 1]);
  }
  return shape;
}

}  // namespace

pattern scattered_rows(const std::vector<int>& lengths, index_t columns) {
  return grouped_rows(1, 1, lengths, columns);
}

pattern grouped_rows(int height, int run, const std::vector<int>& counts, index_t columns) {
  std::mt19937_64 random(counts.size() + columns + height);
  pattern shape{columns, {}};
  for (const int count : counts) {
    std::vector<index_t> row;
    for (const index_t start : sample(count, columns / run, random)) {
      for (int i = 0; i < run; ++i) row.push_back(start * run + i);
    }
    shape.rows.insert(shape.rows.end(), height, row);
  }
  return shape;
}

pattern banded_rows(index_t rows, index_t columns, const std::vector<index_t>& offsets) {
  pattern shape{columns, std::vector<std::vector<index_t>>(rows)};
  for (index_t row = 0; row < rows; ++row) {
    for (const index_t offset : offsets) {
      if (row + offset >= 0 && row + offset < columns) shape.rows[row].push_back(row + offset);
    }
  }
  return shape;
}

pattern grid_rows(index_t side, bool is_shuffled) {
  std::vector<index_t> numbers(static_cast<std::size_t>(side) * side);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (is_shuffled) std::ranges::shuffle(numbers, std::mt19937_64(side));
  pattern shape{side * side, std::vector<std::vector<index_t>>(numbers.size())};
  for (index_t point = 0; point < shape.columns; ++point) {
    auto& row = shape.rows[numbers[point]];
    for (index_t i = std::max(point / side - 1, 0); i < std::min(point / side + 2, side); ++i) {
      for (index_t j = std::max(point % side - 1, 0); j < std::min(point % side + 2, side); ++j) {
        row.push_back(numbers[i * side + j]);
      }
    }
    std::ranges::sort(row);
  }
  return shape;
}

std::vector<int> power_law_lengths(int rows, int longest) {
  std::vector<int> lengths(rows);
  for (int rank = 0; rank < rows; ++rank) lengths[rank] = (longest + 1) / (rank + 1);
  for (int& length : lengths) length = std::max(0, length - 1);
  std::ranges::shuffle(lengths, std::mt19937_64(rows));
  return lengths;
}

pattern stacked(pattern top, const pattern& bottom) {
  top.columns = std::max(top.columns, bottom.columns);
  top.rows.insert(top.rows.end(), bottom.rows.begin(), bottom.rows.end());
  return top;
}

pattern with_rows_shuffled(pattern shape) {
  std::ranges::shuffle(shape.rows, std::mt19937_64(shape.rows.size()));
  return shape;
}

pattern with_unsorted_duplicates(pattern shape) {
  for (std::vector<index_t>& row : shape.rows) {
    std::ranges::reverse(row);
    if (!row.empty()) row.push_back(row.front());
  }
  return shape;
}

pattern squared(pattern shape) {
  shape.columns = std::max(shape.columns, static_cast<index_t>(shape.rows.size()));
  shape.rows.resize(shape.columns);
  return shape;
}

pattern diagonal_blocks(index_t size, const std::vector<int>& sizes) {
  pattern shape{size, {}};
  for (std::size_t block = 0; std::ssize(shape.rows) < size; ++block) {
    const int stated = sizes[block % sizes.size()];
    const auto first = static_cast<index_t>(shape.rows.size());
    const index_t height = std::min(std::abs(stated), size - first);
    std::vector<index_t> row(stated < 0 ? 0 : height);
    std::iota(row.begin(), row.end(), first);
    shape.rows.insert(shape.rows.end(), height, row);
  }
  return shape;
}

template <scalar T>
host_matrix<T> problems<T>::filled(const pattern& shape, std::uint64_t seed) {
  host_matrix<T> matrix{static_cast<index_t>(shape.rows.size()), shape.columns, {0}, {}, {}};
  for (const std::vector<index_t>& row : shape.rows) {
    matrix.indices.insert(matrix.indices.end(), row.begin(), row.end());
    matrix.offsets.push_back(static_cast<std::int32_t>(matrix.indices.size()));
  }
  matrix.values = random_values<T>(matrix.indices.size(), seed);
  return matrix;
}

template <scalar T>
host_matrix<T> problems<T>::copy_of(csr_view<T, cpu> matrix) {
  const cpu host(1);
  return {matrix.rows, matrix.columns, to_host(host, matrix.offsets),
          to_host(host, matrix.column_indices), to_host(host, matrix.values)};
}

template <scalar T>
host_matrix<T> problems<T>::scaled_transpose(const host_matrix<T>& b, index_t fixed,
                                             std::uint64_t seed) {
  using real = decltype(std::real(T{}));
  host_matrix<T> result = copy_of(transpose(cpu(1), b.borrow()).borrow());
  const std::int32_t dropped = result.offsets[fixed];
  result.indices.erase(result.indices.begin(), result.indices.begin() + dropped);
  result.values.erase(result.values.begin(), result.values.begin() + dropped);
  for (std::int32_t& offset : result.offsets) offset = std::max(0, offset - dropped);
  const std::vector<real> draws = random_values<real>(result.rows, seed);
  for (index_t row = 0; row < result.rows; ++row) {
    for (int entry = result.offsets[row]; entry < result.offsets[row + 1]; ++entry) {
      result.values[entry] *= 2 + draws[row];
    }
  }
  return result;
}

template <scalar T>
problem<T> problems<T>::single(const pattern& a) {
  return {{filled(a)}, {{0}}};
}

template <scalar T>
problem<T> problems<T>::normal(const pattern& a) {
  return {{filled(a)}, {{0}, {0, true}}};
}

template <scalar T>
problem<T> problems<T>::outer(const pattern& b) {
  return {{filled(b)}, {{0, true}, {0}}};
}

template <scalar T>
problem<T> problems<T>::weighted(const pattern& b, const pattern& m) {
  return {{filled(b), filled(m, 3)}, {{0, true}, {1}, {0}}};
}

template <scalar T>
problem<T> problems<T>::factored(const pattern& b, index_t fixed) {
  const host_matrix<T> second = filled(b);
  return {{scaled_transpose(second, fixed), second}, {{0}, {1}}};
}

template <scalar T>
problem<T> problems<T>::generated(const std::string& spec) {
  const auto stages = datasets::generate_chain(cpu(1), spec).stages;
  const pattern last = pattern_of(stages.back());
  if (stages.size() == 1) return single(last);
  if (!spec.starts_with("contacts:")) {
    return {{filled(pattern_of(stages.front()), 4), filled(last)}, {{0}, {1}}};
  }
  const auto fixed = std::ranges::count(stages.front().offsets, 0) - 1;
  return factored(last, static_cast<index_t>(fixed));
}

template struct problems<float>;
template struct problems<double>;
template struct problems<std::complex<float>>;
template struct problems<std::complex<double>>;

}  // namespace skerry::test
