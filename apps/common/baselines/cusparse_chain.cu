#include "cusparse_chain.hpp"

#include "backend/portable.hpp"
#include "backend/scalar.hpp"
#include "chain/cusparse_library.hpp"
#include "layouts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace skerry::baselines {
namespace {

using detail::cusparse_library;
using detail::cusparse_type;
using enum cusparse_format;

constexpr int slice_rows = 32;

// Each slice of rows is padded to its longest, and stored column by column.
template <scalar T>
struct sliced_matrix {
  array<std::int32_t, gpu> offsets;
  array<index_t, gpu> column_indices;
  array<T, gpu> values;
};

// Nothing where the padding would leave the format no chance.
std::optional<std::vector<std::int32_t>> slice_offsets(const std::vector<std::int32_t>& offsets) {
  constexpr std::int64_t most_growth = 4;
  // Below this a product takes as long as its launch, however much of it is padding.
  constexpr std::int64_t few_slots = 1 << 20;
  const std::int64_t most_slots =
      std::clamp<std::int64_t>(most_growth * offsets.back(), few_slots, max_dimension);
  const std::size_t rows = offsets.size() - 1;
  std::vector<std::int32_t> result{0};
  for (std::size_t first = 0; first < rows; first += slice_rows) {
    std::int64_t width = 0;
    for (std::size_t row = first; row < std::min(first + slice_rows, rows); ++row) {
      width = std::max<std::int64_t>(width, offsets[row + 1] - offsets[row]);
    }
    const std::int64_t slots = result.back() + width * slice_rows;
    if (slots > most_slots) return std::nullopt;
    result.push_back(static_cast<std::int32_t>(slots));
  }
  return result;
}

template <scalar T>
std::optional<sliced_matrix<T>> slice(const gpu& device, csr_view<T, gpu> matrix) {
  constexpr index_t padding = -1;
  const auto starts = slice_offsets(to_host(device, matrix.offsets));
  if (!starts) return std::nullopt;
  const auto slots = static_cast<std::size_t>(starts->back());
  sliced_matrix<T> result{to_backend(device, *starts), {device, slots}, {device, slots}};

  const index_t rows = matrix.rows;
  const std::int32_t* offsets = matrix.offsets.data();
  const index_t* indices = matrix.column_indices.data();
  const auto* values = detail::as_numbers(matrix.values.data());
  const std::int32_t* slices = result.offsets.data();
  index_t* slot_indices = result.column_indices.data();
  auto* slot_values = detail::as_numbers(result.values.data());
  const std::int64_t padded_rows = (std::ssize(*starts) - 1) * slice_rows;
  detail::for_each(device, padded_rows, [=] __device__(std::int64_t row) {
    std::int64_t entry = row < rows ? offsets[row] : 0;
    const std::int64_t end = row < rows ? offsets[row + 1] : 0;
    const std::int32_t* bounds = slices + row / slice_rows;
    for (auto slot = bounds[0] + row % slice_rows; slot < bounds[1]; slot += slice_rows, ++entry) {
      slot_indices[slot] = entry < end ? indices[entry] : padding;
      slot_values[slot] = entry < end ? values[entry] : detail::number<T>{};
    }
  });
  return result;
}

// One matrix in one format. Preprocessing lives in a description and its workspace, so no two
// algorithms can share them.
template <scalar T>
class product {
 public:
  product(const gpu& device, cusparseHandle_t handle, csr_view<T, gpu> matrix,
          cusparse_format format, sliced_matrix<T> sliced, const array<T, gpu>& x, array<T, gpu>& y)
      : handle_(handle),
        algorithm_(format == csr_alg1   ? CUSPARSE_SPMV_CSR_ALG1
                   : format == csr_alg2 ? CUSPARSE_SPMV_CSR_ALG2
                                        : CUSPARSE_SPMV_SELL_ALG1),
        sliced_(std::move(sliced)),
        matrix_(describe(matrix, format), library_.cusparseDestroySpMat),
        x_(library_.describe(x)),
        y_(library_.describe(y)) {
    std::size_t bytes = 0;
    call(library_.cusparseSpMV_bufferSize, &bytes);
    workspace_ = array<std::byte, gpu>(device, bytes);
    if (format != sliced_ell) call(library_.cusparseSpMV_preprocess, workspace_.data());
  }

  void apply(const T* x, T* y) {
    library_.check(library_.cusparseDnVecSetValues(x_.get(), const_cast<T*>(x)));
    library_.check(library_.cusparseDnVecSetValues(y_.get(), y));
    call(library_.cusparseSpMV, workspace_.data());
  }

 private:
  [[nodiscard]] cusparseConstSpMatDescr_t describe(csr_view<T, gpu> matrix,
                                                   cusparse_format format) const {
    constexpr cusparseIndexType_t index = CUSPARSE_INDEX_32I;
    constexpr cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    const std::int64_t nonzeros = std::ssize(matrix.values);
    cusparseConstSpMatDescr_t result = nullptr;
    if (format == sliced_ell) {
      library_.check(library_.cusparseCreateConstSlicedEll(
          &result, matrix.rows, matrix.columns, nonzeros, std::ssize(sliced_.values), slice_rows,
          sliced_.offsets.data(), sliced_.column_indices.data(), sliced_.values.data(), index,
          index, base, cusparse_type<T>));
    } else {
      library_.check(library_.cusparseCreateConstCsr(
          &result, matrix.rows, matrix.columns, nonzeros, matrix.offsets.data(),
          matrix.column_indices.data(), matrix.values.data(), index, index, base,
          cusparse_type<T>));
    }
    return result;
  }

