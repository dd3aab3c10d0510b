// Lends Eigen's sparse matrices and vectors to a chain on the `cpu`, with no copy. Only programs
// that include this header need Eigen.
#pragma once

#include <skerry/chain.hpp>

#include <Eigen/SparseCore>

namespace skerry {

/// The stage that multiplies by a compressed matrix, or by a map of one, in either storage order.
/// Throws `input_error` if it is not compressed.
template <class Matrix>
chain_stage<typename Matrix::Scalar, cpu> from_eigen(
    const Eigen::SparseCompressedBase<Matrix>& matrix) {
  using T = typename Matrix::Scalar;
  static_assert(std::same_as<typename Matrix::StorageIndex, index_t>,
                "the indices must have 32 bits");
  if (!matrix.isCompressed())
    throw input_error("an Eigen matrix is not compressed; call makeCompressed");
  const auto outer = static_cast<index_t>(matrix.outerSize());
  const auto entries = static_cast<std::size_t>(matrix.nonZeros());
  chain_stage<T, cpu> stage = csr_view<T, cpu>{
      outer, static_cast<index_t>(matrix.innerSize()),
      view<const index_t, cpu>(matrix.outerIndexPtr(), static_cast<std::size_t>(outer) + 1),
      view<const index_t, cpu>(matrix.innerIndexPtr(), entries),
      view<const T, cpu>(matrix.valuePtr(), entries)};
  stage.transposed = !Matrix::IsRowMajor;
  return stage;
}
template <class T, int Options, class Index>
void from_eigen(const Eigen::SparseMatrix<T, Options, Index>&& temporary) = delete;

/// The items of a vector, or of a row-major matrix for `apply_block`. They can be written if those
/// of `items` can. Throws `input_error` if they do not lie together.
template <class Dense>
  requires std::same_as<typename std::remove_cvref_t<Dense>::StorageKind, Eigen::Dense>
auto from_eigen(Dense&& items) {  // NOLINT(cppcoreguidelines-missing-std-forward)
  using plain = std::remove_cvref_t<Dense>;
  static_assert(plain::IsVectorAtCompileTime || plain::IsRowMajor,
                "a block of vectors must be row-major");
  if (items.innerStride() != 1 ||
      (items.outerSize() > 1 && items.outerStride() != items.innerSize())) {
    throw input_error("the items of an Eigen vector or block do not lie together; pass a copy");
  }
  return view<std::remove_pointer_t<decltype(items.data())>, cpu>(
      items.data(), static_cast<std::size_t>(items.size()));
}

}  // namespace skerry
