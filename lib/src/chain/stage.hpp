// One planned matrix of a chain, and the layouts that it can take.
#pragma once

#include <skerry/matrix.hpp>

#include <memory>
#include <string>

namespace skerry::detail {

template <scalar T>
class stage {
 public:
  stage() = default;
  stage(const stage&) = delete;
  stage& operator=(const stage&) = delete;
  virtual ~stage() = default;

  // Overwrites all of y with the matrix times x, allocating nothing. On a `gpu` it does not wait.
  virtual void apply(const T* x, T* y) = 0;
  [[nodiscard]] virtual std::string layout() const = 0;
};

template <scalar T>
using stage_pointer = std::unique_ptr<stage<T>>;

// Each layout borrows a matrix that has passed `check_pattern`.

// CSR cut into tiles of equal work, however long the rows are.
template <scalar T, offset Offset>
stage_pointer<T> plan_balanced(const cpu& on, csr_view<T, cpu, Offset> matrix);

#if SKERRY_HAS_CUDA

template <scalar T, offset Offset>
stage_pointer<T> plan_balanced(const gpu& on, csr_view<T, gpu, Offset> matrix);

// CSR with the same few lanes of a warp for every row, or nothing where rows are too uneven for
// that.
template <scalar T, offset Offset>
stage_pointer<T> plan_lanes(const gpu& on, csr_view<T, gpu, Offset> matrix);

// cuSPARSE's two CSR algorithms.
enum class cusparse_algorithm : std::uint8_t { fastest, repeatable };

template <scalar T, offset Offset>
stage_pointer<T> plan_cusparse(const gpu& on, csr_view<T, gpu, Offset> matrix,
                               cusparse_algorithm algorithm);

#endif

}  // namespace skerry::detail
