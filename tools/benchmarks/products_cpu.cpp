// Chained products on the CPU, beside Eigen's row-major product on as many threads.
#include <skerry/chain.hpp>

#include "oracles/chain_reference.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <datasets/chains.hpp>

#include <Eigen/SparseCore>

namespace skerry::benchmarks {
namespace {

constexpr int runs = 11;

// Leaves the product in `vectors.back()`.
double time_eigen(const cpu& host, const datasets::generated_chain& work,
                  std::vector<Eigen::VectorXd>& vectors) {
  using matrix = Eigen::Map<const Eigen::SparseMatrix<double, Eigen::RowMajor>>;
  Eigen::setNbThreads(host.threads());
  vectors.emplace_back(Eigen::Map<const Eigen::VectorXd>(work.x.data(), std::ssize(work.x)));
  for (const auto& stage : work.stages) vectors.emplace_back(stage.rows);
  return median_ms(host, runs, [&] {
    for (std::size_t i = 0; i < work.stages.size(); ++i) {
      const auto& stage = work.stages[i];
      vectors[i + 1].noalias() =
          matrix(stage.rows, stage.columns, std::ssize(stage.values), stage.offsets.data(),
                 stage.column_indices.data(), stage.values.data()) *
          vectors[i];
    }
  });
}

}  // namespace

void products(const cpu& host) {
  print_heading("Products in f64 on " + std::to_string(host.threads()) + " CPU threads, in ms.",
                {"Chain", "Eigen", "Skerry", "Speed-up"});
  for (const std::string spec : {"contacts:100000", "stencil:100", "rmat:20"}) {
    const auto work = datasets::generate_chain(host, spec);
    const std::vector<chain_stage<double, cpu>> stages(work.stages.begin(), work.stages.end());
    const auto reference = oracles::chain_reference(host, stages, work.x);

    std::vector<Eigen::VectorXd> vectors;
    const double eigen = time_eigen(host, work, vectors);
    const view<const double, cpu> eigen_y(vectors.back().data(), vectors.back().size());
    require_correct(!oracles::first_wrong_row(reference, eigen_y), spec + " by Eigen");

    chain<double, cpu> plan(host, stages);
    array<double, cpu> y(host, plan.rows());
    const double ours = median_ms(host, runs, [&] { plan.apply(work.x, y); });
    require_correct(!oracles::first_wrong_row(reference, y), spec);
    print_row({"`" + spec + "`", figure(eigen), figure(ours), figure(eigen / ours) + "x"});
  }
}

}  // namespace skerry::benchmarks
