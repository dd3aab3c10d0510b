// The matrices and vectors of a run, in host memory.
#pragma once

#include "spmv-chain/options.hpp"

#include <skerry/formats/detail/matrix_files.hpp>

#include <optional>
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

// A stage of the chain. Those that come from one file share a matrix.
struct stage_source {
  std::size_t matrix = 0;
  bool transposed = false;
};

template <scalar T, backend B>
std::vector<chain_stage<T, B>> borrow_stages(const std::vector<any_csr<T, B>>& matrices,
                                             const std::vector<stage_source>& sources) {
  std::vector<chain_stage<T, B>> stages;
  for (const stage_source& source : sources) {
    std::visit([&](const auto& csr) { stages.emplace_back(csr); }, matrices[source.matrix]);
    stages.back().transposed = source.transposed;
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
  std::vector<any_csr<T, cpu>> matrices;
  std::vector<stage_source> stages;
  // One for each stage.
  std::vector<std::string> names;
  dense_matrix<T> x;
  // E, or empty.
  array<T, cpu> diagonal;
};

// The files of a run, opened as far as their headers.
struct input_files {
  explicit input_files(const options& chosen);

  [[nodiscard]] bool any_is_complex() const;

  // Each once, however often and by whatever paths it was given.
  std::vector<detail::matrix_file> matrices;
  std::vector<stage_source> stages;
  std::optional<detail::matrix_file> x;
  std::optional<detail::matrix_file> diagonal;
};

// Reads `files`, and generates what `chosen` asks for. Throws `input_error`.
template <scalar T>
problem<T> load_problem(const options& chosen, input_files files);

}  // namespace skerry::spmv_chain
