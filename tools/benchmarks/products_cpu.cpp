// Chained products on the CPU, beside Eigen's row-major product on as many threads.
#include <skerry/chain.hpp>

#include "baselines/layouts.hpp"
#include "oracles/chain_reference.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <datasets/chains.hpp>

#include <Eigen/SparseCore>

#include <thread>

namespace skerry::benchmarks {
namespace {

struct workload {
  const char* spec;
  double least_speed_up;
};

constexpr workload workloads[]{{"contacts:100000", 1.8},
                               {"contacts:100000,joints=2", 1},
                               {"contacts-general:100000", 1},
                               {"contacts:1000", 1},
                               {"stencil:100", 1},
                               {"rmat:20", 1}};

// Leaves the product in `vectors.back()`.
void multiply_by_eigen(const datasets::generated_chain& work,
                       std::vector<Eigen::VectorXd>& vectors) {
  using matrix = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>;
  for (std::size_t i = 0; i < work.stages.size(); ++i) {
    const auto& stage = work.stages[i];
    vectors[i + 1].noalias() =
        matrix(stage.rows, stage.columns, std::ssize(stage.values), stage.offsets.data(),
               stage.column_indices.data(), stage.values.data()) *
        vectors[i];
  }
}

// The median of each, in ms. They take turns, so that a busy spell on the machine slows both.
std::pair<double, double> race(const cpu& host, const std::function<void()>& first,
                               const std::function<void()>& second) {
  constexpr int turns = 7;
  constexpr int runs_per_turn = 5;
  constexpr std::chrono::milliseconds pause(50);
  std::vector<double> firsts;
  std::vector<double> seconds;
  for (int turn = 0; turn < turns; ++turn) {
    // Each side's threads spin for a while after its last run, and would slow the other's.
    std::this_thread::sleep_for(pause);
    firsts.push_back(median_ms(host, runs_per_turn, first));
    std::this_thread::sleep_for(pause);
    seconds.push_back(median_ms(host, runs_per_turn, second));
  }
  return {detail::median(firsts), detail::median(seconds)};
}

void measure(const cpu& host, const workload& work) {
  const std::string spec = work.spec;
  const auto generated = datasets::generate_chain(host, spec);
  const std::vector<chain_stage<double, cpu>> stages(generated.stages.begin(),
                                                     generated.stages.end());
  std::vector<Eigen::VectorXd> vectors{
      Eigen::Map<const Eigen::VectorXd>(generated.x.data(), std::ssize(generated.x))};
  for (const auto& stage : generated.stages) vectors.emplace_back(stage.rows);

  std::unique_ptr<chain<double, cpu>> plan;
  const auto make_plan = [&] { plan = std::make_unique<chain<double, cpu>>(host, stages); };
  const double planning = detail::time_runs(host, 1, make_plan).front();
  array<double, cpu> y(host, plan->rows());
  const auto [eigen, ours] = race(
      host, [&] { multiply_by_eigen(generated, vectors); }, [&] { plan->apply(generated.x, y); });

  const auto reference = oracles::chain_reference(host, stages, generated.x);
  const view<const double, cpu> eigen_y(vectors.back().data(), vectors.back().size());
  require_correct(!oracles::first_wrong_row(reference, eigen_y), spec + " by Eigen");
  require_correct(!oracles::first_wrong_row(reference, y), spec);
  print_row({"`" + spec + "`", figure(eigen), figure(ours), baselines::layouts_of(plan->stages()),
             figure(eigen / ours) + "x", at_least(eigen / ours, work.least_speed_up, "x"),
             figure(planning)});
}

}  // namespace

void products(const cpu& host, const selection& wanted) {
  Eigen::setNbThreads(host.threads());
  require_correct(Eigen::nbThreads() == host.threads(), "Eigen's number of threads");
  print_heading("Products in f64 on " + std::to_string(host.threads()) + " CPU threads, in ms.",
                {"Chain", "Eigen", "Skerry", "Its layouts", "Speed-up", "Target", "Planning"});
  for (const workload& work : workloads) {
    if (wanted.has(work.spec)) measure(host, work);
  }
}

}  // namespace skerry::benchmarks