  template <class Function, class Last>
  void call(Function function, Last last) const {
    library_.call<T>(function, handle_, matrix_.get(), x_.get(), y_.get(), algorithm_, last);
  }

  const cusparse_library& library_ = cusparse_library::get();
  cusparseHandle_t handle_;
  cusparseSpMVAlg_t algorithm_;
  sliced_matrix<T> sliced_;
  array<std::byte, gpu> workspace_;
  std::shared_ptr<const cusparseSpMatDescr> matrix_;
  std::shared_ptr<cusparseDnVecDescr> x_;
  std::shared_ptr<cusparseDnVecDescr> y_;
};

template <scalar T>
void add_diagonal(const gpu& device, view<const T, gpu> diagonal, const T* x, T* y) {
  const auto* factors = detail::as_numbers(diagonal.data());
  const auto* inputs = detail::as_numbers(x);
  auto* sums = detail::as_numbers(y);
  detail::for_each_light(device, std::ssize(diagonal), [=] __device__(std::int64_t i) {
    sums[i] = sums[i] + factors[i] * inputs[i];
  });
}

std::string name_of(cusparse_format format) {
  return format == csr_alg1 ? "csr-alg1" : (format == csr_alg2 ? "csr-alg2" : "sliced-ell");
}

}  // namespace

std::string cusparse_trial::name() const { return stage_names(formats, name_of); }

template <scalar T>
struct cusparse_chain<T>::state {
  gpu device;
  view<const T, gpu> diagonal;
  std::shared_ptr<cusparseContext> handle;
  // Stage k leads from vector k to the next. The first and the last serve to time a stage alone.
  std::vector<array<T, gpu>> vectors;
  // A matrix with no entries has none.
  std::vector<std::map<cusparse_format, product<T>>> products;

  void add_stage(csr_view<T, gpu> matrix) {
    vectors.push_back(detail::zeros<T>(device, matrix.rows));
    auto& formats = products.emplace_back();
    if (matrix.values.empty()) return;
    const auto add = [&](cusparse_format format, sliced_matrix<T> sliced) {
      formats.try_emplace(format, device, handle.get(), matrix, format, std::move(sliced),
                          vectors[vectors.size() - 2], vectors.back());
    };
    add(csr_alg1, {});
    add(csr_alg2, {});
    if (auto sliced = slice(device, matrix)) add(sliced_ell, std::move(*sliced));
  }

  // One format throughout, but for a stage that lacks it.
  [[nodiscard]] std::vector<cusparse_format> throughout(cusparse_format format) const {
    std::vector<cusparse_format> formats;
    formats.reserve(products.size());
    for (const auto& stage : products)
      formats.push_back(stage.contains(format) ? format : csr_alg1);
    return formats;
  }

  // The format of each stage that is the fastest with that stage alone.
  std::vector<cusparse_format> fastest_for_each(const timer& time) {
    std::vector<cusparse_format> formats(products.size(), csr_alg1);
    for (std::size_t k = 0; k < products.size(); ++k) {
      double least = HUGE_VAL;
      for (auto& each : products[k]) {
        const double taken =
            time([&] { each.second.apply(vectors[k].data(), vectors[k + 1].data()); });
        if (taken < least) formats[k] = each.first;
        least = std::min(least, taken);
      }
    }
    return formats;
  }
};

template <scalar T>
cusparse_chain<T>::cusparse_chain(const gpu& device, const std::vector<csr_view<T, gpu>>& matrices,
                                  view<const T, gpu> diagonal) {
  const detail::device_scope scope(device);
  state_ = std::make_unique<state>(
      state{device, diagonal, cusparse_library::get().open(device), {}, {}});
  state_->vectors.push_back(detail::zeros<T>(device, matrices.front().columns));
  for (const auto& matrix : matrices) state_->add_stage(matrix);
}

template <scalar T>
cusparse_chain<T>::~cusparse_chain() = default;

template <scalar T>
cusparse_winners cusparse_chain<T>::race(const timer& time, const array<T, gpu>& x,
                                         array<T, gpu>& y) {
  const detail::device_scope scope(state_->device);
  std::set candidates{state_->throughout(csr_alg1), state_->throughout(csr_alg2),
                      state_->throughout(sliced_ell)};
  if (state_->products.size() > 1) candidates.insert(state_->fastest_for_each(time));

  cusparse_winners winners;
  for (const auto& formats : candidates) {
    cusparse_trial trial{formats};
    trial.time = time([&] { apply(trial, x, y); });
    const auto challenge = [&](cusparse_trial& best) {
      if (best.formats.empty() || trial.time < best.time) best = trial;
    };
    challenge(winners.any_format);
    if (std::ranges::count(formats, sliced_ell) == 0) challenge(winners.csr);
  }
  return winners;
}

template <scalar T>
void cusparse_chain<T>::apply(const cusparse_trial& trial, const array<T, gpu>& x,
                              array<T, gpu>& y) {
  auto& [device, diagonal, handle, vectors, products] = *state_;
  const detail::device_scope scope(device);
  for (std::size_t k = 0; k < products.size(); ++k) {
    const array<T, gpu>& input = k == 0 ? x : vectors[k];
    array<T, gpu>& output = k + 1 == products.size() ? y : vectors[k + 1];
    if (products[k].empty()) {
      detail::clear(device, output.data(), output.size());
    } else {
      products[k].at(trial.formats[k]).apply(input.data(), output.data());
    }
  }
  if (!diagonal.empty()) add_diagonal(device, diagonal, x.data(), y.data());
}

#define SKERRY_INSTANTIATE(T) template class cusparse_chain<T>;
SKERRY_FOR_EACH_SCALAR(SKERRY_INSTANTIATE)

}  // namespace skerry::baselines
