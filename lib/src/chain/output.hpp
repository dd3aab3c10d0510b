// Where a stage's sums go. Every kernel stores through this, so the terms of
// y = alpha (sum + E x) + beta y cost no pass of their own.
#pragma once

#include <skerry/types.hpp>

#include "backend/scalar.hpp"

namespace skerry::detail {

template <class Number>
struct output {
  Number* y = nullptr;
  bool uses_rows = false;
  // A factor of 1 or 0 is left out, as multiplying would turn some infinities into NaN.
  bool uses_alpha = false;
  bool uses_beta = false;
  bool uses_diagonal = false;
  Number alpha{};
  Number beta{};
  const Number* diagonal = nullptr;
  // The whole chain's.
  const Number* x = nullptr;
  // For a stage that holds some rows of a matrix: which each is.
  const index_t* rows = nullptr;

  [[nodiscard]] constexpr bool is_plain() const {
    return !(uses_rows || uses_alpha || uses_beta || uses_diagonal);
  }

  // To be called once for each row.
  constexpr void store(std::int64_t row, Number sum) const {
    if (is_plain()) [[likely]] {
      y[row] = sum;
      return;
    }
    if (uses_rows) row = rows[row];
    store(row, row, sum);
  }

  // For an item of a block of vectors, which lies at `place` in x and in y.
  constexpr void store(std::int64_t row, std::int64_t place, Number sum) const {
    if (uses_diagonal) sum = sum + diagonal[row] * x[place];
    if (uses_alpha) sum = alpha * sum;
    if (uses_beta) sum = sum + beta * y[place];
    y[place] = sum;
  }

  // Stores `sum(row)` for each row from `first` up to `last`, in order.
  template <class Sum>
  void store_each(std::int64_t first, std::int64_t last, const Sum& sum) const {
    if (is_plain()) {
      for (std::int64_t row = first; row < last; ++row) y[row] = sum(row);
    } else {
      for (std::int64_t row = first; row < last; ++row) store(row, sum(row));
    }
  }

  // For a further addend of a sum, once this one has been stored.
  [[nodiscard]] constexpr output adding() const {
    output result = *this;
    result.uses_diagonal = false;
    result.uses_beta = true;
    result.beta = real_number<Number>(1);
    return result;
  }
  [[nodiscard]] constexpr output times(Number scale) const {
    output result = *this;
    result.alpha = uses_alpha ? alpha * scale : scale;
    result.uses_alpha = true;
    return result;
  }

  [[nodiscard]] constexpr output for_rows(const index_t* which) const {
    output result = *this;
    result.rows = which;
    result.uses_rows = which != nullptr;
    return result;
  }
};

}  // namespace skerry::detail
