// The components of edges that are all in memory: for strong ones, bridges, timed runs and
// hook-jump.
#pragma once

#include "edge_store.hpp"

#include <skerry/bridges.hpp>

namespace skerry::detail {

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

  // Their indices are among the edges of the only partition.
  [[nodiscard]] const std::vector<bridge>& bridges() const { return bridges_; }
  // For each vertex of the held edges, its place among `ids`.
  [[nodiscard]] std::vector<vertex_t> places_in(const id_labels& ids) const;
  // Whether the request gives vertex numbers, which have not passed through the table.
  [[nodiscard]] bool is_numbered() const {
    return std::holds_alternative<edge_list_view<cpu>>(request_.arrays);
  }

 private:
  void enter_numbers_as_ids();

  const components_request& request_;
  vertex_table table_;
  std::vector<std::vector<size_count>> sizes_;
  std::vector<std::vector<vertex_t>> labels_;
  std::vector<bridge> bridges_;
};

}  // namespace skerry::detail
