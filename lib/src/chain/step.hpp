// What a chain is planned into: steps, each of which takes one vector to the next.
#pragma once

#include <skerry/chain.hpp>

#include "chain/derived.hpp"
#include "chain/stage.hpp"

#include <vector>

namespace skerry::detail {

// A stage as it was given. Its transpose is made only if something needs it as CSR.
template <scalar T, backend B>
struct operand {
  sparse_rows<T> given;
  bool transposed = false;
  std::optional<derived_matrix<T, B>> transpose = {};

  [[nodiscard]] index_t rows() const { return transposed ? given.columns : given.rows; }
  [[nodiscard]] index_t columns() const { return transposed ? given.rows : given.columns; }

  [[nodiscard]] bool same_as(const operand& other) const {
    return given == other.given && transposed == other.transposed;
  }

  sparse_rows<T> as_applied(const B& on) {
    if (!transposed) return given;
    if (!transpose) transpose.emplace(on, transposed_pattern<B>(on, given), given.values);
    return transpose->borrow();
  }
};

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
  bool refresh(const B& on) {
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

// The step that begins with the first of `operands`, whose shapes fit. Every choice of layout is
// made here. Waits.
template <scalar T, backend B>
step<T, B> choose_step(const B& on, std::span<operand<T, B>> operands, chain_options options);

}  // namespace skerry::detail
