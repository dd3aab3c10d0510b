// What a chain is planned into: steps, each of which takes one vector to the next.
#pragma once

#include <skerry/chain.hpp>

#include "chain/derived.hpp"
#include "chain/stage.hpp"

#include <vector>

namespace skerry::detail {

// Some rows of a step, in one layout.
template <scalar T, backend B>
struct step_part {
  // The rows that the parts before it left, and which row of y each is. The first part has neither.
  std::optional<derived_matrix<T, B>> matrix;
  array<index_t, B> rows;
  stage_pointer<T> product;
};

template <scalar T, backend B>
struct step {
  B on;
  // How many of the chain's stages it stands for.
  std::size_t stages = 1;
  std::vector<step_part<T, B>> parts = {};
  bool works_in_place = false;
  std::int64_t bytes = 0;
  std::string reason = {};

  void apply(const number<T>* x, const output<number<T>>& y) {
    for (auto& part : parts) part.product->apply(x, y.for_rows(part.rows.data()));
  }

  // Returns whether its layouts still hold.
  bool refresh() {
    for (auto& part : parts) {
      if (part.matrix) part.matrix->refresh(on);
      if (!part.product->refresh()) return false;
    }
    return true;
  }

  [[nodiscard]] std::string layout() const {
    std::string names;
    for (const auto& part : parts) names += (names.empty() ? "" : " + ") + part.product->layout();
    return names;
  }
};

inline void check_transposable(const row_pattern& matrix, const std::string& name) {
  if (matrix.entries <= most_copied_entries) return;
  throw input_error(name + " has more than the " + std::to_string(most_copied_entries) +
                    " entries that a transposed stage may; give it the result of `transpose`");
}

}  // namespace skerry::detail

// Expands `SKERRY_INSTANTIATE(T, B)` for each scalar on each back end.
#define SKERRY_INSTANTIATE_FOR_CPU(T) SKERRY_INSTANTIATE(T, cpu)
#if SKERRY_HAS_CUDA
#define SKERRY_INSTANTIATE_FOR_GPU(T) SKERRY_INSTANTIATE(T, gpu)
#else
#define SKERRY_INSTANTIATE_FOR_GPU(T)
#endif
#define SKERRY_FOR_EACH_SCALAR_AND_BACKEND           \
  SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_CPU) \
  SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE_FOR_GPU)
