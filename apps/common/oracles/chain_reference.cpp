#include "oracles/chain_reference.hpp"

#include <cmath>
#include <limits>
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
template <scalar T, offset Offset>
reference_row<T> multiply_row(const csr_view<T, cpu, Offset>& matrix, index_t row,
                              const std::vector<reference_row<T>>& x) {
  reference_row<T> result;
  long double finite_terms = 0;
  long double inherited = 0;
  for (Offset entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
    const wide<T> factor(matrix.values[entry]);
    const reference_row<T>& input = x[matrix.column_indices[entry]];
    result.value += factor * input.value;
    result.may_overflow |= input.may_overflow;
    const long double term = magnitude(factor) * magnitude(input.value);
    if (std::isfinite(term)) {
      finite_terms += term;
      if (magnitude(factor) > 0) inherited += magnitude(factor) * input.bound;
    } else if (input.bound > 0 && magnitude(input.value) <= input.bound) {
      result.may_overflow = true;  // An infinity times a number whose sign rounding decides.
    }
  }

  constexpr int parts = std::floating_point<T> ? 1 : 2;
  const long double terms = parts * (0.0L + matrix.offsets[row + 1] - matrix.offsets[row]);
  if (terms == 0) return result;
  const long double relative = relative_error<T>(terms);
  const long double underflow = parts * terms * real_limits<T>::denorm_min();
  const long double bound = relative * finite_terms + (1 + relative) * (inherited + underflow);
  result.bound = std::nextafter(static_cast<double>(bound), HUGE_VAL);
  result.may_overflow |= finite_terms + bound > real_limits<T>::max();
  return result;
}

template <scalar T, offset Offset>
std::vector<reference_row<T>> multiply(const cpu& host, const csr_view<T, cpu, Offset>& matrix,
                                       const std::vector<reference_row<T>>& x) {
  if (x.size() != static_cast<std::size_t>(matrix.columns)) {
    throw std::invalid_argument("the shapes in the reference chain do not fit");
  }
  std::vector<reference_row<T>> y(matrix.rows);
  constexpr int rows_per_task = 1024;
#pragma omp parallel for schedule(dynamic, rows_per_task) \
    num_threads(host.threads()) if (matrix.rows > rows_per_task)
  for (index_t row = 0; row < matrix.rows; ++row) y[row] = multiply_row(matrix, row, x);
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
std::vector<reference_row<T>> chain_reference(const cpu& host,
                                              const std::vector<chain_stage<T, cpu>>& stages,
                                              std::type_identity_t<view<const T, cpu>> x) {
  std::vector<reference_row<T>> rows(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) rows[i].value = x[i];
  for (const auto& stage : stages) {
    rows =
        std::visit([&](const auto& matrix) { return multiply(host, matrix, rows); }, stage.matrix);
  }
  return rows;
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
      const cpu&, const std::vector<chain_stage<T, cpu>>&, view<const T, cpu>);            \
  template std::optional<index_t> first_wrong_row<T>(const std::vector<reference_row<T>>&, \
                                                     view<const T, cpu>);
// NOLINTEND(bugprone-macro-parentheses)
SKERRY_INSTANTIATE(float)
SKERRY_INSTANTIATE(double)
SKERRY_INSTANTIATE(std::complex<float>)
SKERRY_INSTANTIATE(std::complex<double>)

}  // namespace skerry::oracles
