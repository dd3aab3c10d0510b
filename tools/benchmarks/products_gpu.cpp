// Chained products on the GPU, beside the better of cuSPARSE's CSR algorithms, preprocessed.
#include <skerry/chain.hpp>

#include "backend/gpu_state.hpp"
#include "chain/stage.hpp"
#include "oracles/chain_reference.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <datasets/chains.hpp>

#include <algorithm>
#include <cmath>

namespace skerry::benchmarks {
namespace {

struct workload {
  const char* spec;
  // The most that the CSR engine may take, as a multiple of cuSPARSE's time.
  double most_ratio;
};

constexpr workload workloads[]{{"contacts:1000000", 1}, {"contacts:30000", 1},
                               {"contacts:1000", 1},    {"contacts-general:1000000", 1},
                               {"stencil:160", 1},      {"rmat:22", 1.15}};

using matrices = std::vector<csr_matrix<double, gpu>>;

// Microseconds a product, launched on the stream or replayed from a graph, whichever is less.
double time_product(const gpu& device, const std::function<void()>& product) {
  constexpr int products_per_run = 20;
  constexpr int runs = 7;
  constexpr const char* doing = "capturing a graph";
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
  return 1000 * std::min(launched, replayed) / products_per_run;
}

double time_cusparse(const gpu& device, const matrices& stages,
                     detail::cusparse_algorithm algorithm, const double* x, double* y) {
  std::vector<detail::stage_pointer<double>> plans;
  std::vector<array<double, gpu>> outputs;
  for (const auto& stage : stages) {
    plans.push_back(detail::plan_cusparse(device, stage.borrow(), algorithm));
    outputs.emplace_back(device, stage.rows);
  }
  return time_product(device, [&] {
    for (std::size_t i = 0; i < plans.size(); ++i) {
      plans[i]->apply(i == 0 ? x : outputs[i - 1].data(),
                      i + 1 == plans.size() ? y : outputs[i].data());
    }
  });
}

// Each CSR array and each vector, once.
std::size_t bytes_moved(const matrices& stages) {
  std::size_t bytes = 0;
  for (const auto& stage : stages) {
    bytes += stage.values.size() * (sizeof(double) + sizeof(index_t)) +
             stage.offsets.size() * sizeof(std::int32_t) +
             (std::size_t{0} + stage.rows + stage.columns) * sizeof(double);
  }
  return bytes;
}

void measure(const gpu& device, const workload& work) {
  const cpu host;
  const auto generated = datasets::generate_chain(host, work.spec);
  const auto reference = oracles::chain_reference<double>(
      host, {generated.stages.begin(), generated.stages.end()}, generated.x);
  matrices stages;
  for (const auto& stage : generated.stages) stages.push_back(to_backend(device, stage.borrow()));
  const auto x = to_backend(device, generated.x);
  const auto checked = [&](const auto& timed) {
    auto y = to_backend(device, std::vector<double>(reference.size(), NAN));
    const double microseconds = timed(y.borrow());
    require_correct(!oracles::first_wrong_row(reference, to_host(device, y)), work.spec);
    return microseconds;
  };

  double cusparse = INFINITY;
  for (const auto algorithm :
       {detail::cusparse_algorithm::fastest, detail::cusparse_algorithm::repeatable}) {
    cusparse = std::min(cusparse, checked([&](view<double, gpu> y) {
                          return time_cusparse(device, stages, algorithm, x.data(), y.data());
                        }));
  }
  std::optional<chain<double, gpu>> plan;
  const double planning = median_ms(device, 3, [&] {
    plan.emplace(device, std::vector<chain_stage<double, gpu>>(stages.begin(), stages.end()),
                 chain_options{chain_engine::csr});
  });
  const double ours = checked(
      [&](view<double, gpu> y) { return time_product(device, [&] { plan->apply(x, y); }); });

  print_row({"`" + std::string(work.spec) + "`",
             figure(1000 * read_floor_ms(device, bytes_moved(stages))), figure(cusparse),
             figure(ours), figure(ours / cusparse), at_most(ours / cusparse, work.most_ratio),
             figure(1000 * planning)});
}

}  // namespace

void products(const gpu& device) {
  print_heading(
      "Products in f64 on " + device.model() + ", in microseconds.",
      {"Chain", "Reading its bytes", "cuSPARSE CSR", "Skerry CSR", "Ratio", "Target", "Planning"});
  for (const workload& work : workloads) measure(device, work);
}

}  // namespace skerry::benchmarks
