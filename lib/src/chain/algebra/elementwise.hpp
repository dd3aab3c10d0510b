// The passes over values and vectors that sums, adjoints and changes of precision need.
#pragma once

#include "chain/output.hpp"
#include "chain/sparse_rows.hpp"

// Expands `MACRO(From, To)` for each scalar and each other that holds all of its values.
#define SKERRY_FOR_EACH_PROMOTION(MACRO) \
  MACRO(float, double)                   \
  MACRO(float, std::complex<float>)      \
  MACRO(float, std::complex<double>)     \
  MACRO(double, std::complex<double>) MACRO(std::complex<float>, std::complex<double>)

namespace skerry::detail {

// `To` is wider than `From`, or it is the same and the values are conjugated.
template <scalar From, scalar To, backend B>
void convert_values(const B& on, sparse_rows<From> matrix, number<To>* to);

// The matrices have one pattern.
template <scalar T, backend B>
void add_values(const B& on, T a_scale, sparse_rows<T> a, T b_scale, sparse_rows<T> b,
                number<T>* to);

// Waits.
template <backend B>
bool are_one_pattern(const B& on, row_pattern a, row_pattern b);

// Stores the block `x` in `y`, or zeros if it is null.
template <class Number, backend B>
void store_block(const B& on, const Number* x, output<Number> y, index_t rows, int width);

}  // namespace skerry::detail
