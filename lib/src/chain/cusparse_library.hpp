// cuSPARSE, loaded at first use. Were it linked, a machine without it could not start the program.
#pragma once

#include <skerry/array.hpp>
#include <skerry/types.hpp>

#include <cusparse.h>

#include <memory>

namespace skerry::detail {

#define SKERRY_CUSPARSE_FUNCTIONS(MACRO) \
  MACRO(cusparseCreate)                  \
  MACRO(cusparseDestroy)                 \
  MACRO(cusparseSetStream)               \
  MACRO(cusparseGetErrorString)          \
  MACRO(cusparseCreateConstCsr)          \
  MACRO(cusparseCreateConstSlicedEll)    \
  MACRO(cusparseDestroySpMat)            \
  MACRO(cusparseCreateDnVec)             \
  MACRO(cusparseDnVecSetValues)          \
  MACRO(cusparseDestroyDnVec)            \
  MACRO(cusparseSpMV_bufferSize)         \
  MACRO(cusparseSpMV_preprocess)         \
  MACRO(cusparseSpMV)

template <scalar T>
constexpr cudaDataType cusparse_type = std::same_as<T, float>                 ? CUDA_R_32F
                                       : std::same_as<T, double>              ? CUDA_R_64F
                                       : std::same_as<T, std::complex<float>> ? CUDA_C_32F
                                                                              : CUDA_C_64F;

struct cusparse_library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define SKERRY_DECLARE(name) decltype(&::name) name = nullptr;
  SKERRY_CUSPARSE_FUNCTIONS(SKERRY_DECLARE)
#undef SKERRY_DECLARE

  // Throws `backend_unavailable` where the library is missing.
  static const cusparse_library& get();

  // Throws the exception that fits `status`, unless it is success.
  void check(cusparseStatus_t status) const;

  // A handle that works on the stream of `on`, whose device must be the current one.
  [[nodiscard]] std::shared_ptr<cusparseContext> open(const gpu& on) const;

  template <scalar T>
  [[nodiscard]] std::shared_ptr<cusparseDnVecDescr> describe(const array<T, gpu>& vector) const {
    cusparseDnVecDescr_t description = nullptr;
    check(cusparseCreateDnVec(&description, std::ssize(vector), const_cast<T*>(vector.data()),
                              cusparse_type<T>));
    return {description, cusparseDestroyDnVec};
  }

  // Sizes, preprocesses or computes y = A x: those three differ in their last argument alone.
  template <scalar T, class Function, class Last>
  void call(Function function, cusparseHandle_t handle, cusparseConstSpMatDescr_t matrix,
            cusparseDnVecDescr_t x, cusparseDnVecDescr_t y, cusparseSpMVAlg_t algorithm,
            Last last) const {
    alignas(16) const T one{1};
    alignas(16) const T zero{0};
    check(function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero, y,
                   cusparse_type<T>, algorithm, last));
  }
};

}  // namespace skerry::detail
