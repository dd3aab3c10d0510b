#include "chain/read_once/addends.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

constexpr bool on_host = std::same_as<this_backend, cpu>;

// Addends are numbered in the order of B's entries, so by row and then by group.
struct placed_addends {
  // The first entry of each, and then the number of entries.
  local_array<source_t> first_entries;
  local_array<std::int64_t> index_places;
  local_array<std::uint32_t> writers;
};

placed_addends fill_tiles(const this_backend& on, row_pattern b, const index_t* rows,
                          const column_groups& columns, int value_bytes, addend_pattern& result) {
  const tile_shape shape = columns.shape;
  const index_t* group_of = columns.group_of_column.data();
  const index_t* first_columns = columns.firsts.data();
  auto entry_array =
      indices_where<source_t>(on, b.entries + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        return i == 0 || i == b.entries || rows[i] != rows[i - 1] ||
               group_of[b.indices[i]] != group_of[b.indices[i - 1]];
      });
  const source_t* first_entries = entry_array.data();
  const std::int64_t count = std::ssize(entry_array) - 1;

  const sorted_keys by_group = sort_keys(
      on, count, columns.firsts.size(),
      [=] SKERRY_PORTABLE(std::int64_t i) { return group_of[b.indices[first_entries[i]]]; });
  const std::uint64_t* keys = by_group.keys.data();
  const std::int64_t* addends = by_group.origins.data();
  const auto start_array =
      indices_where<std::int64_t>(on, count + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        return i == 0 || i == count || keys[i] != keys[i - 1];
      });
  const std::int64_t* starts = start_array.data();
  const std::int64_t groups = std::ssize(start_array) - 1;
  const auto first_tiles = sums_before(on, groups, [=] SKERRY_PORTABLE(std::int64_t i) {
    return divide_up(starts[i + 1] - starts[i], shape.runs);
  });
  result.groups = tabulate<index_t>(
      on, groups, [=] SKERRY_PORTABLE(std::int64_t i) { return keys[starts[i]]; });
  result.tiles = empty_tiles(on, shape, first_tiles);

  placed_addends placed{std::move(entry_array), local_array<std::int64_t>(on, count),
                        local_array<std::uint32_t>(on, count)};
  std::int64_t* places = placed.index_places.data();
  std::uint32_t* writers = placed.writers.data();
  source_t* sources = result.tiles.sources.data();
  const std::int64_t per_writer = tasks_per_writer(std::ssize(result.tiles.dealt.tasks));
  for_each_tile(on, result.tiles.dealt, first_tiles, [=] SKERRY_PORTABLE(const tile_site& tile) {
    const index_t first_column = first_columns[keys[starts[tile.group]]];
    for (int k = 0; k < shape.runs; ++k) {
      const std::int64_t sorted = starts[tile.group] + tile.run(k, shape.runs);
      if (sorted >= starts[tile.group + 1]) continue;
      const std::int64_t addend = addends[sorted];
      places[addend] = tile.index_place(shape, k);
      writers[addend] =
          static_cast<std::uint32_t>(on_host ? tile.task_number / per_writer : addend);
      for (source_t i = first_entries[addend]; i < first_entries[addend + 1]; ++i) {
        sources[tile.value_place(shape, value_bytes, b.indices[i] - first_column, k)] = i;
      }
    }
  });
  return placed;
}

}  // namespace

addend_pattern route_addends(const this_backend& on, row_pattern b,
                             const local_array<index_t>& row_array, const column_groups& columns,
                             int value_bytes, int most_meeting) {
  const index_t* rows = row_array.data();
  addend_pattern result{};
  const placed_addends placed = fill_tiles(on, b, rows, columns, value_bytes, result);
  const source_t* first_entries = placed.first_entries.data();
  const std::uint32_t* writers = placed.writers.data();
  const std::int64_t* places = placed.index_places.data();
  const std::int64_t count = std::ssize(placed.writers);

  // A visit is all that one writer adds to one row.
  const auto visit_array = sums_before(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    return i == 0 || writers[i] != writers[i - 1] ||
           rows[first_entries[i]] != rows[first_entries[i - 1]];
  });
  const std::int64_t* visits_before = visit_array.data();
  const auto first_visit_array =
      tabulate<std::int64_t>(on, std::int64_t{b.rows} + 1, [=] SKERRY_PORTABLE(std::int64_t row) {
        return visits_before[count_below(first_entries, count, b.start(row))];
      });
  const row_pattern visits{.wide_offsets = first_visit_array.data()};

  // The host's last pass takes in every row, so there one with no writer needs nothing more.
  result.gathered_rows = indices_where<index_t>(on, b.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
    return visits.length(row) > most_meeting || (!on_host && visits.length(row) == 0);
  });
  const index_t* gathered = result.gathered_rows.data();
  const std::int64_t gathered_count = std::ssize(result.gathered_rows);
  auto slot_starts = sums_before(on, gathered_count, [=] SKERRY_PORTABLE(std::int64_t i) {
    return visits.length(gathered[i]);
  });
  const std::int64_t* first_slots = slot_starts.data();
  const std::int64_t slot_count = last_of(on, slot_starts);
  if (slot_count != 0) result.slots = zeros<std::uint32_t>(on, result.tiles.indices.size());

  std::uint32_t* indices = result.tiles.indices.data();
  std::uint32_t* slots = result.slots.data();
  for_each(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
    const index_t row = rows[first_entries[i]];
    const std::int64_t visit = visits_before[i + 1] - 1 - visits.start(row);
    auto role = visit == 0 ? writer_role::first_of_two : writer_role::second_of_two;
    if (visits.length(row) == 1) role = writer_role::only;
    if (visits.length(row) > most_meeting) {
      role = writer_role::one_of_many;
      slots[places[i]] = static_cast<std::uint32_t>(
          first_slots[count_below(gathered, gathered_count, row)] + visit);
    }
    indices[places[i]] = static_cast<std::uint32_t>(role) << role_shift |
                         (visits_before[i + 1] == visits_before[i] ? follows_own_addend : 0) | row;
  });
  result.gathering = make_pattern(on, 1, std::move(slot_starts), zeros<index_t>(on, slot_count));
  return result;
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
