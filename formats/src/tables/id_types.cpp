#include <skerry/formats/detail/id_types.hpp>

#include "backend/cpu_loops.hpp"
#include "columnar/column_builder.hpp"

#include <skerry/formats/detail/id_text.hpp>

#include <atomic>

namespace skerry {
namespace detail {
namespace {

bool add_id(column_builder& column, const vertex_id& id) {
  if (id.side != id_side::plain) return column.add(text_of(id));
  return id.kind == id_kind::text ? column.add(id.text)
                                  : column.add_integer(id.value, id.kind == id_kind::negative);
}

}  // namespace

column_type type_for_ids(const cpu& host, std::int64_t count, const id_visit& visit,
                         const column_type& preferred, const std::function<bool(bool)>& on_all) {
  using enum column_type::kind;
  for (const column_type& type : {preferred, int64_type, uint64_type}) {
    if (type.is == text) break;
    if (type.is == unknown || type.is == real || type.is >= boolean) continue;
    std::atomic<bool> all_fit = true;
    for_each_range(host, count, items_per_task, [&](std::int64_t first, std::int64_t last) {
      column_builder trial(type);
      if (!all_fit) return;
      visit(first, last, [&](const vertex_id& id) {
        // Text that spells a number, such as 007, would lose its spelling.
        const bool is_text = id.kind == id_kind::text && type.is_integer();
        if (is_text || !add_id(trial, id)) all_fit = false;
      });
    });
    if (on_all(all_fit)) return type;
  }
  return text_type;
}

vertex_id id_at(const id_list& ids, std::size_t place) {
  if (const auto* texts = std::get_if<std::vector<std::string>>(&ids))
    return {.kind = id_kind::text, .text = (*texts)[place]};
  const auto* naturals = std::get_if<std::vector<std::uint64_t>>(&ids);
  const std::uint64_t value = naturals != nullptr ? (*naturals)[place] : std::get<0>(ids)[place];
  return {.kind = naturals != nullptr ? id_kind::natural : kind_of_signed(value),
          .value = value,
          .text = {}};
}

column_type type_for_ids(const cpu& host, const id_list& ids, const column_type& preferred) {
  const auto visit = [&](std::int64_t first, std::int64_t last, const auto& take) {
    for (; first < last; ++first) take(id_at(ids, first));
  };
  return type_for_ids(host, std::visit(std::ranges::ssize, ids), visit, preferred);
}

}  // namespace detail

void export_labels(const cpu& host, const id_list& ids, view<const vertex_t, cpu> labels,
                   const column_type& id_type, ArrowArrayStream* out,
                   const std::string& component) {
  using namespace detail;
  const std::int64_t count = std::visit(std::ranges::ssize, ids);
  const auto is_place = [&](vertex_t label) { return label >= 0 && label < count; };
  if (std::ssize(labels) != count || !std::ranges::all_of(labels, is_place))
    throw input_error("each id needs a label, which is the place of an id");
  const column_type type = type_for_ids(host, ids, id_type);
  std::vector<std::vector<column_part>> batches((count + rows_per_batch - 1) / rows_per_batch);
  for_each_range(host, count, rows_per_batch, [&](std::int64_t first, std::int64_t last) {
    for (const bool names_components : {false, true}) {
      column_builder column(type);
      for (std::int64_t i = first; i < last; ++i) {
        if (!add_id(column, id_at(ids, names_components ? labels[i] : i)))
          throw input_error("an id is not UTF-8, which Arrow needs");
      }
      batches[first / rows_per_batch].push_back(column.finish());
    }
  });
  export_stream({"vertex", component}, {type, type}, std::move(batches), out);
}

}  // namespace skerry
