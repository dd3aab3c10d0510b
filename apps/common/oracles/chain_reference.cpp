#include "oracles/chain_reference.hpp"

#include "backend/cpu_loops.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

namespace skerry::oracles {
namespace {

template <scalar T>
using real_limits = std::numeric_limits<decltype(std::real(T{}))>;

// The complex form is a norm under which |ab| <= |a| |b|, and it needs no square root.
long double magnitude(long double value) { return std::abs(value); }
long double magnitude(std::complex<long double> value) {
  return std::abs(value.real()) + std::abs(value.imag());
}

// The relative error after so many roundings: (1 + u)^roundings - 1 <= exp(roundings u) - 1. Here u
// also covers the rounding of the reference itself, and of its bound.
template <scalar T>
long double relative_error(long double roundings) {
  constexpr long double unit =
      real_limits<T>::epsilon() / 2 + 4 * std::numeric_limits<long double>::epsilon();
  const long double exponent = roundings * unit;
  return exponent <= 1 ? exponent * (1 + exponent) : std::expm1(exponent);
}

// A dot product of n terms errs by at most relative_error(n) times the sum of their magnitudes,
// whatever the order (Higham, Accuracy and Stability of Numerical Algorithms, chapter 3). Each part
// of a complex one is a real one of 2n terms.
template <scalar T>
class dot_product {
 public:
  void add(wide<T> factor, const reference_row<T>& input) {
    ++terms_;
    value_ += factor * input.value;
    may_overflow_ |= input.may_overflow;
    const long double term = magnitude(factor) * magnitude(input.value);
    if (std::isfinite(term)) {
      finite_terms_ += term;
      if (magnitude(factor) == 0) return;
      inherited_ += magnitude(factor) * input.bound;
      inherited_rounding_ += magnitude(factor) * input.rounding;
    } else if (input.bound > 0 && magnitude(input.value) <= input.bound) {
      may_overflow_ = true;  // An infinity times a number whose sign rounding decides.
    }
  }

  // Multiplies the terms so far, one by one or after they are summed.
  void scale(wide<T> factor) {
    const reference_row<T> unscaled = result();
    // A factor that is not finite makes the outcome depend on which of the two is done.
    may_overflow_ = unscaled.may_overflow || !std::isfinite(magnitude(factor));
    value_ *= factor;
    if (!std::isfinite(magnitude(factor))) return;
    finite_terms_ *= magnitude(factor);
    inherited_ = magnitude(factor) > 0 ? magnitude(factor) * (inherited_ + underflow()) : 0;
    inherited_rounding_ = magnitude(factor) > 0 ? magnitude(factor) * inherited_rounding_ : 0;
    ++terms_;
  }

  [[nodiscard]] reference_row<T> result() const {
    if (terms_ == 0) return {};
    const long double relative = relative_error<T>(parts * (terms_ + factoring_roundings));
    const long double bound =
        relative * finite_terms_ + (1 + relative) * (inherited_ + underflow());
    const long double rounding = relative * finite_terms_ + (1 + relative) * inherited_rounding_;
    return {value_, std::nextafter(static_cast<double>(bound), HUGE_VAL),
            may_overflow_ || finite_terms_ + bound > real_limits<T>::max(),
            std::nextafter(static_cast<double>(rounding), HUGE_VAL)};
  }

 private:
  static constexpr int parts = std::floating_point<T> ? 1 : 2;
  // A matrix may be applied as d (B^T x) when each entry is within 4 epsilon, or 8 roundings, of
  // the rounded d B^T. That product and the one by d are two more.
  static constexpr int factoring_roundings = 10;

  [[nodiscard]] long double underflow() const {
    return parts * parts * terms_ * real_limits<T>::denorm_min();
  }

