// The type in which ids go into a Parquet, Arrow or JSON table.
#pragma once

#include <skerry/detail/id_batch.hpp>
#include <skerry/formats/graphs.hpp>

#include <functional>

namespace skerry::detail {

// Calls its last argument for each id from `first` up to `last`. Several threads call it at once.
using id_visit = std::function<void(std::int64_t first, std::int64_t last,
                                    const std::function<void(const vertex_id&)>&)>;

// `preferred` if it holds every id, and otherwise the first that does of signed numbers, unsigned
// numbers and text. Where processes share the ids, `on_all` tells whether something holds on each.
column_type type_for_ids(const cpu& host, std::int64_t count, const id_visit& visit,
                         const column_type& preferred,
                         const std::function<bool(bool)>& on_all = std::identity());

// For labels that are visited as `id_labels` are.
template <class Labels>
id_visit ids_of(const Labels& labels) {
  return [&labels](std::int64_t first, std::int64_t last, const auto& take) {
    labels.visit(first, last, [&](const vertex_id& id, auto /*components*/) { take(id); });
  };
}

// Text stays text, whatever it spells. It borrows from `ids`.
vertex_id id_at(const id_list& ids, std::size_t place);
column_type type_for_ids(const cpu& host, const id_list& ids, const column_type& preferred);

}  // namespace skerry::detail
