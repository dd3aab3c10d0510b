// Edges that are kept as they came, until it is known whether contracting them would pay.
#pragma once

#include <skerry/detail/id_graph.hpp>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <string>
#include <vector>

namespace skerry::detail {

// Edge i has the ends 2i and 2i + 1. Any number of threads may call `try_add` at once, but no
// other member meanwhile.
class loose_edges {
 public:
  // A text id is copied each time it occurs, so there is a limit to those bytes.
  loose_edges(const cpu& host, std::int64_t most_text) : host_(host), text_left_(most_text) {}

  // Refuses a batch that would pass the limit, and all after it.
  [[nodiscard]] bool try_add(const id_batch& batch);
  [[nodiscard]] bool has_refused() const { return text_left_ < 0; }

  [[nodiscard]] std::int64_t ends() const { return starts_.back(); }

  // Whether ids repeat at least as often as if they were drawn from twice `vertices`. Otherwise a
  // batch of that many would hardly be smaller than its edges. It judges by a sample.
  [[nodiscard]] bool would_shrink_in(std::int64_t vertices) const;

  void pour_into(id_graph& graph) const;

  // They borrow their texts from here.
  [[nodiscard]] array<vertex_id, cpu> ids(std::int64_t first, std::int64_t count) const;

  // Calls `visit(i)`, in order, for each of `count` edges that a graph with these options has in a
  // partition. It counts them from `first`.
  template <class Visit>
  void visit_partition(std::int64_t first, std::int64_t count, const id_graph_options& options,
                       std::size_t partition, const Visit& visit) const {
    visit_runs(2 * first, 2 * (first + count),
               [&](const id_batch& batch, std::int64_t start, std::int64_t from, std::int64_t to) {
                 const bool all_pass = options.thresholds.empty() || batch.weights.empty();
                 for (std::int64_t i = from / 2; i < to / 2; ++i) {
                   if (all_pass || batch.weights[i - start / 2] >= options.thresholds[partition])
                     visit(i - first);
                 }
               });
  }

 private:
  // A batch that owns what it borrows.
  class piece {
   public:
    piece(const id_batch& batch, std::int64_t text_bytes);
    [[nodiscard]] id_batch borrow() const;

   private:
    std::vector<std::uint64_t> values_;
    std::vector<id_kind> kinds_;
    std::string text_;
    bool bipartite_;
    id_side common_side_;
    std::vector<double> weights_;
  };

  // Calls `visit(batch, its first end, from, to)` for each piece's part of the ends up to `last`.
  template <class Visit>
  void visit_runs(std::int64_t first, std::int64_t last, const Visit& visit) const {
    for (auto p = std::ranges::upper_bound(starts_, first) - starts_.begin(); first < last; ++p) {
      visit(pieces_[p - 1].borrow(), starts_[p - 1], first, std::min(last, starts_[p]));
      first = starts_[p];
    }
  }

  cpu host_;
  std::atomic<std::int64_t> text_left_;
  std::mutex adding_;
  std::vector<piece> pieces_;
  // The first end of each piece, and then `ends()`.
  std::vector<std::int64_t> starts_{0};
};

}  // namespace skerry::detail
