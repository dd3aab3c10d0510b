#include "record_links.hpp"

#include "streaming/id_inventory.hpp"
#include "tables/id_cells.hpp"

#include <numeric>

namespace skerry::detail {
namespace {

constexpr std::size_t values_shown = 3;

// The records that have a value.
struct value_group {
  vertex_t first = 0;
  vertex_t size = 0;
};

// Also drops the cells in which a record that has several rows repeats a value.
std::vector<value_group> find_groups(vertex_t numbers, std::vector<edge>& cells) {
  constexpr std::int64_t end = -1;
  // The cells of each value make a list, in their order.
  std::vector<std::int64_t> heads(numbers, end);
  std::vector<std::int64_t> next(cells.size());
  for (std::int64_t i = std::ssize(cells) - 1; i >= 0; --i)
    next[i] = std::exchange(heads[cells[i].target], i);

  std::vector<value_group> groups(numbers);
  std::vector<vertex_t> last_value(numbers, end);
  for (vertex_t value = 0; value < numbers; ++value) {
    for (std::int64_t i = heads[value]; i != end; i = next[i]) {
      const vertex_t record = cells[i].source;
      if (std::exchange(last_value[record], value) == value) {
        cells[i].source = end;
      } else if (groups[value].size++ == 0) {
        groups[value].first = record;
      }
    }
  }
  std::erase_if(cells, [](edge each) { return each.source == end; });
  return groups;
}

void report_values(const components_request& request, std::span<const value_group> groups,
                   std::span<const id_slot> ids, components_result& result) {
  using ranked_value = std::pair<vertex_t, std::string_view>;
  std::vector<std::vector<ranked_value>> tops(request.link_by.size());
  // JSON has no header, so only all its rows can show that a key is misspelled.
  const bool needs_values = result.reading && result.reading->format == graph_format::json_lines;
  std::vector<bool> has_values(tops.size(), !needs_values);
  for (std::size_t value = 0; value < groups.size(); ++value) {
    const vertex_t size = groups[value].size;
    if (size > 0 && needs_values) has_values[id_in(ids[value]).text.front()] = true;
    if (size < 2) continue;
    result.ignored_values += size > request.max_group.value_or(size) ? 1 : 0;
    const std::string_view text = id_in(ids[value]).text;
    auto& top = tops[text.front()];
    const ranked_value ranked{-size, text.substr(1)};
    top.insert(std::ranges::upper_bound(top, ranked), ranked);
    top.resize(std::min(top.size(), values_shown));
  }
  for (std::size_t column = 0; column < tops.size(); ++column) {
    if (!has_values[column])
      throw input_error(request.files.front(), 0,
                        "no record has a value for " + quote(request.link_by[column]));
    for (const auto& [negated_size, text] : tops[column])
      result.shared_values.push_back({request.link_by[column], std::string(text), -negated_size});
  }
  std::ranges::stable_sort(result.shared_values, std::greater(), &shared_value::records);
}

}  // namespace

void record_links::add(std::size_t file, const id_batch& batch) {
  std::vector<edge> cells;
  cells.reserve(batch.edges());
  table_.map(batch, [&](const numbered_edges& piece) {
    cells.insert(cells.end(), piece.graph.edges.begin(), piece.graph.edges.end());
  });
  const std::scoped_lock held(mutex_);
  cells_.emplace(std::pair(file, batch.first_edge), std::move(cells));
}

void record_links::deliver(const batch_consumer& consume, components_result& result) {
  const cpu host = host_of(request_);
  const vertex_t numbers = table_.numbers();
  std::vector<id_slot> ids(numbers);
  {
    const array<id_slot, cpu> slots = table_.inventory(table_after_sort::freed).ids;
    for_each_id(host, slots, [&](std::int64_t i) { ids[vertex_in(slots[i])] = slots[i]; });
  }
  std::vector<edge> cells;
  for (; !cells_.empty(); cells_.erase(cells_.begin()))
    cells.insert(cells.end(), cells_.begin()->second.begin(), cells_.begin()->second.end());
  const std::vector<value_group> groups = find_groups(numbers, cells);
  report_values(request_, groups, ids, result);

  std::atomic<std::int64_t> links = 0;
  for_each_range(
      host, std::ssize(cells), items_per_task, [&](std::int64_t first, std::int64_t last) {
        id_pairs pairs;
        std::string text;
        for (const auto [record, value] : std::span(cells).subspan(first, last - first)) {
          const auto [first_record, size] = groups[value];
          if (record == first_record || size > request_.max_group.value_or(size)) continue;
          for (const vertex_id id : {id_in(ids[first_record]), id_in(ids[record])}) {
            pairs.push({.kind = id.kind,
                        .value = id.kind == id_kind::text ? text_value(text.size(), id.text.size())
                                                          : id.value});
            text += id.text;
          }
        }
        id_batch batch = pairs.borrow(text);
        batch.first_edge = first;
        if (!batch.values.empty()) consume(batch);
        links += std::int64_t(batch.edges());
      });
  result.edges = links;
}

}  // namespace skerry::detail
