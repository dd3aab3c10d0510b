// ccomp-mpi: the connected components of a graph, on many ranks.
#include "common/main.hpp"
#include "ccomp-mpi/input.hpp"
#include "ccomp-mpi/rows.hpp"
#include "ccomp-mpi/verify.hpp"
#include "ccomp/outputs.hpp"
#include "common/mpi/ranks.hpp"
#include "common/text.hpp"

#include <skerry/formats/detail/file_graphs.hpp>

namespace skerry::ccomp {
namespace {

using distributed::communicator;

class job {
 public:
  // Fails early, before any reading, on an output or a back end that cannot be had.
  job(const communicator& ranks, const options& chosen)
      : chosen_(chosen),
        all_{ranks, chosen.common.host()},
        graph_(all_, choose_backend(), chosen.layout.thresholds, chosen.batch_vertices) {
    if (chosen.common.verify) app::check_verifiable(ranks, chosen.inputs());
    if (ranks.rank() == 0) outputs_.emplace(chosen);
    detail::largest(ranks, 0);
  }

  void run() {
    const input_summary input = read_shares(chosen_, graph_);
    if (outputs_) outputs_->check_labels_follow_rows(input.edges);
    const double read_ms = app::elapsed_ms();
    for (std::size_t i = 0; i < chosen_.partitions(); ++i) sizes_.push_back(graph_.sizes(i));
    if (input.stated_vertices) {
      detail::warn_of_stated_vertices(chosen_.reading, chosen_.files.front(), input.stated_vertices,
                                      totals_of(sizes_.front()).vertices);
    }

    app::report report(chosen_.common, graph_.backend());
    report_components(report, input.edges, chosen_.layout.thresholds, sizes_);
    if (chosen_.reading.weight) report_missing_weights(report, input.missing_weights);
    report["rounds"] = graph_.rounds();
    report["ms"] = {{"start", started_ms_},
                    {"read", read_ms - started_ms_},
                    {"compute", app::elapsed_ms() - read_ms}};
    report.line("rounds", app::with_commas(graph_.rounds()));

    std::optional<detail::distributed_labels> labels;
    if (chosen_.labels || chosen_.common.verify)
      labels = graph_.labels(detail::table_after_sort::freed);
    if (labels && chosen_.labels) write(*labels);
    app::rank_costs(all_.ranks).add_to(report);
    if (labels && chosen_.common.verify) {
      report_verification(report, ranks_agree_with_boost(chosen_, all_, sizes_, *labels));
    }
    // No rank can fail after this, so the files may be put in place.
    detail::largest(all_.ranks, 0);
    if (outputs_) outputs_->finish(report, sizes_);
  }

 private:
  [[nodiscard]] any_backend choose_backend() const {
    const bool is_open = chosen_.common.backend == app::backend_choice::automatic;
    return app::choose_backend(all_.ranks, chosen_.common,
                               is_open && gpu_pays_for_share(chosen_, all_.ranks));
  }

  void write(const detail::distributed_labels& labels) {
    detail::output_file* const file = outputs_ ? (*outputs_)[output::labels] : nullptr;
    gather_rows(chosen_, chosen_.formulas, all_, labels,
                [&](std::string_view text) { file->write(text); });
  }

  double started_ms_ = app::elapsed_ms();
  const options& chosen_;
  detail::team all_;
  detail::distributed_graph graph_;
  // On rank 0.
  std::optional<outputs> outputs_;
  partition_sizes sizes_;
};

}  // namespace
}  // namespace skerry::ccomp

int main(int argc, char** argv) {
  using namespace skerry;
  return app::run_on_ranks("ccomp-mpi", argc, argv, [&](const distributed::communicator& ranks) {
    auto chosen = ccomp::parse_options(argc, argv, app::processes::many);
    if (!chosen) return;
    app::choose_threads(ranks, chosen->common);
    chosen->reading.threads = chosen->common.threads;
    ccomp::job(ranks, *chosen).run();
  });
}
