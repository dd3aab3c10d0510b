// ccomp: the connected components of a graph.
//
// Files stream through the vertex table into a union-find, and their edges are kept only for what
// must read them again: `--verify`, `--repeat` and hook-jump.
#include "ccomp/costs.hpp"
#include "ccomp/file_job.hpp"
#include "ccomp/labels.hpp"

#include "common/console.hpp"
#include "common/main.hpp"

#include <datasets/graphs.hpp>

#include <fmt/core.h>

#include <set>

namespace skerry::ccomp {
namespace {

class job {
 public:
  // Fails early, before any reading, on an output or a back end that cannot be had.
  explicit job(options chosen)
      : chosen_(std::move(chosen)),
        backend_(app::choose_backend(chosen_.common, false)),
        outputs_(chosen_) {}

  void run() {
    if (chosen_.generate) return run_generated(*chosen_.generate);
    std::unique_ptr<file_job> files;
    if (chosen_.holds_edges()) {
      files = std::make_unique<file_job>(chosen_, backend_);
      on_chosen_back_end(gpu_pays_for_edges(chosen_, files->edges()),
                         [&] { files->solve(backend_); });
    } else {
      on_chosen_back_end(is_automatic() && gpu_pays_for_files(chosen_), [&] {
        files.reset();  // A second try needs the first one's memory.
        files = std::make_unique<file_job>(chosen_, backend_);
        files->solve(backend_);
      });
    }
    files->write(backend_, outputs_);
  }

 private:
  using warning_set = std::set<std::tuple<std::string, std::int64_t, std::string>>;

  [[nodiscard]] bool is_automatic() const {
    return chosen_.common.backend == app::backend_choice::automatic;
  }

  // Runs `work` on the back end that was asked for, or that `auto` expects to finish first.
  void on_chosen_back_end(bool gpu_pays, const std::function<void()>& work) {
    if (is_automatic()) backend_ = app::choose_backend(chosen_.common, gpu_pays);
    if (!is_automatic() || std::holds_alternative<cpu>(backend_)) return work();

    // A second try repeats none of the first one's warnings.
    auto& on_warning = chosen_.reading.on_warning;
    on_warning = [warn = on_warning,
                  warned = std::make_shared<warning_set>()](const read_warning& each) {
      if (warned->emplace(each.file, each.line, each.message).second) warn(each);
    };
    try {
      work();
    } catch (const out_of_memory& failure) {
      app::print_warning(fmt::format("{}; starting again on the CPU", failure.what()));
      backend_ = chosen_.common.host();
      work();
    }
  }

  void run_generated(const std::string& spec) {
    const edge_list<cpu> graph =
        datasets::generate_graph(chosen_.common.host(), spec, chosen_.seed);
    const std::int64_t edges = std::ssize(graph.edges);
    resident_result result;
    on_chosen_back_end(gpu_pays_for_edges(chosen_, graph.borrow()), [&] {
      result = solve_resident(backend_, chosen_, graph.borrow(),
                              chosen_.common.verify || chosen_.labels);
    });
    app::report report(chosen_.common, backend_);
    report_components(report, edges, {}, {result.sizes});
    report_runs(report, edges, result.run_ms);
    if (chosen_.common.verify)
      report_verification(report, agrees_with_boost(graph.borrow(), result.labels));
    if (auto* file = outputs_[output::labels]) {
      label_table(chosen_, chosen_.formulas)
          .write(chosen_.common.host(), *file, graph.vertices,
                 [&](std::int64_t vertex, std::int64_t last, auto& rows) {
                   for (; vertex < last; ++vertex) rows.add(vertex, result.labels[vertex]);
                 });
    }
    outputs_.finish(report, {result.sizes});
  }

  options chosen_;
  any_backend backend_;
  outputs outputs_;
};

}  // namespace
}  // namespace skerry::ccomp

int main(int argc, char** argv) {
  return skerry::app::run_main("ccomp", [&] {
    if (auto chosen = skerry::ccomp::parse_options(argc, argv)) {
      skerry::ccomp::job(std::move(*chosen)).run();
    }
  });
}
