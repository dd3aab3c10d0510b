// The CSR product by cuSPARSE, preprocessed.
#include "backend/collectives.hpp"
#include "chain/cusparse_library.hpp"
#include "chain/stage.hpp"

namespace skerry::detail {
namespace {

// Some of cuSPARSE's kernels assume this of the vectors.
bool aligned(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer) % 16 == 0; }

// cuSPARSE wants indices as wide as the offsets.
array<std::int64_t, gpu> widen(const gpu& on, row_pattern matrix) {
  return tabulate<std::int64_t>(on, matrix.entries,
                                [=] __device__(std::int64_t i) { return matrix.indices[i]; });
}

template <scalar T>
void store_all(const gpu& on, const array<T, gpu>& sums, output<number<T>> y) {
  const number<T>* items = as_numbers(sums.data());
  for_each_light(on, std::ssize(sums),
                 [=] __device__(std::int64_t row) { y.store(row, items[row]); });
}

template <scalar T>
class cusparse_stage final : public stage<T> {
 public:
  cusparse_stage(const gpu& on, sparse_rows<T> matrix)
      : on_(on), aligned_x_(on, matrix.columns), sums_(zeros<T>(on, matrix.rows)) {
    if (matrix.entries == 0) return;
    const device_scope scope(on);
    handle_ = library_.open(on);
    describe(matrix);
    x_ = library_.describe(aligned_x_);
    y_ = library_.describe(sums_);

    std::size_t bytes = 0;
    call(library_.cusparseSpMV_bufferSize, &bytes);
    workspace_ = array<std::byte, gpu>(on, bytes);
    call(library_.cusparseSpMV_preprocess, workspace_.data());
  }

  void apply(const number<T>* x, const output<number<T>>& y) override {
    if (!matrix_) return store_all(on_, sums_, y);
    const device_scope scope(on_);
    number<T>* input = aligned(x) ? const_cast<number<T>*>(x) : as_numbers(aligned_x_.data());
    number<T>* sums = y.is_plain() && aligned(y.y) ? y.y : as_numbers(sums_.data());
    if (input != x) copy_bytes(on_, x, input, aligned_x_.size() * sizeof(T));
    library_.check(library_.cusparseDnVecSetValues(x_.get(), input));
    library_.check(library_.cusparseDnVecSetValues(y_.get(), sums));
    call(library_.cusparseSpMV, workspace_.data());
    if (sums != y.y) store_all(on_, sums_, y);
  }

  [[nodiscard]] std::string layout() const override { return "cusparse-csr"; }

 private:
  void describe(sparse_rows<T> matrix) {
    const bool wide = matrix.wide_offsets != nullptr;
    const cusparseIndexType_t index_type = wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    const void* offsets = matrix.with_offsets([](const void* either) { return either; });
    const void* indices = matrix.indices;
    if (wide) {
      wide_indices_ = widen(on_, matrix);
      indices = wide_indices_.data();
    }
    cusparseConstSpMatDescr_t description = nullptr;
    library_.check(library_.cusparseCreateConstCsr(
        &description, matrix.rows, matrix.columns, matrix.entries, offsets, indices, matrix.values,
        index_type, index_type, CUSPARSE_INDEX_BASE_ZERO, cusparse_type<T>));
    matrix_.reset(description, library_.cusparseDestroySpMat);
  }

  template <class Function, class Last>
  void call(Function function, Last last) const {
    library_.call<T>(function, handle_.get(), matrix_.get(), x_.get(), y_.get(),
                     CUSPARSE_SPMV_CSR_ALG1, last);
  }

  const cusparse_library& library_ = cusparse_library::get();
  gpu on_;
  array<T, gpu> aligned_x_;
  array<T, gpu> sums_;
  array<std::int64_t, gpu> wide_indices_;
  array<std::byte, gpu> workspace_;
  std::shared_ptr<cusparseContext> handle_;
  std::shared_ptr<const cusparseSpMatDescr> matrix_;  // Null for a matrix with no entries.
  std::shared_ptr<cusparseDnVecDescr> x_;
  std::shared_ptr<cusparseDnVecDescr> y_;
};

}  // namespace

template <scalar T>
stage_pointer<T> plan_cusparse(const gpu& on, sparse_rows<T> matrix) {
  return std::make_unique<cusparse_stage<T>>(on, matrix);
}

#define SKERRY_INSTANTIATE(T) template stage_pointer<T> plan_cusparse(const gpu&, sparse_rows<T>);
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::detail
