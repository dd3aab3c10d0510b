// Products on the realistic matrices that matrices.py has saved, beside cuSPARSE's best.
#include <skerry/formats/matrices.hpp>

#include "contest.hpp"

#include <cmath>
#include <cstdlib>

namespace skerry::benchmarks {
namespace {

struct workload {
  const char* name;
  double least_speed_up;
};

constexpr workload workloads[]{{"tet_laplacian", 1.25}, {"tet_laplacian_shuffled", 1.1},
                               {"tet_elasticity", 1.5}, {"poisson7", 4},
                               {"knn_graph", 1.7},      {"lp_staircase", 1.1},
                               {"term_document", 1.4},  {"web_pattern", 1.3}};
constexpr double least_mean_speed_up = 1.55;
// In products of cuSPARSE's best format.
constexpr double most_planning = 25;

csr_matrix<double, cpu> load(const std::string& stem) {
  const auto whole_numbers = [&](const char* part) {
    const auto numbers = read_dense<double>(stem + part).values;
    array<index_t, cpu> items(cpu(), numbers.size());
    std::ranges::transform(numbers, items.begin(),
                           [](double each) { return static_cast<index_t>(each); });
    return items;
  };
  const auto shape = whole_numbers(".shape.npy");
  return {shape[0], shape[1], whole_numbers(".indptr.npy"), whole_numbers(".indices.npy"),
          read_dense<double>(stem + ".data.npy").values};
}

// Returns the speed-up.
double measure(const gpu& device, const std::string& name,
               std::span<const csr_matrix<double, cpu>> matrices, std::optional<double> target) {
  contest<double> chains(device, name, matrices, falling_vector<double>(matrices.front().columns));
  const auto best = chains.time_cusparse().any_format;
  std::optional<chain<double, gpu>> plan = chains.plan();
  const double ours = chains.time(*plan);
  const std::string layouts = baselines::layouts_of(plan->stages());
  const double planning = chains.time_planning(plan);
  print_row({name, figure(best.time), best.name(), figure(ours), layouts,
             judged(best.time / ours, "x", at_least, target), figure(planning),
             judged(planning / best.time, "", at_most, most_planning)});
  return best.time / ours;
}

}  // namespace

void realistic_products(const gpu& device) {
  const char* folder = std::getenv("SKERRY_MATRICES");  // NOLINT(concurrency-mt-unsafe)
  if (folder == nullptr) throw input_error("SKERRY_MATRICES is not set; run tools/bench matrices");
  print_heading("Realistic matrices in f64 on " + device.model() + ", in microseconds.",
                {"Matrix", "cuSPARSE's best", "Its format", "Skerry", "Its layout", "Speed-up",
                 "Planning", "In products of the best"});
  double logarithms = 0;
  for (const workload& work : workloads) {
    const auto matrix = load(fmt::format("{}/{}", folder, work.name));
    logarithms += std::log(
        measure(device, fmt::format("`{}`", work.name), {&matrix, 1}, work.least_speed_up));
  }
  const double mean = std::exp(logarithms / std::size(workloads));
  print_row(
      {"Geometric mean", "", "", "", "", judged(mean, "x", at_least, least_mean_speed_up), "", ""});

  std::array<csr_matrix<double, cpu>, 2> both;
  both[1] = load(fmt::format("{}/lp_staircase", folder));
  both[0] = transpose(cpu(), both[1].borrow());
  measure(device, "A A^T of `lp_staircase`", both, std::nullopt);
}

}  // namespace skerry::benchmarks
