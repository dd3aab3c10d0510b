#include "spmv-chain/compare.hpp"

#include "common/baselines/layouts.hpp"
#include "common/console.hpp"
#include "common/text.hpp"
#include "spmv-chain/product.hpp"
#include "spmv-chain/resident.hpp"

#if SKERRY_HAS_CUDA
#include "common/baselines/cusparse_chain.hpp"
#endif

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace skerry::spmv_chain {
namespace {

template <scalar T>
class comparison {
 public:
  comparison(const options& chosen, const problem<T>& given) : chosen_(chosen), given_(given) {}

  template <backend B>
  void try_engines(const B& on) {
    resident_problem<T, B> resident(on, chosen_, given_);
    try_plan(resident, "auto", {});
    if (chosen_.planning.layout != chain_layout::automatic) {
      try_plan(resident, "forced", chosen_.planning);
    }
    try_plan(resident, "csr", {.engine = chain_engine::csr});
    if constexpr (!std::same_as<B, cpu>) {
      try {
        try_plan(resident, "cusparse", {.engine = chain_engine::cusparse});
        try_cusparse_formats(resident);
      } catch (const backend_unavailable& reason) {
        app::print_warning(fmt::format("left out of the comparison: {}", reason.what()));
      }
    }
  }

  std::vector<trial> checked_trials() && {
    const auto differences = find_differences<T>(chosen_.common.host(), given_, results_);
    for (std::size_t i = 0; i < trials_.size(); ++i) trials_[i].agrees = !differences[i];
    return std::move(trials_);
  }

 private:
  template <backend B>
  void try_plan(resident_problem<T, B>& resident, const std::string& method,
                chain_options planning) {
    chain<T, B> plan(resident.on, resident.stages, planning);
    record(resident, method, baselines::layouts_of(plan.stages()), resident.time_plan(plan));
  }

#if SKERRY_HAS_CUDA
  // cuSPARSE is given each transpose ready made, which it multiplies by much faster.
  void try_cusparse_formats(resident_problem<T, gpu>& resident) {
    constexpr int runs = 5;
    const gpu& device = resident.on;
    std::vector<csr_matrix<T, gpu>> transposes;
    std::vector<csr_view<T, gpu>> matrices;
    for (const chain_stage<T, gpu>& stage : resident.stages) {
      const auto* matrix = std::get_if<csr_view<T, gpu>>(&stage.matrix);
      if (matrix == nullptr) throw backend_unavailable("sliced ELL, for 2^31 nonzeros or more");
      if (stage.transposed) transposes.push_back(transpose(device, *matrix));
      matrices.push_back(stage.transposed ? transposes.back().borrow() : *matrix);
    }
    baselines::cusparse_chain<T> theirs(device, matrices, resident.diagonal);
    const auto time = [&](const std::function<void()>& work) {
      work();
      return detail::median(detail::time_runs(device, runs, work));
    };
    // The race has a y of its own, so that only the winner's result is checked.
    array<T, gpu> scratch(device, resident.rows);
    const auto best = theirs.race(time, resident.inputs.front(), scratch).any_format;
    record(resident, "cusparse-best", best.name(),
           resident.time([&](const auto& x, auto& y) { theirs.apply(best, x, y); }));
  }
#endif

  // Leaves NaN in y, so that no engine can pass on the result of the one before.
  template <backend B>
  void record(resident_problem<T, B>& resident, const std::string& method,
              const std::string& layout, const std::vector<double>& times) {
    trials_.push_back({std::string(B::name), method, layout, detail::median(times)});
    results_.push_back(resident.fetch_y());
    const std::vector<T> spoiled(resident.rows, NAN);
    for (auto& y : resident.outputs) copy(resident.on, view<const T, cpu>(spoiled), y.borrow());
  }

  const options& chosen_;
  const problem<T>& given_;
  std::vector<trial> trials_;
  std::vector<dense_matrix<T>> results_;
};

}  // namespace

template <scalar T>
std::vector<trial> run_trials(const any_backend& on, const options& chosen,
                              const problem<T>& given) {
  comparison<T> engines(chosen, given);
  std::visit([&](const auto& picked) { engines.try_engines(picked); }, on);
  if (!std::holds_alternative<cpu>(on)) engines.try_engines(chosen.common.host());
  return std::move(engines).checked_trials();
}

std::string report_trials(app::report& report, const std::vector<trial>& trials) {
  const auto row = [](const auto&... cells) {
    return fmt::format("{:<8}  {:<13}  {:>9}  {:>9}  {:<6}  {}\n", cells...);
  };
  std::string table = row("back end", "method", "time", "relative", "agrees", "layout");
  for (const auto& [backend, method, layout, ms, agrees] : trials) {
    report["compare"].push_back({{"backend", backend},
                                 {"method", method},
                                 {"layout", layout},
                                 {"ms", ms},
                                 {"agrees", agrees}});
    const double first_ms = trials.front().ms;
    table += row(backend, method, app::duration_text(ms),
                 first_ms > 0 ? fmt::format("{:.2f}x", ms / first_ms) : "", agrees ? "yes" : "NO",
                 layout);
  }
  report["agree"] = std::ranges::all_of(trials, &trial::agrees);
  return table;
}

#define SPMV_CHAIN_INSTANTIATE(T) \
  template std::vector<trial> run_trials(const any_backend&, const options&, const problem<T>&);
SPMV_CHAIN_FOR_EACH_SCALAR(SPMV_CHAIN_INSTANTIATE)
#undef SPMV_CHAIN_INSTANTIATE

}  // namespace skerry::spmv_chain
