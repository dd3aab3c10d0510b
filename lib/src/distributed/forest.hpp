// A union-find forest whose vertices are spread over the ranks.
#pragma once

#include "distributed/remote.hpp"

#include <vector>

namespace skerry::detail {

// An edge between two vertices, with `high` above `low`.
struct link {
  address high;
  address low;

  static constexpr link between(address a, address b) { return {std::max(a, b), std::min(a, b)}; }
  friend bool operator==(const link&, const link&) = default;
};

// Calls other than `reserve`, `grow` and `rounds` are collective.
class distributed_forest {
 public:
  explicit distributed_forest(team all) : all_(std::move(all)) {}

  // Saves `grow` from copying up to so many vertices.
  void reserve(std::int64_t vertices);
  // Gives this rank so many vertices.
  void grow(std::int64_t vertices);
  // Joins the ends of each edge, now or by the next `roots`.
  void add(std::span<const link> edges);
  // Called after each batch, it makes memory follow the vertices, however many edges there are.
  void limit_waiting();
  // The root of each of this rank's vertices, which is the lowest address in its component.
  [[nodiscard]] std::span<const address> roots();

  // Of hooking or shortcutting, or both, over all the edges that were left.
  [[nodiscard]] int rounds() const { return rounds_; }

 private:
  void hook(std::span<const link> edges);
  void contract();
  void settle();
  void shortcut();
  void start_climbing();
  [[nodiscard]] bool anywhere(bool holds) const { return largest(all_.ranks, holds ? 1 : 0) > 0; }

  team all_;
  std::int64_t vertices_ = 0;
  // There is room for more than `vertices_`.
  array<address, cpu> parents_;
  // What hooking has yet to join.
  std::vector<link> waiting_;
  // The places of the vertices whose parents may not be roots. It is kept up only in `settle`.
  std::vector<std::int32_t> climbing_;
  bool is_settling_ = false;
  bool is_flat_ = true;
  int rounds_ = 0;
};

}  // namespace skerry::detail
