// The matrices and vectors of a run, in host memory.
#pragma once

#include "spmv-chain/options.hpp"

#include <skerry/formats/detail/matrix_files.hpp>

#include <string>
#include <variant>
#include <vector>

// Expands `MACRO(T)` for each type that a product is computed in.
#define SPMV_CHAIN_FOR_EACH_SCALAR(MACRO) \
  MACRO(float) MACRO(double) MACRO(std::complex<float>) MACRO(std::complex<double>)

namespace skerry::spmv_chain {

// With 64-bit offsets only where the entries need them.
template <scalar T, backend B>
using any_csr = std::variant<csr_matrix<T, B, std::int32_t>, csr_matrix<T, B, std::int64_t>>;

template <scalar T, backend B>
std::vector<chain_stage<T, B>> borrow_stages(const std::vector<any_csr<T, B>>& matrices) {
  std::vector<chain_stage<T, B>> stages;
  for (const auto& matrix : matrices) {
    std::visit([&](const auto& csr) { stages.emplace_back(csr); }, matrix);
  }
  return stages;
}

// Column `k` of a dense matrix, which may be const.
auto column_of(auto& matrix, index_t k) {
  const std::size_t rows = matrix.rows;
  return matrix.values.borrow().subview(k * rows, rows);
}

// The shapes fit each other.
template <scalar T>
struct problem {
  std::vector<std::string> names;
  std::vector<any_csr<T, cpu>> matrices;
  dense_matrix<T> x;
};

// Opens the matrices and then X, as far as their headers.
std::vector<detail::matrix_file> open_files(const options& chosen);

// Reads `files`, or generates what `chosen` asks for. Throws `input_error`.
template <scalar T>
problem<T> load_problem(const options& chosen, std::vector<detail::matrix_file> files);

}  // namespace skerry::spmv_chain
