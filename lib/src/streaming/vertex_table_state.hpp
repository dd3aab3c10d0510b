// The inside of the vertex table.
#pragma once

#include <skerry/detail/vertex_table.hpp>

#include "streaming/growth_gate.hpp"
#include "streaming/id_inventory.hpp"
#include "streaming/text_store.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <vector>

namespace skerry::detail {

class vertex_table::state {
 public:
  state(const cpu& host, vertex_t limit);

  void map(const id_batch& batch, const edge_visitor& consume);
  void declare(const declared_ids& ids) { declared_.add(ids, limit_); }

  [[nodiscard]] vertex_t numbers() const { return numbers_.load(std::memory_order_relaxed); }
  [[nodiscard]] vertex_t vacant_numbers() const;
  [[nodiscard]] std::int64_t named_in(const declared_range& range) const;
  // How many declared ids no edge named. Throws if they take the table past its limit.
  [[nodiscard]] std::int64_t unnamed_ids() const;
  [[nodiscard]] id_inventory inventory(table_after_sort afterwards);

 private:
  // What a thread borrows for a batch, so that threads share no counter and no allocator.
  struct alignas(64) workspace {
    vertex_t next_number = 0;
    vertex_t end_number = 0;
    text_store texts;
    std::vector<id_slot> ids;
    std::vector<edge> edges;
  };

  workspace& borrow_workspace();
  void return_workspace(workspace& own);

  template <bool MayHaveText, class IdAt>
  void map_piece(workspace& own, const id_batch& piece, const IdAt& id_at);
  void map_piece(workspace& own, const id_batch& piece);
  vertex_t find_or_add(workspace& own, id_slot id, std::string_view text);
  void take_numbers(workspace& own);
  void double_slots();

  cpu host_;
  vertex_t limit_;
  declared_vertices declared_;
  // Replaced only in a rebuild of `gate_`. Each slot in use has a number, so keeping the numbers
  // below a share of the slots keeps the table from filling.
  array<id_slot, cpu> slots_;
  alignas(64) std::atomic<vertex_t> numbers_ = 0;
  growth_gate gate_;

  std::mutex workspaces_mutex_;
  std::deque<workspace> workspaces_;
  std::vector<workspace*> idle_workspaces_;
};

}  // namespace skerry::detail
