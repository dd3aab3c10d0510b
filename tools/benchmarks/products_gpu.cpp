// Chained products on the GPU, beside the best of cuSPARSE's CSR algorithms and sliced ELL.
#include <skerry/chain.hpp>
#include <skerry/formats/detail/matrix_files.hpp>

#include "contest.hpp"

#include <datasets/chains.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <set>

namespace skerry::benchmarks {
namespace {

struct workload {
  const char* spec;
  // Over cuSPARSE's best format.
  std::optional<double> least_speed_up{};
  // The most that the CSR engine may take, as a multiple of cuSPARSE's time on CSR.
  std::optional<double> most_csr_ratio{};
  // The most that planning may take, in products of cuSPARSE's best format.
  std::optional<double> most_planning{};
};

constexpr workload workloads[]{{"contacts:1000000", 2.3, 1, 50},
                               {"contacts:30000", 2.3, 1},
                               {"contacts:1000", 1.7, 1},
                               {"contacts-general:1000000", 1.5, 1},
                               {"stencil:160", 1.35, 1},
                               {"rmat:22", 1.1, 1.15},
                               {"contacts:1000000,joints=2", 1.8},
                               {"contacts:1000000,joints=2,hubs=4"},
                               {"contacts-general:1000000,joints=2"}};

constexpr double most_corpus_ratio = 1.1;

void measure(const gpu& device, const workload& work) {
  constexpr int updating_runs = 3;
  const auto generated = datasets::generate_chain(cpu(), work.spec);
  contest<double> chains(device, work.spec, generated.stages, generated.x);
  const auto [csr, best] = chains.time_cusparse();
  std::optional plan = chains.plan(chain_engine::csr);
  const double our_csr = chains.time(*plan);

  const double planning = chains.time_planning(plan);
  const double ours = chains.time(*plan);
  const double updating = microseconds_per_ms * median_ms(device, updating_runs, [&] {
                            require_correct(plan->update_values(), "the same values lost a plan");
                          });
  std::size_t bytes = 0;
  for (const stage_plan& stage : plan->stages()) bytes += stage.bytes;

  print_row({fmt::format("`{}`", work.spec),
             figure(microseconds_per_ms * read_floor_ms(device, bytes)), figure(csr.time),
             figure(best.time), best.name(), figure(our_csr),
             judged(our_csr / csr.time, "x", at_most, work.most_csr_ratio), figure(ours),
             baselines::layouts_of(plan->stages()),
             judged(best.time / ours, "x", at_least, work.least_speed_up), figure(planning),
             judged(planning / best.time, "", at_most, work.most_planning), figure(updating)});
}

template <scalar T>
void measure(const gpu& device, const std::string& name, detail::matrix_file& file) {
  const auto matrix = to_csr(cpu(1), file.read_sparse<T>());
  if (matrix.columns <= 1) return;
  contest<T> chains(device, name, {&matrix, 1}, falling_vector<T>(matrix.columns));
  const auto best = chains.time_cusparse().any_format;
  auto plan = chains.plan();
  const double ours = chains.time(plan);
  print_row({name, std::to_string(matrix.rows), std::to_string(matrix.values.size()),
             figure(best.time), best.name(), figure(ours), baselines::layouts_of(plan.stages()),
             judged(ours / best.time, "x", at_most, most_corpus_ratio)});
}

void measure_corpus(const gpu& device, const selection& wanted) {
  const char* corpus = std::getenv("SKERRY_CORPUS");  // NOLINT(concurrency-mt-unsafe)
  if (corpus == nullptr) {
    fmt::print("\nThe corpus was not measured: SKERRY_CORPUS is not set\n");
    return;
  }
  const std::filesystem::path folder = std::filesystem::path(corpus) / "matrices";
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.find(".mtx") != std::string::npos && wanted.has("corpus/" + name)) names.insert(name);
  }
  if (names.empty()) return;
  print_heading("The corpus in f64, real or complex, on " + device.model() + ", in microseconds.",
                {"Matrix", "Rows", "Nonzeros", "cuSPARSE's best", "Its format", "Skerry",
                 "Its layout", "Over cuSPARSE's"});
  for (const std::string& name : names) {
    detail::matrix_file file(folder / name, {}, detail::plain_text::refused);
    file.is_complex() ? measure<std::complex<double>>(device, name, file)
                      : measure<double>(device, name, file);
  }
}

}  // namespace

void products(const gpu& device, const selection& wanted) {
  if (wanted.words == std::vector<std::string>{"realistic"}) return realistic_products(device);
  print_heading("Products in f64 on " + device.model() + ", in microseconds.",
                {"Chain", "Reading the plan's bytes", "cuSPARSE CSR", "cuSPARSE's best",
                 "Its formats", "Skerry CSR", "Over cuSPARSE CSR", "Skerry", "Its layouts",
                 "Speed-up over the best", "Planning", "In products of the best", "New values"});
  for (const workload& work : workloads) {
    if (wanted.has(work.spec)) measure(device, work);
  }
  measure_corpus(device, wanted);
}

}  // namespace skerry::benchmarks
