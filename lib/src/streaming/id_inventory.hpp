// What a vertex table hands over to have its ids put in order.
#pragma once

#include "backend/cpu_loops.hpp"
#include "streaming/declared_vertices.hpp"
#include "streaming/text_store.hpp"

namespace skerry::detail {

// As `for_each`, for a body that reads the text of each id.
template <class Body>
void for_each_id(const cpu& host, const array<id_slot, cpu>& ids, const Body& body) {
  constexpr std::int64_t burst = 64;
  for_each_range(host, std::ssize(ids), items_per_task, [&](std::int64_t first, std::int64_t last) {
    for (; first < last; first += burst) {
      const std::int64_t end = std::min(last, first + burst);
      for (std::int64_t i = first; i < end; ++i) prefetch_text(ids[i]);
      for (std::int64_t i = first; i < end; ++i) body(i);
    }
  });
}

struct id_inventory {
  cpu host;
  // The slots in use, in any order.
  array<id_slot, cpu> ids;
  declared_vertices declared;
  // Whether they are in id order already.
  bool is_sorted = false;

  // One for each of `ids`.
  [[nodiscard]] array<vertex_t, cpu> numbers() const {
    array<vertex_t, cpu> found(host, ids.size());
    for_each_id(host, ids, [&](std::int64_t i) { found[i] = vertex_in(ids[i]); });
    return found;
  }
};

}  // namespace skerry::detail
