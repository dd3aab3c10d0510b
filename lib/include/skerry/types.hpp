// The number types of graphs and matrices.
#pragma once

#include <complex>
#include <concepts>
#include <cstdint>
#include <limits>

namespace skerry {

/// A row or a column, counted from 0.
using index_t = std::int32_t;
/// A vertex, counted from 0.
using vertex_t = index_t;

/// The most vertices, rows or columns that one process handles.
inline constexpr index_t max_dimension = std::numeric_limits<index_t>::max();

/// What a matrix or a vector holds.
template <class T>
concept scalar = std::same_as<T, float> || std::same_as<T, double> ||
                 std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

/// A position among the entries of a CSR matrix or graph.
template <class T>
concept offset = std::same_as<T, std::int32_t> || std::same_as<T, std::int64_t>;

}  // namespace skerry
