// Plans a problem on a back end, applies it, and checks the result.
#pragma once

#include "spmv-chain/problem.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace skerry::spmv_chain {

struct measurements {
  std::vector<stage_plan> stages;
  // With the copy to the back end.
  double plan_ms = 0;
  // For each timed product, over all columns. A single product is timed though it is the warm-up.
  std::vector<double> apply_ms;
};

template <scalar T>
struct product {
  dense_matrix<T> y;
  measurements measured;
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
