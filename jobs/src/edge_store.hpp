// Edges kept in memory, for what must read them again.
#pragma once

#include "request.hpp"

#include <skerry/detail/id_graph.hpp>

#include <mutex>
#include <optional>
#include <vector>

namespace skerry::detail {

// Throws `out_of_memory` if the files have clearly more edges than `strong` or `bridges` can hold.
// It reads only their heads.
void check_edges_can_be_held(const components_request& request);

class edge_store {
 public:
  // It borrows an edge list that the request gives.
  explicit edge_store(const components_request& request) : request_(request) {}

  // Threads may call it at once. `batch` is the one that the piece comes from. Throws
  // `out_of_memory` as soon as there are more edges than the job can hold.
  void add(const numbered_edges& piece, const id_batch& batch);

  // The edges as they were read. They have their strengths if the job needs those.
  [[nodiscard]] numbered_edges all() const;
  // Those that pass a partition's threshold. Under `strong`, one that goes both ways is there
  // twice. The views last until the next call.
  [[nodiscard]] numbered_edges edges_in(std::size_t partition);

 private:
  void select(std::size_t partition);

  const components_request& request_;
  std::mutex mutex_;
  vertex_t vertices_ = 0;
  std::vector<edge> edges_;
  std::vector<double> weights_;
  // The first and the end of each run of edges that go both ways.
  std::vector<std::pair<std::size_t, std::size_t>> two_way_runs_;
  std::size_t next_check_ = 0;
  // The partition whose edges these two hold.
  std::optional<std::size_t> selected_;
  std::vector<edge> passing_;
  std::vector<double> passing_weights_;
};

}  // namespace skerry::detail
