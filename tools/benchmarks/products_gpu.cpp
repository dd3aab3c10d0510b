// Chained products on the GPU, beside the best of cuSPARSE's CSR algorithms and sliced ELL.
#include <skerry/chain.hpp>
#include <skerry/formats/detail/matrix_files.hpp>

#include "backend/gpu_state.hpp"
#include "baselines/cusparse_chain.hpp"
#include "baselines/layouts.hpp"
#include "oracles/chain_reference.hpp"
#include "suites.hpp"
#include "table.hpp"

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
constexpr double microseconds_per_ms = 1000;

// Microseconds a product, launched on the stream or replayed from a graph, whichever is less.
double time_product(const gpu& device, const std::function<void()>& product) {
  constexpr int runs = 7;
  constexpr double long_product_ms = 0.2;
  constexpr const char* doing = "capturing a graph";
  // Enough that the start of a run does not count.
  const int products_per_run = median_ms(device, 1, product) < long_product_ms ? 20 : 4;
  const auto run = [&] {
    for (int i = 0; i < products_per_run; ++i) product();
  };
  const double launched = median_ms(device, runs, run);

  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  detail::check(cudaStreamBeginCapture(device.stream(), cudaStreamCaptureModeGlobal), doing);
  run();
  detail::check(cudaStreamEndCapture(device.stream(), &graph), doing);
  detail::check(cudaGraphInstantiate(&replay, graph), doing);
  const double replayed = median_ms(
      device, runs, [&] { detail::check(cudaGraphLaunch(replay, device.stream()), doing); });
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
  return microseconds_per_ms * std::min(launched, replayed) / products_per_run;
}

// A chain on the device. Every time is in microseconds, and of a product whose result is checked.
template <scalar T>
class contest {
 public:
  contest(const gpu& device, std::string name, std::span<const csr_matrix<T, cpu>> matrices,
          view<const T, cpu> x)
      : device_(device),
        name_(std::move(name)),
        reference_(oracles::chain_reference<T>(cpu(), {matrices.begin(), matrices.end()}, x)),
        x_(to_backend(device, x)),
        y_(device, reference_.size()) {
    for (const auto& matrix : matrices) matrices_.push_back(to_backend(device, matrix.borrow()));
  }

  baselines::cusparse_winners time_cusparse() {
    std::vector<csr_view<T, gpu>> views;
    views.reserve(matrices_.size());
    for (const auto& matrix : matrices_) views.push_back(matrix.borrow());
    baselines::cusparse_chain<T> theirs(device_, views);
    auto winners = theirs.race(std::bind_front(time_product, device_), x_, y_);
    for (const auto* trial : {&winners.csr, &winners.any_format}) {
      check("cuSPARSE's " + trial->name(), [&] { theirs.apply(*trial, x_, y_); });
    }
    return winners;
  }

  [[nodiscard]] chain<T, gpu> plan(chain_engine engine = chain_engine::automatic) const {
    return {device_, {matrices_.begin(), matrices_.end()}, {.engine = engine}};
  }

  double time(chain<T, gpu>& plan) {
    const auto product = [&] { plan.apply(x_, y_); };
    check(baselines::layouts_of(plan.stages()), product);
    return time_product(device_, product);
  }

 private:
  void check(const std::string& method, const std::function<void()>& product) {
    constexpr int nan_byte = 0xff;
    detail::check(cudaMemsetAsync(y_.data(), nan_byte, y_.size() * sizeof(T), device_.stream()),
                  "spoiling the last result");
    product();
    const auto row = oracles::first_wrong_row(reference_, to_host(device_, y_));
    require_correct(!row, fmt::format("{} by {}, in row {}", name_, method, row.value_or(0)));
  }

  gpu device_;
  std::string name_;
  std::vector<oracles::reference_row<T>> reference_;
  std::vector<csr_matrix<T, gpu>> matrices_;
  array<T, gpu> x_;
  array<T, gpu> y_;
};

// A ratio, with the verdict of `judge` where there is a target.
std::string judged(double ratio, const std::string& unit, const auto& judge,
                   std::optional<double> target) {
  return figure(ratio) + unit + (target ? " (" + judge(ratio, *target, unit) + ")" : "");
}

void measure(const gpu& device, const workload& work) {
  constexpr int planning_runs = 3;
  const auto generated = datasets::generate_chain(cpu(), work.spec);
  contest<double> chains(device, work.spec, generated.stages, generated.x);
  const auto [csr, best] = chains.time_cusparse();
  std::optional plan = chains.plan(chain_engine::csr);
  const double our_csr = chains.time(*plan);

  const double planning = microseconds_per_ms * median_ms(device, planning_runs, [&] {
                            plan.reset();
                            plan = chains.plan();
                          });
  const double ours = chains.time(*plan);
  const double updating = microseconds_per_ms * median_ms(device, planning_runs, [&] {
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
  std::vector<T> x(matrix.columns);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = 1 + 1 / static_cast<double>(i + 1);
  contest<T> chains(device, name, {&matrix, 1}, x);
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
