// device-deque: times a deque for each thread, in each kind of storage.
#include "common/main.hpp"
#include "common/console.hpp"
#include "common/report.hpp"
#include "common/text.hpp"
#include "device-deque/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace skerry::device_deque {
namespace {

using nlohmann::ordered_json;

workload with_rounds(const options& chosen, std::uint32_t by_default) {
  workload work = chosen.work;
  work.rounds = chosen.rounds.value_or(by_default);
  return work;
}

// The default rounds depend on the back end, so both are judged by the GPU's.
bool gpu_would_pay(const options& chosen) {
  constexpr double operations_per_core_second = 1e9;
  constexpr double operations_per_gpu_second = 2e11;
  // A thread's operations follow one another, however many threads there are.
  constexpr double operations_per_gpu_thread_second = 1e8;
  const int runs = !chosen.kind ? 5 : (chosen.kind == storage::local ? 1 : 2);
  const workload work = with_rounds(chosen, default_gpu_rounds);
  const double operations = runs * work.operations();
  const double cores = std::min<double>(chosen.common.host().threads(), work.blocks);
  const double gpu_rate = std::min(operations_per_gpu_second, static_cast<double>(work.threads()) *
                                                                  operations_per_gpu_thread_second);
  return app::gpu_pays(operations / (cores * operations_per_core_second), operations / gpu_rate, 0);
}

class job {
 public:
  explicit job(const options& chosen)
      : chosen_(chosen),
        on_(app::choose_backend(chosen.common, gpu_would_pay(chosen))),
        work_(with_rounds(
            chosen, std::holds_alternative<cpu>(on_) ? default_cpu_rounds : default_gpu_rounds)),
        report_(chosen.common, on_) {}

  void run() {
    report_workload();
    for (const storage kind : {storage::local, storage::shared, storage::global}) {
      if (chosen_.kind.value_or(kind) == kind) run_or_leave_out(kind);
    }
    if (first_results_.empty()) {
      throw out_of_memory(
          fmt::format("no storage can be used: {}; {}", fmt::join(refusals_, "; "), remedy));
    }
    report_results();
    if (chosen_.common.verify) report_.verified("std::deque", difference_);
    report_.print(lists_fronts());
  }

 private:
  static constexpr std::string_view remedy = "lower --capacity";

  [[nodiscard]] bool lists_fronts() const { return chosen_.print && !chosen_.common.json; }

  void report_workload() {
    report_["blocks"] = work_.blocks;
    report_["block_size"] = work_.block_size;
    report_["capacity"] = work_.capacity;
    report_["rounds"] = work_.rounds;
    report_["runs"] = ordered_json::array();
    report_["left_out"] = ordered_json::object();
    report_.line("threads", fmt::format("{} of {}", app::counted(work_.blocks, "block", "blocks"),
                                        app::with_commas(work_.block_size)));
    report_.line("capacity", app::with_commas(work_.capacity));
    report_.line("rounds", app::with_commas(work_.rounds));
  }

  void run_or_leave_out(storage kind) {
    try {
      time(kind, layout::contiguous);
      if (kind != storage::local) time(kind, layout::interleaved);
    } catch (const out_of_memory& refusal) {
      if (chosen_.kind) throw out_of_memory(fmt::format("{}; {}", refusal.what(), remedy));
      refusals_.emplace_back(refusal.what());
      report_["left_out"][std::string(name_of(kind))] = refusal.what();
      report_.line(name_of(kind), fmt::format("left out: {}", refusal.what()));
    }
  }

  void time(storage kind, layout order) {
    const std::string label = kind == storage::local
                                  ? std::string(name_of(kind))
                                  : fmt::format("{}, {}", name_of(kind), name_of(order));
    if (!chosen_.common.quiet) app::show_progress("timing " + label);
    measurement result =
        std::visit([&](const auto& on) { return measure(on, work_, kind, order); }, on_);
    // Modulo 2^32, which any reader of JSON holds exactly.
    std::uint32_t checksum = 0;
    for (const thread_result& thread : result.threads) {
      checksum += static_cast<std::uint32_t>(thread.checksum);
    }
    report_["runs"].push_back({{"storage", name_of(kind)},
                               {"layout", name_of(order)},
                               {"ms", result.ms},
                               {"checksum", checksum}});
    // The interleaved layout runs last, and so stands for its storage.
    report_["ms"][std::string(name_of(kind))] = result.ms;
    report_.line(label, fmt::format("{:<9} checksum {}", app::duration_text(result.ms), checksum));

    if (chosen_.common.verify && !difference_) {
      difference_ = find_difference(work_, result.threads);
      if (difference_) difference_ = fmt::format("{}: {}", label, *difference_);
    }
    if (first_results_.empty()) first_results_ = std::move(result.threads);
  }

  void report_results() {
    std::vector<std::uint32_t> fronts(first_results_.size());
    std::ranges::transform(first_results_, fronts.begin(), &thread_result::front);
    const auto [least, most] = std::ranges::minmax(fronts);
    report_.line("fronts", fmt::format("{} to {}", least, most));
    if (chosen_.common.json) report_["fronts"] = fronts;
    if (lists_fronts()) app::print_result(fmt::format("{}\n", fmt::join(fronts, "\n")));
  }

  const options& chosen_;
  any_backend on_;
  workload work_;
  app::report report_;
  std::vector<thread_result> first_results_;
  std::vector<std::string> refusals_;
  std::optional<std::string> difference_;
};

}  // namespace
}  // namespace skerry::device_deque

int main(int argc, char** argv) {
  using namespace skerry;
  return app::run_main("device-deque", [&] {
    if (const auto chosen = device_deque::parse_options(argc, argv)) {
      device_deque::job(*chosen).run();
    }
  });
}
