// Edges kept in memory, for what must read them again: `--verify`, `--repeat` and hook-jump.
#pragma once

#include "ccomp/options.hpp"

#include <skerry/detail/id_graph.hpp>

#include <mutex>
#include <vector>

namespace skerry::ccomp {

class edge_store {
 public:
  explicit edge_store(const options& chosen) : thresholds_(chosen.layout.thresholds) {}

  // Threads may call it at once.
  void add(const detail::numbered_edges& piece);

  [[nodiscard]] edge_list_view<cpu> all() const { return {vertices_, edges_}; }
  // The edges that pass a partition's threshold. The view lasts until the next call.
  [[nodiscard]] edge_list_view<cpu> edges_in(std::size_t partition);

 private:
  std::vector<double> thresholds_;
  std::mutex mutex_;
  vertex_t vertices_ = 0;
  std::vector<edge> edges_;
  std::vector<double> weights_;
  std::vector<edge> passing_;
};

struct resident_result {
  std::vector<size_count> sizes;
  // Empty unless they are wanted.
  std::vector<vertex_t> labels;
  // Of the runs of `--repeat`.
  std::vector<double> run_ms;
};

// Copies the edges to the back end and finds their components there, by the chosen algorithm.
resident_result solve_resident(const any_backend& on, const options& chosen,
                               edge_list_view<cpu> graph, bool wants_labels);

// Only numbers the ids as they arrive. Its results are those of the last `solve`.
class held_graph final : public detail::id_graph {
 public:
  explicit held_graph(const options& chosen) : chosen_(chosen), table_(chosen.common.host()) {}

  // `edges` are all that this has shown. Returns the times of `--repeat`, over all partitions.
  std::vector<double> solve(const any_backend& on, edge_store& edges);

  void add(const detail::id_batch& batch, const detail::edge_visitor& show) override {
    table_.map(batch, show);
  }
  void number(const detail::id_batch& batch, const detail::edge_visitor& show) override {
    table_.map(batch, show);
  }
  void declare(const detail::declared_ids& ids) override { table_.declare(ids); }

  std::vector<size_count> sizes(std::size_t partition) override {
    return table_.sizes(results_[partition].sizes);
  }
  std::vector<vertex_t> labels_of_numbers(std::size_t partition) override {
    return results_[partition].labels;
  }
  detail::id_labels labels(detail::table_after_sort afterwards) override;

 private:
  const options& chosen_;
  detail::vertex_table table_;
  std::vector<resident_result> results_;
};

}  // namespace skerry::ccomp