  wide<T> value_{};
  long double terms_ = 0;
  long double finite_terms_ = 0;
  long double inherited_ = 0;
  long double inherited_rounding_ = 0;
  bool may_overflow_ = false;
};

void require_fit(std::size_t size, std::size_t expected) {
  if (size != expected) throw std::invalid_argument("the shapes in the reference chain do not fit");
}

// Every entry is kept, duplicates too.
template <scalar T, offset Offset>
csr_matrix<T, cpu, Offset> mirror(const cpu& host, const csr_view<T, cpu, Offset>& matrix) {
  std::vector<Offset> next(std::size_t{1} + matrix.columns);
  for (const index_t column : matrix.column_indices) ++next[column + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  const std::size_t entries = matrix.values.size();
  csr_matrix<T, cpu, Offset> result{
      matrix.columns, matrix.rows, to_backend(host, next), {host, entries}, {host, entries}};
  for (index_t row = 0; row < matrix.rows; ++row) {
    for (Offset entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      const Offset place = next[matrix.column_indices[entry]]++;
      result.column_indices[place] = row;
      result.values[place] = matrix.values[entry];
    }
  }
  return result;
}

// What the last stage adds to its rows, in the same sums as their entries.
template <scalar T>
struct ending {
  chain_terms<T, cpu> terms;
  std::span<const reference_row<T>> x;
  view<const T, cpu> old_y;

  void check(index_t rows) const {
    if (terms.beta != T(0)) require_fit(old_y.size(), rows);
    if (terms.diagonal.empty()) return;
    require_fit(terms.diagonal.size(), rows);
    require_fit(x.size(), rows);
  }

  void add_to(dot_product<T>& sum, index_t row) const {
    if (!terms.diagonal.empty()) sum.add(terms.diagonal[row], x[row]);
    if (terms.alpha != T(1)) sum.scale(terms.alpha);
    if (terms.beta != T(0)) sum.add(terms.beta, {.value = old_y[row]});
  }
};

template <scalar T, offset Offset>
std::vector<reference_row<T>> multiply(const cpu& host, const csr_view<T, cpu, Offset>& matrix,
                                       const std::vector<reference_row<T>>& x,
                                       const ending<T>& rest) {
  require_fit(x.size(), matrix.columns);
  rest.check(matrix.rows);
  std::vector<reference_row<T>> y(matrix.rows);
  constexpr int rows_per_task = 1024;
  const auto multiply_rows = [&](std::int64_t first, std::int64_t last) {
    for (auto row = static_cast<index_t>(first); row < last; ++row) {
      dot_product<T> sum;
      for (Offset entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
        sum.add(matrix.values[entry], x[matrix.column_indices[entry]]);
      }
      rest.add_to(sum, row);
      y[row] = sum.result();
    }
  };
  detail::for_each_range(host, matrix.rows, rows_per_task, multiply_rows);
  return y;
}

template <scalar T>
bool is_possible(const reference_row<T>& expected, wide<T> actual) {
  const bool finite_expected = std::isfinite(magnitude(expected.value));
  if (std::isfinite(magnitude(actual))) {
    return finite_expected && magnitude(actual - expected.value) <= expected.bound;
  }
  if (expected.may_overflow) return true;
  if constexpr (std::floating_point<T>) {
    return actual == expected.value || (std::isnan(actual) && std::isnan(expected.value));
  } else {
    return !finite_expected;
  }
}

}  // namespace

template <scalar T>
std::vector<reference_row<T>> chain_reference(
    const cpu& host, const std::vector<chain_stage<T, cpu>>& stages,
    std::type_identity_t<view<const T, cpu>> x,
    const std::type_identity_t<chain_terms<T, cpu>>& terms,
    std::type_identity_t<view<const T, cpu>> old_y, int power) {
  std::vector<reference_row<T>> rows(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) rows[i].value = x[i];
  for (int done = 0; done < power; ++done) {
    const auto given = terms.diagonal.empty() ? std::vector<reference_row<T>>() : rows;
    for (const auto& stage : stages) {
      const ending<T> rest =
          &stage == &stages.back() ? ending<T>{terms, given, old_y} : ending<T>{};
      const auto product = [&](const auto& matrix) {
        return stage.transposed ? multiply(host, mirror(host, matrix).borrow(), rows, rest)
                                : multiply(host, matrix, rows, rest);
      };
      rows = std::visit(product, stage.matrix);
    }
  }
  return rows;
}

template <scalar T>
void demand_range(std::vector<reference_row<T>>& reference) {
  long double negligible = real_limits<T>::min();
  for (const auto& row : reference) {
    const long double size = magnitude(row.value);
    if (std::isfinite(size)) negligible = std::max(negligible, size * real_limits<T>::epsilon());
  }
  for (auto& row : reference) {
    row.may_overflow &= !std::isfinite(magnitude(row.value));
    row.bound = std::min(row.bound, row.rounding + static_cast<double>(negligible));
  }
}

template <scalar T>
std::optional<index_t> first_wrong_row(const std::vector<reference_row<T>>& reference,
                                       std::type_identity_t<view<const T, cpu>> y) {
  if (y.size() != reference.size()) {
    throw std::invalid_argument("the result and its reference differ in size");
  }
  for (std::size_t row = 0; row < y.size(); ++row) {
    if (!is_possible(reference[row], wide<T>(y[row]))) return static_cast<index_t>(row);
  }
  return std::nullopt;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot stand in parentheses.
#define SKERRY_INSTANTIATE(T)                                                              \
  template std::vector<reference_row<T>> chain_reference<T>(                               \
      const cpu&, const std::vector<chain_stage<T, cpu>>&, view<const T, cpu>,             \
      const chain_terms<T, cpu>&, view<const T, cpu>, int);                                \
  template void demand_range<T>(std::vector<reference_row<T>>&);                           \
  template std::optional<index_t> first_wrong_row<T>(const std::vector<reference_row<T>>&, \
                                                     view<const T, cpu>);
// NOLINTEND(bugprone-macro-parentheses)
SKERRY_INSTANTIATE(float)
SKERRY_INSTANTIATE(double)
SKERRY_INSTANTIATE(std::complex<float>)
SKERRY_INSTANTIATE(std::complex<double>)

}  // namespace skerry::oracles
