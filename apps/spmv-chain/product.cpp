#include "spmv-chain/product.hpp"

#include "common/main.hpp"
#include "common/oracles/chain_reference.hpp"
#include "spmv-chain/resident.hpp"
#include "spmv-chain/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace skerry::spmv_chain {
namespace {

template <scalar T, backend B>
product<T> multiply_on(const B& on, const options& chosen, const problem<T>& given) {
  const double started_ms = app::elapsed_ms();
  // Fewer columns gain more from a layout than from reading the matrix once for all.
  constexpr index_t least_block_width = 4;
  const bool as_block = given.x.columns >= least_block_width &&
                        chosen.planning.engine == chain_engine::automatic &&
                        chosen.planning.layout == chain_layout::automatic;
  resident_problem<T, B> resident(on, chosen, given, as_block ? given.x.columns : 1);
  chain<T, B> plan(on, resident.stages,
                   as_block ? chain_options{chain_engine::csr} : chosen.planning);
  const double plan_ms = app::elapsed_ms() - started_ms;
  std::vector<stage_plan> stages = plan.stages();
  for (stage_plan& stage : stages) {
    if (!as_block) continue;
    stage.layout = "csr-block";
    stage.reason = "it is read once for all the columns of X";
    stage.bytes +=
        (std::int64_t{stage.rows} + stage.columns) * (resident.width - 1) * std::int64_t{sizeof(T)};
  }
  const auto apply = [&](const auto& x, auto& y) {
    plan.apply_block(x, y, resident.width, {.diagonal = resident.diagonal});
  };
  return {std::move(stages), plan_ms, resident.time(apply), resident.fetch_y()};
}

template <scalar T>
double bytes_of(const any_csr<T, cpu>& matrix) {
  const auto items = [](const auto& csr) { return csr.values.size() + csr.offsets.size(); };
  return static_cast<double>(std::visit(items, matrix) * (sizeof(T) + sizeof(index_t)));
}

}  // namespace

template <scalar T>
bool gpu_would_pay(const options& chosen, const problem<T>& given) {
  // A product takes as long as reading its matrices. The GPU's figures are an H100's.
  constexpr double bytes_per_second_of_a_core = 8e9;
  constexpr double bytes_per_second_of_host = 80e9;
  constexpr double bytes_per_second_of_gpu = 2.5e12;
  constexpr double launch_seconds = 3e-6;
  if (chosen.compare) return true;
  double uploaded_bytes = 0;
  for (const auto& matrix : given.matrices) uploaded_bytes += bytes_of(matrix);
  double bytes = 0;
  for (const stage_source& stage : given.stages) bytes += bytes_of(given.matrices[stage.matrix]);
  const double products = static_cast<double>(chosen.repeat) * chosen.power * given.x.columns;
  const double host_speed = std::min(bytes_per_second_of_a_core * chosen.common.host().threads(),
                                     bytes_per_second_of_host);
  const double launches = launch_seconds * static_cast<double>(given.stages.size());
  return app::gpu_pays(products * bytes / host_speed,
                       products * (bytes / bytes_per_second_of_gpu + launches), uploaded_bytes);
}

template <scalar T>
product<T> multiply(const any_backend& on, const options& chosen, const problem<T>& given) {
  return std::visit([&](const auto& picked) { return multiply_on(picked, chosen, given); }, on);
}

template <scalar T>
std::vector<std::optional<std::string>> find_differences(const cpu& host, const problem<T>& given,
                                                         result_list<T> results) {
  const auto stages = borrow_stages(given.matrices, given.stages);
  std::vector<std::optional<std::string>> differences(results.size());
  for (index_t k = 0; k < given.x.columns; ++k) {
    auto reference = oracles::chain_reference<T>(host, stages, column_of(given.x, k),
                                                 {.diagonal = given.diagonal}, {}, given.power);
    oracles::demand_range(reference);
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto y = column_of(results[i], k);
      const auto row = oracles::first_wrong_row<T>(reference, y);
      if (!row || differences[i]) continue;
      differences[i] =
          fmt::format("y({},{}) is {}, but ", *row + 1, k + 1, value_text(y[*row])) +
          (std::isfinite(std::abs(reference[*row].value)) && !std::isfinite(std::abs(y[*row]))
               ? fmt::format("its true magnitude is {:.6g}: the product overflows this precision",
                             std::abs(reference[*row].value))
               : fmt::format("long double gives {} within {:.2g}",
                             value_text(static_cast<T>(reference[*row].value)),
                             reference[*row].bound));
    }
  }
  return differences;
}

#define SPMV_CHAIN_INSTANTIATE(T)                                                                  \
  template bool gpu_would_pay(const options&, const problem<T>&);                                  \
  template product<T> multiply(const any_backend&, const options&, const problem<T>&);             \
  template std::vector<std::optional<std::string>> find_differences(const cpu&, const problem<T>&, \
                                                                    result_list<T>);
SPMV_CHAIN_FOR_EACH_SCALAR(SPMV_CHAIN_INSTANTIATE)
#undef SPMV_CHAIN_INSTANTIATE

}  // namespace skerry::spmv_chain
