// Edges kept in memory, for what must read them again: an oracle, timed runs and hook-jump.
#pragma once

#include "request.hpp"

#include <skerry/detail/id_graph.hpp>

#include <mutex>
#include <vector>

namespace skerry::detail {

class edge_store {
 public:
  // It borrows an edge list that the request gives.
  explicit edge_store(const components_request& request) : request_(request) {}

  // Threads may call it at once.
  void add(const numbered_edges& piece);

  [[nodiscard]] edge_list_view<cpu> all() const;
  // The edges that pass a partition's threshold. The view lasts until the next call.
  [[nodiscard]] edge_list_view<cpu> edges_in(std::size_t partition);

 private:
  const components_request& request_;
  std::mutex mutex_;
  vertex_t vertices_ = 0;
  std::vector<edge> edges_;
  std::vector<double> weights_;
  std::vector<edge> passing_;
};

// Only numbers the ids as they arrive. Its results are those of the last `solve`.
class held_graph final : public id_graph {
 public:
  explicit held_graph(const components_request& request)
      : request_(request), table_(host_of(request)) {}

  // Copies the edges to the back end, and finds their components there by the request's algorithm.
  // Returns the time of each repeat, over all partitions.
  std::vector<double> solve(const any_backend& on, edge_store& edges);

  void add(const id_batch& batch, const edge_visitor& show) override { table_.map(batch, show); }
  void number(const id_batch& batch, const edge_visitor& show) override { table_.map(batch, show); }
  void declare(const declared_ids& ids) override { table_.declare(ids); }

  std::vector<size_count> sizes(std::size_t partition) override;
  std::vector<vertex_t> labels_of_numbers(std::size_t partition) override {
    return labels_[partition];
  }
  id_labels labels(table_after_sort afterwards) override;

 private:
  // Whether the request gives vertex numbers, which have not passed through the table.
  [[nodiscard]] bool is_numbered() const {
    return std::holds_alternative<edge_list_view<cpu>>(request_.arrays);
  }
  void enter_numbers_as_ids();

  const components_request& request_;
  vertex_table table_;
  std::vector<std::vector<size_count>> sizes_;
  std::vector<std::vector<vertex_t>> labels_;
};

}  // namespace skerry::detail
