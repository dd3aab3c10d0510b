// The arithmetic of kernels, the same on the host and the device.
#pragma once

#include <complex>
#include <concepts>
#include <limits>
#include <type_traits>

namespace skerry::detail {

// std::complex as kernels see it. Its product is the plain formula, where std::complex's goes on to
// recover infinities at many times the cost.
template <class Real>
struct __attribute__((may_alias)) complex_pair {
  Real real;
  Real imaginary;

  constexpr friend complex_pair operator+(complex_pair a, complex_pair b) {
    return {a.real + b.real, a.imaginary + b.imaginary};
  }
  constexpr friend complex_pair operator-(complex_pair a, complex_pair b) {
    return {a.real - b.real, a.imaginary - b.imaginary};
  }
  constexpr friend complex_pair operator/(complex_pair a, complex_pair b) {
    const complex_pair scaled = a * complex_pair{b.real, -b.imaginary};
    const Real norm = b.real * b.real + b.imaginary * b.imaginary;
    return {scaled.real / norm, scaled.imaginary / norm};
  }
  constexpr friend complex_pair operator*(complex_pair a, complex_pair b) {
    return {a.real * b.real - a.imaginary * b.imaginary,
            a.real * b.imaginary + a.imaginary * b.real};
  }
};

// The absolute value; for a complex number, the sum of those of its parts.
template <std::floating_point Real>
constexpr Real magnitude(Real value) {
  return std::abs(value);
}
template <class Real>
constexpr Real magnitude(complex_pair<Real> value) {
  return std::abs(value.real) + std::abs(value.imaginary);
}

template <class Number>
constexpr bool is_finite(Number value) {
  return magnitude(value) <= std::numeric_limits<decltype(magnitude(value))>::max();
}

template <class T>
struct kernel_type {
  using type = T;
};
template <class Real>
struct kernel_type<std::complex<Real>> {
  using type = complex_pair<Real>;
};

// What kernels compute with in place of the scalar `T`.
template <class T>
using number = typename kernel_type<T>::type;

template <class Number>
constexpr Number real_number(float value) {
  if constexpr (std::is_floating_point_v<Number>) {
    return value;
  } else {
    return {value, 0};
  }
}

template <class T>
number<T>* as_numbers(T* items) {
  return reinterpret_cast<number<T>*>(items);
}
template <class T>
const number<T>* as_numbers(const T* items) {
  return reinterpret_cast<const number<T>*>(items);
}

}  // namespace skerry::detail

// Expands `MACRO(T)` for each scalar, to instantiate templates.
#define SKERRY_FOR_EACH_SCALAR(MACRO) \
  MACRO(float) MACRO(double) MACRO(std::complex<float>) MACRO(std::complex<double>)
