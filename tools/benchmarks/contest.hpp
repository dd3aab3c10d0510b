// Times a chain on the GPU, by Skerry and by cuSPARSE, and checks each result.
#pragma once

#include <skerry/chain.hpp>

#include "backend/gpu_state.hpp"
#include "baselines/cusparse_chain.hpp"
#include "baselines/layouts.hpp"
#include "oracles/chain_reference.hpp"
#include "suites.hpp"
#include "table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace skerry::benchmarks {

inline constexpr double microseconds_per_ms = 1000;

// Microseconds a product, launched on the stream or replayed from a graph, whichever is less.
inline double time_product(const gpu& device, const std::function<void()>& product) {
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

template <scalar T>
std::vector<T> falling_vector(index_t size) {
  std::vector<T> x(size);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = 1 + 1 / static_cast<double>(i + 1);
  return x;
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

  // Leaves the planner's choice in `made`.
  double time_planning(std::optional<chain<T, gpu>>& made) const {
    constexpr int runs = 3;
    return microseconds_per_ms * median_ms(device_, runs, [&] {
             made.reset();
             made = plan();
           });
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

}  // namespace skerry::benchmarks
