// cuSPARSE, loaded at first use. Were it linked, a machine without it could not start the program.
#pragma once

#include <cusparse.h>

namespace skerry::detail {

#define SKERRY_CUSPARSE_FUNCTIONS(MACRO) \
  MACRO(cusparseCreate)                  \
  MACRO(cusparseDestroy)                 \
  MACRO(cusparseSetStream)               \
  MACRO(cusparseGetErrorString)          \
  MACRO(cusparseCreateConstCsr)          \
  MACRO(cusparseDestroySpMat)            \
  MACRO(cusparseCreateDnVec)             \
  MACRO(cusparseDnVecSetValues)          \
  MACRO(cusparseDestroyDnVec)            \
  MACRO(cusparseSpMV_bufferSize)         \
  MACRO(cusparseSpMV_preprocess)         \
  MACRO(cusparseSpMV)

struct cusparse_library {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name.
#define SKERRY_DECLARE(name) decltype(&::name) name = nullptr;
  SKERRY_CUSPARSE_FUNCTIONS(SKERRY_DECLARE)
#undef SKERRY_DECLARE

  // Throws `backend_unavailable` where the library is missing.
  static const cusparse_library& get();

  // Throws the exception that fits `status`, unless it is success.
  void check(cusparseStatus_t status) const;
};

}  // namespace skerry::detail
