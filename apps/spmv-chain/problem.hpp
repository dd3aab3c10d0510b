// The matrices and vectors of a run, in host memory.
#pragma once

#include "spmv-chain/input_files.hpp"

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
  // How many rows y has.
  index_t rows = 0;
  dense_matrix<T> x;
  // E, or empty.
  array<T, cpu> diagonal;
  int power = 1;

  // The stages are in the adjoint's order already, so only the values remain to be conjugated.
  void finish(const options& chosen) {
    power = chosen.power;
    if constexpr (!std::floating_point<T>) {
      const auto conjugate = [&](array<T, cpu>& values) {
        for (T& value : values) value = std::conj(value);
      };
      if (!chosen.adjoint) return;
      conjugate(diagonal);
      for (auto& matrix : matrices) std::visit([&](auto& csr) { conjugate(csr.values); }, matrix);
    }
  }
};

// Reads `files`, and generates what `chosen` asks for. Throws `input_error`.
template <scalar T>
problem<T> load_problem(const options& chosen, input_files files);

// Only generates, leaving out any diagonal.
template <scalar T>
problem<T> generate_problem(options chosen) {
  chosen.diagonal.reset();
  return load_problem<T>(chosen, input_files(chosen));
}

}  // namespace skerry::spmv_chain
