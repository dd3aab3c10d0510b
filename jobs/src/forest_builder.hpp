// The maximum spanning forest of edges that stream by in any order, in memory that follows the
// vertices. An edge that is not in the forest of some edges is not in that of all, so whenever
// enough have gathered, only their forest is kept.
#pragma once

#include "placed_edge.hpp"
#include "request.hpp"

#include <skerry/detail/vertex_table.hpp>

#include <memory>
#include <mutex>
#include <vector>

namespace skerry::detail {

// The strength that an edge must have to be in the forest, if any.
inline std::optional<double> lowest_cut(const components_request& request) {
  return request.thresholds.empty() ? std::nullopt
                                    : std::optional(std::ranges::min(cuts_of(request)));
}

class forest_builder {
 public:
  // Of the edges that pass the lowest threshold. A forest is found whenever the new edges number
  // `least_gathered` and as many as the vertices.
  explicit forest_builder(const components_request& request, std::size_t least_gathered = 1 << 20);

  // `first_edge` is that of the piece's batch. Threads may call it at once.
  void add(const numbered_edges& piece, std::int64_t first_edge);
  // Later edges come after all so far.
  void end_file() { file_position_ = last_position_ + 2; }

  // In the input's order.
  [[nodiscard]] std::vector<placed_edge> finish() &&;

 private:
  struct sieve;

  void keep_forest();

  cpu host_;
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
