#include "ccomp/file_job.hpp"

#include "ccomp/labels.hpp"
#include "ccomp/largest.hpp"
#include "ccomp/links.hpp"
#include "common/console.hpp"
#include "common/text.hpp"

#include <skerry/formats/detail/file_graphs.hpp>

#include <ranges>

namespace skerry::ccomp {
namespace {

using detail::edge_visitor;
using detail::id_batch;
using detail::numbered_edges;
using detail::table_after_sort;

}  // namespace

file_job::file_job(const options& chosen, const any_backend& on)
    : chosen_(chosen), input_(chosen), store_(chosen), earlier_(chosen) {
  if (chosen.needs_forest()) forest_builder_.emplace(on, chosen);
  summary_ = input_.read(make_graph(on));
  app::clear_progress();  // A result may go to the same terminal.
  earlier_.check_rows(summary_.label_rows);
}

graph_sink file_job::make_graph(const any_backend& on) {
  edge_visitor keep;
  if (chosen_.holds_edges() || chosen_.common.verify) {
    keep = [this](const numbered_edges& piece) { store_.add(piece); };
  }
  graph_sink sink;
  if (chosen_.holds_edges()) {
    auto graph = std::make_unique<held_graph>(chosen_);
    held_ = graph.get();
    graph_ = std::move(graph);
  } else {
    detail::id_graph_options settings{.thresholds = chosen_.layout.thresholds};
    if (chosen_.gpu_bytes) settings.most_device_bytes = *chosen_.gpu_bytes;
    auto fed = detail::graph_on(on, chosen_.common.host(), settings, keep);
    graph_ = std::move(fed.graph);
    sink.offload = std::move(fed.offload);
  }

  sink.declare = [this](const detail::declared_ids& ids) { graph_->declare(ids); };
  sink.add_edges =
      sink.add_nodes = [this, keep](const id_batch& batch) { graph_->add(batch, keep); };
  sink.add_labels = [this, keep](const id_batch& batch) {
    graph_->add(batch, [&](const numbered_edges& piece) {
      if (keep) keep(piece);
      earlier_.add(piece);
    });
  };
  if (!forest_builder_) return sink;

  sink.offload = {};  // The device's parser does not keep the order of lines.
  sink.end_file = [this] { forest_builder_->end_file(); };
  sink.add_edges = [this, keep](const id_batch& batch) {
    graph_->add(batch, [&](const numbered_edges& piece) {
      if (keep) keep(piece);
      forest_builder_->add(piece, batch.first_edge);
    });
  };
  return sink;
}

void file_job::solve(const any_backend& on) {
  if (held_ != nullptr) run_ms_ = held_->solve(on, store_);
  sizes_.clear();
  for (std::size_t partition = 0; partition < chosen_.partitions(); ++partition) {
    sizes_.push_back(graph_->sizes(partition));
  }
  if (forest_builder_) forest_ = std::move(*forest_builder_).finish();
  forest_builder_.reset();
}

app::report file_job::report_on(const any_backend& on) {
  if (summary_.stated_vertices) {
    detail::warn_of_stated_vertices(chosen_.reading, chosen_.files.front(),
                                    summary_.stated_vertices, totals_of(sizes_.front()).vertices);
  }
  app::report report(chosen_.common, on);
  report_components(report, summary_.edges, chosen_.layout.thresholds, sizes_);
  if (chosen_.reading.weight) report_missing_weights(report, summary_.missing_weights);
  if (!run_ms_.empty()) report_runs(report, summary_.edges, run_ms_);
  if (chosen_.common.verify) report_verification(report, agrees_with_boost());
  return report;
}

bool file_job::agrees_with_boost() {
  return std::ranges::all_of(std::views::iota(std::size_t{0}, sizes_.size()), [&](std::size_t i) {
    return ccomp::agrees_with_boost(store_.edges_in(i), graph_->labels_of_numbers(i));
  });
}

const detail::id_labels& file_job::sorted(table_after_sort afterwards) {
  if (!sorted_) sorted_ = graph_->labels(afterwards);
  return *sorted_;
}

void file_job::write(const any_backend& on, outputs& files) {
  app::report report = report_on(on);
  // An id that `--why` does not know is an error, so that comes before anything goes out.
  std::optional<links> forest;
  if (chosen_.needs_forest()) {
    forest.emplace(chosen_,
                   sorted(chosen_.largest ? table_after_sort::kept : table_after_sort::freed),
                   std::move(forest_));
    if (chosen_.why) forest->explain(*chosen_.why, summary_.rules, report);
    if (auto* file = files[output::forest]) forest->write(*file);
  }
  if (auto* file = files[output::largest]) {
    const std::int64_t edges = write_largest(
        chosen_, input_.spooled(), *graph_, sizes_.front(),
        [&]() -> const auto& { return sorted(table_after_sort::kept); }, *file);
    app::clear_progress();
    report["largest_edges"] = edges;
    files.describe(output::largest, app::counted(edges, "edge", "edges"));
  }
  if (auto* file = files[output::merges]) {
    const std::int64_t merges = earlier_.write_merges(*file, sorted(table_after_sort::freed));
    report["merges"] = merges;
    files.describe(output::merges, app::counted(merges, "new name", "new names"));
  }
  if (auto* file = files[output::labels]) {
    files.check_labels_follow_rows(summary_.edges);
    const detail::id_labels& labels = sorted(table_after_sort::freed);
    label_table(chosen_, chosen_.formulas)
        .write(chosen_.common.host(), *file, labels.rows(), label_rows(labels));
  }
  files.finish(report, sizes_);
}

}  // namespace skerry::ccomp
