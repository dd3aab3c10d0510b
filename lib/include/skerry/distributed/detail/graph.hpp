// The components of edges that arrive on many ranks, in their own ids.
//
// Each rank contracts its edges in a streaming graph, a batch at a time. A batch's ids then go to
// the ranks that own them by hash, which number them, and each of its components becomes a star of
// edges in a forest that the ranks share. On the CPU, a batch whose ids hardly repeat is not
// contracted, and its own edges go to the forest.
#pragma once

#include <skerry/detail/id_graph.hpp>
#include <skerry/distributed/detail/messages.hpp>

#include <memory>
#include <vector>

namespace skerry::detail {

// This rank's rows of the labels. They are in id order, and follow those of lower ranks.
class distributed_labels {
 public:
  struct state;

  explicit distributed_labels(std::unique_ptr<state> rows);
  distributed_labels(distributed_labels&&) noexcept;
  distributed_labels& operator=(distributed_labels&&) noexcept;
  ~distributed_labels();

  // As those of `id_labels`.
  [[nodiscard]] std::int64_t rows() const;
  void visit(std::int64_t first, std::int64_t last, const id_labels::visitor& row) const;

 private:
  std::unique_ptr<state> state_;
};

class distributed_graph {
 public:
  // A batch ends at the first `pause` after it has `batch_vertices`; 0 lets the graph choose.
  // Collective, as are the calls from `pause` on.
  distributed_graph(const team& all, const any_backend& on, std::vector<double> thresholds,
                    std::int64_t batch_vertices);
  distributed_graph(const distributed_graph&) = delete;
  distributed_graph& operator=(const distributed_graph&) = delete;
  ~distributed_graph();

  [[nodiscard]] const team& all() const;
  [[nodiscard]] const any_backend& backend() const;
  // The smallest that any rank has.
  [[nodiscard]] std::int64_t batch_vertices() const;
  // How many batches were passed on without being contracted.
  [[nodiscard]] std::int64_t loose_batches() const;
  // The most that any partition has taken.
  [[nodiscard]] int rounds() const;

  // Any number of threads may call these at once, but no other member meanwhile.
  void add(const id_batch& batch);
#if SKERRY_HAS_CUDA
  void add(const device_id_batch& batch);
#endif
  // Every rank must declare the same.
  void declare(const declared_ids& ids);

  // Passes on every rank's batch if any is full.
  void pause();

  [[nodiscard]] std::vector<size_count> sizes(std::size_t partition);
  [[nodiscard]] distributed_labels labels(table_after_sort afterwards);

 private:
  class state;
  std::unique_ptr<state> state_;
};

}  // namespace skerry::detail
