#include "chain/algebra/elementwise.hpp"

#include "backend/portable.hpp"

namespace skerry::detail {
namespace {

template <class To, std::floating_point Real>
constexpr To converted(Real value) {
  if constexpr (std::floating_point<To>) {
    return value;
  } else {
    return {value, 0};
  }
}
template <class To, class Real>
constexpr To converted(complex_pair<Real> value) {
  return {value.real, std::same_as<To, complex_pair<Real>> ? -value.imaginary : value.imaginary};
}

}  // namespace

template <scalar From, scalar To, backend B>
void convert_values(const B& on, sparse_rows<From> matrix, number<To>* to) {
  for_each_light(on, matrix.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    to[i] = converted<number<To>>(matrix.values[i]);
  });
}

template <scalar T, backend B>
void add_values(const B& on, T a_scale, sparse_rows<T> a, T b_scale, sparse_rows<T> b,
                number<T>* to) {
  const number<T> first = *as_numbers(&a_scale);
  const number<T> second = *as_numbers(&b_scale);
  for_each_light(on, a.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    to[i] = first * a.values[i] + second * b.values[i];
  });
}

template <backend B>
bool are_one_pattern(const B& on, row_pattern a, row_pattern b) {
  if (a.rows != b.rows || a.columns != b.columns || a.entries != b.entries) return false;
  const auto starts_differ = [=] SKERRY_PORTABLE(std::int64_t i) {
    return a.start(i) != b.start(i);
  };
  const auto columns_differ = [=] SKERRY_PORTABLE(std::int64_t i) {
    return a.indices[i] != b.indices[i];
  };
  return !first_where(on, a.rows, starts_differ) && !first_where(on, a.entries, columns_differ);
}

template <class Number, backend B>
void store_block(const B& on, const Number* x, output<Number> y, index_t rows, int width) {
  for_each_light(on, std::int64_t{rows} * width, [=] SKERRY_PORTABLE(std::int64_t i) {
    y.store(i / width, i, x != nullptr ? x[i] : Number{});
  });
}

template bool are_one_pattern(const this_backend&, row_pattern, row_pattern);

#define SKERRY_INSTANTIATE_CONVERSION(From, To) \
  template void convert_values<From, To>(const this_backend&, sparse_rows<From>, number<To>*);
SKERRY_FOR_EACH_PROMOTION(SKERRY_INSTANTIATE_CONVERSION)
SKERRY_INSTANTIATE_CONVERSION(std::complex<float>, std::complex<float>)
SKERRY_INSTANTIATE_CONVERSION(std::complex<double>, std::complex<double>)

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define SKERRY_INSTANTIATE(T)                                                                      \
  template void add_values(const this_backend&, T, sparse_rows<T>, T, sparse_rows<T>, number<T>*); \
  template void store_block(const this_backend&, const number<T>*, output<number<T>>, index_t, int);
// NOLINTEND(bugprone-macro-parentheses)
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
