// The CSR product by cuSPARSE, preprocessed.
#include "backend/portable.hpp"
#include "backend/scalar.hpp"
#include "chain/cusparse_library.hpp"
#include "chain/stage.hpp"

namespace skerry::detail {
namespace {

template <scalar T>
constexpr cudaDataType data_type = std::same_as<T, float>                 ? CUDA_R_32F
                                   : std::same_as<T, double>              ? CUDA_R_64F
                                   : std::same_as<T, std::complex<float>> ? CUDA_C_32F
                                                                          : CUDA_C_64F;

// Some of cuSPARSE's kernels assume this of the vectors.
bool aligned(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer) % 16 == 0; }

// cuSPARSE wants indices as wide as the offsets.
array<std::int64_t, gpu> widen(const gpu& on, view<const index_t, gpu> indices) {
  array<std::int64_t, gpu> result(on, indices.size());
  std::int64_t* wide = result.data();
  const index_t* narrow = indices.data();
  for_each(on, std::ssize(indices), [=] __device__(std::int64_t i) { wide[i] = narrow[i]; });
  return result;
}

template <scalar T>
class cusparse_stage final : public stage<T> {
 public:
  template <offset Offset>
  cusparse_stage(const gpu& on, csr_view<T, gpu, Offset> matrix, cusparse_algorithm algorithm)
      : on_(on),
        algorithm_(algorithm == cusparse_algorithm::fastest ? CUSPARSE_SPMV_CSR_ALG1
                                                            : CUSPARSE_SPMV_CSR_ALG2),
        aligned_x_(on, matrix.columns),
        aligned_y_(on, matrix.rows) {
    if (matrix.values.empty()) return;
    const device_scope scope(on);
    cusparseHandle_t handle = nullptr;
    library_.check(library_.cusparseCreate(&handle));
    handle_.reset(handle, library_.cusparseDestroy);
    library_.check(library_.cusparseSetStream(handle, on.stream()));
    describe(matrix);
    x_ = describe(aligned_x_);
    y_ = describe(aligned_y_);

    std::size_t bytes = 0;
    call(library_.cusparseSpMV_bufferSize, &bytes);
    workspace_ = array<std::byte, gpu>(on, bytes);
    call(library_.cusparseSpMV_preprocess, workspace_.data());
  }

  void apply(const T* x, T* y) override {
    if (!matrix_) return clear(on_, y, aligned_y_.size());
    const device_scope scope(on_);
    T* input = aligned(x) ? const_cast<T*>(x) : aligned_x_.data();
    T* output = aligned(y) ? y : aligned_y_.data();
    if (input != x) copy_bytes(on_, x, input, aligned_x_.size() * sizeof(T));
    library_.check(library_.cusparseDnVecSetValues(x_.get(), input));
    library_.check(library_.cusparseDnVecSetValues(y_.get(), output));
    call(library_.cusparseSpMV, workspace_.data());
    if (output != y) copy_bytes(on_, output, y, aligned_y_.size() * sizeof(T));
  }

  [[nodiscard]] std::string layout() const override { return "cusparse-csr"; }

 private:
  template <offset Offset>
  void describe(csr_view<T, gpu, Offset> matrix) {
    constexpr bool wide = std::same_as<Offset, std::int64_t>;
    constexpr cusparseIndexType_t index_type = wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    const void* indices = matrix.column_indices.data();
    if constexpr (wide) {
      wide_indices_ = widen(on_, matrix.column_indices);
      indices = wide_indices_.data();
    }
    cusparseConstSpMatDescr_t description = nullptr;
    library_.check(library_.cusparseCreateConstCsr(
        &description, matrix.rows, matrix.columns, std::ssize(matrix.values), matrix.offsets.data(),
        indices, matrix.values.data(), index_type, index_type, CUSPARSE_INDEX_BASE_ZERO,
        data_type<T>));
    matrix_.reset(description, library_.cusparseDestroySpMat);
  }

  std::shared_ptr<cusparseDnVecDescr> describe(array<T, gpu>& vector) const {
    cusparseDnVecDescr_t description = nullptr;
    library_.check(library_.cusparseCreateDnVec(&description, std::ssize(vector), vector.data(),
                                                data_type<T>));
    return {description, library_.cusparseDestroyDnVec};
  }

  // Sizing, preprocessing and the product differ in their last argument alone.
  template <class Function, class Last>
  void call(Function function, Last last) const {
    alignas(16) const T one{1};
    alignas(16) const T zero{0};
    library_.check(function(handle_.get(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix_.get(),
                            x_.get(), &zero, y_.get(), data_type<T>, algorithm_, last));
  }

  const cusparse_library& library_ = cusparse_library::get();
  gpu on_;
  cusparseSpMVAlg_t algorithm_;
  array<T, gpu> aligned_x_;
  array<T, gpu> aligned_y_;
  array<std::int64_t, gpu> wide_indices_;
  array<std::byte, gpu> workspace_;
  std::shared_ptr<cusparseContext> handle_;
  std::shared_ptr<const cusparseSpMatDescr> matrix_;  // Null for a matrix with no entries.
  std::shared_ptr<cusparseDnVecDescr> x_;
  std::shared_ptr<cusparseDnVecDescr> y_;
};

}  // namespace

template <scalar T, offset Offset>
stage_pointer<T> plan_cusparse(const gpu& on, csr_view<T, gpu, Offset> matrix,
                               cusparse_algorithm algorithm) {
  return std::make_unique<cusparse_stage<T>>(on, matrix, algorithm);
}

#define SKERRY_INSTANTIATE(T)                                                         \
  template stage_pointer<T> plan_cusparse(const gpu&, csr_view<T, gpu, std::int32_t>, \
                                          cusparse_algorithm);                        \
  template stage_pointer<T> plan_cusparse(const gpu&, csr_view<T, gpu, std::int64_t>, \
                                          cusparse_algorithm);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
