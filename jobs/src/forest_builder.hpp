// The maximum spanning forest of edges that stream by in any order, in memory that follows the
// vertices. An edge that is not in the forest of some edges is not in that of all, so whenever
// enough have gathered, only their forest is kept.
#pragma once

#include "request.hpp"

#include <skerry/detail/vertex_table.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace skerry::detail {

struct placed_edge {
  edge ends;
  // 0 without `--weight`.
  double weight;
  // Its order in the input.
  std::int64_t position;
};

class forest_builder {
 public:
  // Of the edges that pass the lowest threshold. A forest is found whenever the new edges number
  // `least_gathered` and as many as the vertices.
  forest_builder(const any_backend& on, const components_request& request,
                 std::size_t least_gathered = 1 << 20);

  // `first_edge` is that of the piece's batch. Threads may call it at once.
  void add(const numbered_edges& piece, std::int64_t first_edge);
  // Later edges come after all so far.
  void end_file() { file_position_ = last_position_ + 2; }

  // In the input's order.
  [[nodiscard]] std::vector<placed_edge> finish() &&;

 private:
  struct sieve;

  void keep_forest();

  any_backend backend_;
  std::optional<double> threshold_;
  bool weighted_;
  std::size_t least_gathered_;
  std::int64_t file_position_ = 0;

  std::mutex mutex_;
  vertex_t vertices_ = 0;
  std::int64_t last_position_ = 0;
  std::vector<placed_edge> forest_;
  // Each is in order, and they do not overlap.
  std::vector<std::vector<placed_edge>> pieces_;
  std::size_t gathered_ = 0;
  std::shared_ptr<const sieve> sieve_;
};

}  // namespace skerry::detail
