// Plans a problem on a back end, applies it, and checks the result.
#pragma once

#include "spmv-chain/problem.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace skerry::spmv_chain {

template <scalar T>
struct product {
  std::vector<stage_plan> stages;
  // This includes the copy to the back end.
  double plan_ms = 0;
  // The time of each product but the warm-up, over all columns. A single product has no warm-up.
  std::vector<double> apply_ms;
  dense_matrix<T> y;
};

// Whether `repeat` products end sooner on a GPU, counting its start and the upload.
template <scalar T>
bool gpu_would_pay(const options& chosen, const problem<T>& given);

template <scalar T>
product<T> multiply(const any_backend& on, const options& chosen, const problem<T>& given);

template <scalar T>
using result_list = std::span<const dense_matrix<T>>;

// For each result, where it first strays from a long-double product by more than rounding can
// explain, if it does.
template <scalar T>
std::vector<std::optional<std::string>> find_differences(const cpu& host, const problem<T>& given,
                                                         result_list<T> results);

}  // namespace skerry::spmv_chain
