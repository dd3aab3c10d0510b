// The arithmetic of kernels, the same on the host and the device.
#pragma once

#include <complex>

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
  constexpr friend complex_pair operator*(complex_pair a, complex_pair b) {
    return {a.real * b.real - a.imaginary * b.imaginary,
            a.real * b.imaginary + a.imaginary * b.real};
  }
};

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
