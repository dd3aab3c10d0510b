#include "spmv-chain/product.hpp"

#include "common/main.hpp"
#include "common/oracles/chain_reference.hpp"
#include "spmv-chain/summary.hpp"

#include <skerry/detail/timing.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace skerry::spmv_chain {
namespace {

// `stages` are in the memory of `on`. Planning began at `started_ms`.
template <scalar T, backend B>
product<T> plan_and_apply(const B& on, const options& chosen,
                          const std::vector<chain_stage<T, B>>& stages, const dense_matrix<T>& x,
                          double started_ms) {
  chain<T, B> plan(on, stages, {.engine = chosen.engine});
  // An array for each column keeps every vector aligned.
  std::vector<array<T, B>> inputs;
  std::vector<array<T, B>> outputs;
  for (index_t k = 0; k < x.columns; ++k) {
    inputs.push_back(to_backend(on, column_of(x, k)));
    outputs.emplace_back(on, plan.rows());
  }
  product<T> result;
  result.measured.stages = plan.stages();
  result.measured.plan_ms = app::elapsed_ms() - started_ms;

  const auto apply = [&] {
    for (index_t k = 0; k < x.columns; ++k) plan.apply(inputs[k], outputs[k]);
  };
  if (chosen.repeat > 1) apply();
  result.measured.apply_ms = detail::time_runs(on, std::max(chosen.repeat - 1, 1), apply);

  const std::size_t items = static_cast<std::size_t>(plan.rows()) * x.columns;
  result.y = {plan.rows(), x.columns, array<T, cpu>(chosen.common.host(), items)};
  for (index_t k = 0; k < x.columns; ++k) copy(on, outputs[k].borrow(), column_of(result.y, k));
  return result;
}

template <scalar T, backend B>
product<T> multiply_on(const B& on, const options& chosen, const problem<T>& given) {
  const double started_ms = app::elapsed_ms();
  if constexpr (std::same_as<B, cpu>) {
    return plan_and_apply(on, chosen, borrow_stages(given.matrices), given.x, started_ms);
  } else {
    std::vector<any_csr<T, B>> uploaded;
    for (const auto& matrix : given.matrices) {
      std::visit([&](const auto& csr) { uploaded.emplace_back(to_backend(on, csr.borrow())); },
                 matrix);
    }
    return plan_and_apply(on, chosen, borrow_stages(uploaded), given.x, started_ms);
  }
}

}  // namespace

template <scalar T>
bool gpu_would_pay(const options& chosen, const problem<T>& given) {
  // A product takes as long as reading its matrices. The GPU's figures are an H100's.
  constexpr double bytes_per_second_of_a_core = 8e9;
  constexpr double bytes_per_second_of_host = 80e9;
  constexpr double bytes_per_second_of_gpu = 2.5e12;
  constexpr double launch_seconds = 3e-6;
  std::size_t matrix_bytes = 0;
  for (const auto& matrix : given.matrices) {
    std::visit(
        [&](const auto& csr) {
          matrix_bytes += (csr.values.size() + csr.offsets.size()) * (sizeof(T) + sizeof(index_t));
        },
        matrix);
  }
  const auto bytes = static_cast<double>(matrix_bytes);
  const double products = static_cast<double>(chosen.repeat) * given.x.columns;
  const double host_speed = std::min(bytes_per_second_of_a_core * chosen.common.host().threads(),
                                     bytes_per_second_of_host);
  const double launches = launch_seconds * static_cast<double>(given.matrices.size());
  return app::gpu_pays(products * bytes / host_speed,
                       products * (bytes / bytes_per_second_of_gpu + launches), bytes);
}

template <scalar T>
product<T> multiply(const any_backend& on, const options& chosen, const problem<T>& given) {
  return std::visit([&](const auto& picked) { return multiply_on(picked, chosen, given); }, on);
}

template <scalar T>
std::optional<std::string> find_difference(const cpu& host, const problem<T>& given,
                                           const dense_matrix<T>& y) {
  const auto stages = borrow_stages(given.matrices);
  for (index_t k = 0; k < y.columns; ++k) {
    const auto reference = oracles::chain_reference<T>(host, stages, column_of(given.x, k));
    if (const auto row = oracles::first_wrong_row<T>(reference, column_of(y, k))) {
      return fmt::format("y({},{}) is {}, but long double gives {} within {:.2g}", *row + 1, k + 1,
                         value_text(column_of(y, k)[*row]),
                         value_text(static_cast<T>(reference[*row].value)), reference[*row].bound);
    }
  }
  return std::nullopt;
}

#define SPMV_CHAIN_INSTANTIATE(T)                                                      \
  template bool gpu_would_pay(const options&, const problem<T>&);                      \
  template product<T> multiply(const any_backend&, const options&, const problem<T>&); \
  template std::optional<std::string> find_difference(const cpu&, const problem<T>&,   \
                                                      const dense_matrix<T>&);
SPMV_CHAIN_FOR_EACH_SCALAR(SPMV_CHAIN_INSTANTIATE)

}  // namespace skerry::spmv_chain
