#include "histogram/compare.hpp"

#include "common/console.hpp"
#include "common/text.hpp"

#include <skerry/detail/timing.hpp>

#if SKERRY_HAS_CUDA
#include "baselines/cub_histogram.hpp"
#endif

#include <fmt/core.h>

namespace skerry::histogram_app {
namespace {

constexpr int timed_runs = 5;

template <sample T, backend B>
trial try_strategy(const B& on, std::size_t strategy, view<const T, B> values,
                   const result& expected) {
  // A run this long owes little to starting cold, and is not worth repeating.
  constexpr double long_run_ms = 200;
  histogram<T, B> counter(on, expected.edges, {static_cast<histogram_strategy>(strategy)});
  const auto run = [&] {
    counter.clear();
    counter.add(values);
  };
  double ms = detail::time_runs(on, 1, run).front();
  if (ms < long_run_ms) ms = detail::median(detail::time_runs(on, timed_runs, run));
  return {std::string(B::name), strategy_names[strategy], ms, counter.counts() == expected.counts};
}

template <sample T, backend B>
std::vector<trial> try_each_strategy(const B& on, view<const T, B> values, const result& expected) {
  std::vector<trial> trials;
  trials.reserve(strategy_names.size());
  for (std::size_t strategy = 0; strategy < strategy_names.size(); ++strategy) {
    trials.push_back(try_strategy(on, strategy, values, expected));
  }
  return trials;
}

}  // namespace

template <sample T>
std::vector<trial> run_trials(const cpu& host, [[maybe_unused]] const any_backend& on,
                              std::span<const T> values, const result& expected) {
#if SKERRY_HAS_CUDA
  if (const gpu* device = std::get_if<gpu>(&on)) {
    const auto resident = to_backend(*device, values);
    auto trials = try_each_strategy(*device, resident.borrow(), expected);
    if (const auto cub = baselines::cub_histogram_range(*device, resident.borrow(), expected.edges,
                                                        timed_runs)) {
      trials.push_back({"gpu", "cub", cub->ms, cub->bins == expected.counts.bins});
    } else {
      app::print_warning(
          "left CUB out: it cannot take so many values or bins, or a last edge of inf");
    }
    trials.push_back(try_strategy<T, cpu>(host, 0, values, expected));
    return trials;
  }
#endif
  return try_each_strategy<T, cpu>(host, values, expected);
}

template std::vector<trial> run_trials(const cpu&, const any_backend&,
                                       std::span<const std::uint8_t>, const result&);
template std::vector<trial> run_trials(const cpu&, const any_backend&, std::span<const float>,
                                       const result&);
template std::vector<trial> run_trials(const cpu&, const any_backend&, std::span<const double>,
                                       const result&);

std::string report_trials(app::report& report, const std::vector<trial>& trials,
                          std::size_t bytes) {
  const auto row = [](const auto&... cells) {
    return fmt::format("{:<8}  {:<11}  {:>9}  {:>8}  {}\n", cells...);
  };
  std::string table = row("back end", "method", "time", "GB/s", "agrees");
  for (const auto& [backend, method, ms, agrees] : trials) {
    report["compare"].push_back(
        {{"backend", backend}, {"method", method}, {"ms", ms}, {"agrees", agrees}});
    const double speed = ms > 0 ? static_cast<double>(bytes) / ms / 1e6 : 0;
    table += row(backend, method, app::duration_text(ms), fmt::format("{:.2f}", speed),
                 agrees ? "yes" : "NO");
  }
  report["agree"] = std::ranges::all_of(trials, &trial::agrees);
  return table;
}

}  // namespace skerry::histogram_app
