#include "chain/derived.hpp"

#include "backend/collectives.hpp"

namespace skerry::detail {

template <backend B>
owned_pattern<B> make_pattern(const B& on, index_t columns, array<std::int64_t, B> offsets,
                              array<index_t, B> indices) {
  if (indices.size() > INT32_MAX) return {columns, {}, std::move(offsets), std::move(indices)};
  const std::int64_t* wide = offsets.data();
  auto narrow = tabulate<std::int32_t>(on, std::ssize(offsets),
                                       [=] SKERRY_PORTABLE(std::int64_t i) { return wide[i]; });
  return {columns, std::move(narrow), {}, std::move(indices)};
}

template <backend B>
array<index_t, B> entry_rows(const B& on, row_pattern matrix) {
  array<index_t, B> result(on, matrix.entries);
  index_t* rows = result.data();
  const auto fill = [=] SKERRY_PORTABLE(std::int64_t first, std::int64_t last) {
    std::int64_t row = -1;
    for (std::int64_t entry = first, end = first; entry < last; ++entry) {
      if (entry == end) {
        const auto reaches = [&](std::int64_t r) { return matrix.start(r + 1) > entry; };
        if (!reaches(++row)) row = bisect(row, matrix.rows, reaches);
        end = matrix.start(row + 1);
      }
      rows[entry] = static_cast<index_t>(row);
    }
  };
  for_each_range(on, matrix.entries, items_per_thread, fill);
  return result;
}

template <backend B>
bool is_canonical(const B& on, row_pattern matrix, const array<index_t, B>& rows_of_entries) {
  const index_t* rows = rows_of_entries.data();
  return !first_where(on, std::max<std::int64_t>(matrix.entries - 1, 0),
                      [=] SKERRY_PORTABLE(std::int64_t i) {
                        return rows[i] == rows[i + 1] && matrix.indices[i] >= matrix.indices[i + 1];
                      });
}

#ifndef __CUDACC__
// Each thread counts the columns of its share of the entries, and then deals them out.
template <backend B>
derived_pattern<B> transposed_pattern(const B& on, row_pattern matrix) {
  const std::int64_t columns = matrix.columns;
  const std::int64_t shares =
      std::clamp<std::int64_t>(matrix.entries / std::max(columns, items_per_task), 1, on.threads());
  const std::int64_t per_share = std::max<std::int64_t>(divide_up(matrix.entries, shares), 1);
  auto places = zeros<source_t>(on, shares * columns);
  for_each_range(on, matrix.entries, per_share, [&](std::int64_t first, std::int64_t last) {
    source_t* own = places.data() + first / per_share * columns;
    for (std::int64_t i = first; i < last; ++i) ++own[matrix.indices[i]];
  });
  auto offsets = sums_before(on, columns, [&](std::int64_t column) {
    source_t count = 0;
    for (std::int64_t i = column; i < std::ssize(places); i += columns) {
      count += std::exchange(places[i], count);
    }
    return count;
  });
  for_each(on, columns, [&](std::int64_t column) {
    for (std::int64_t i = column; i < std::ssize(places); i += columns) {
      places[i] += static_cast<source_t>(offsets[column]);
    }
  });
  local_array<index_t> indices(on, matrix.entries);
  local_array<source_t> sources(on, matrix.entries);
  for_each_range(on, matrix.entries, per_share, [&](std::int64_t first, std::int64_t last) {
    source_t* own = places.data() + first / per_share * columns;
    for (std::int64_t row = matrix.row_of(first), i = first; i < last; ++row) {
      for (const std::int64_t end = std::min(last, matrix.start(row + 1)); i < end; ++i) {
        const source_t place = own[matrix.indices[i]]++;
        indices[place] = static_cast<index_t>(row);
        sources[place] = static_cast<source_t>(i);
      }
    }
  });
  return {make_pattern(on, matrix.rows, std::move(offsets), std::move(indices)),
          std::move(sources)};
}
#else
template <backend B>
derived_pattern<B> transposed_pattern(const B& on, row_pattern matrix) {
  const sorted_keys by_column =
      sort_keys(on, matrix.entries, matrix.columns,
                [=] SKERRY_PORTABLE(std::int64_t entry) { return matrix.indices[entry]; });
  const auto rows_of_entries = entry_rows(on, matrix);
  const std::uint64_t* columns = by_column.keys.data();
  const std::int64_t* origins = by_column.origins.data();
  const index_t* rows = rows_of_entries.data();
  auto offsets = tabulate<std::int64_t>(
      on, std::int64_t{matrix.columns} + 1,
      [=] SKERRY_PORTABLE(std::int64_t i) { return count_below(columns, matrix.entries, i); });
  auto indices = tabulate<index_t>(
      on, matrix.entries, [=] SKERRY_PORTABLE(std::int64_t i) { return rows[origins[i]]; });
  return {make_pattern(on, matrix.rows, std::move(offsets), std::move(indices)),
          tabulate<source_t>(on, matrix.entries,
                             [=] SKERRY_PORTABLE(std::int64_t i) { return origins[i]; })};
}
#endif

template <backend B>
left_rows<B> rows_left(const B& on, row_pattern matrix, const array<std::uint8_t, B>& taken,
                       const index_t* rows) {
  const std::uint8_t* is_taken = taken.data();
  const auto left = indices_where<index_t>(
      on, matrix.rows, [=] SKERRY_PORTABLE(std::int64_t row) { return is_taken[row] == 0; });
  const index_t* old_rows = left.data();
  const std::int64_t count = std::ssize(left);
  auto offsets = sums_before(
      on, count, [=] SKERRY_PORTABLE(std::int64_t i) { return matrix.length(old_rows[i]); });
  const std::int64_t entries = last_of(on, offsets);

  const row_pattern shape{
      .rows = static_cast<index_t>(count), .entries = entries, .wide_offsets = offsets.data()};
  const auto rows_of_entries = entry_rows(on, shape);
  const index_t* new_rows = rows_of_entries.data();
  auto sources = tabulate<source_t>(on, entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    return matrix.start(old_rows[new_rows[i]]) + i - shape.start(new_rows[i]);
  });
  const source_t* origins = sources.data();
  auto indices = tabulate<index_t>(
      on, entries, [=] SKERRY_PORTABLE(std::int64_t i) { return matrix.indices[origins[i]]; });
  return {{make_pattern(on, matrix.columns, std::move(offsets), std::move(indices)),
           std::move(sources)},
          tabulate<index_t>(on, count, [=] SKERRY_PORTABLE(std::int64_t i) {
            return rows != nullptr ? rows[old_rows[i]] : old_rows[i];
          })};
}

template owned_pattern<this_backend> make_pattern(const this_backend&, index_t,
                                                  local_array<std::int64_t>, local_array<index_t>);
template local_array<index_t> entry_rows(const this_backend&, row_pattern);
template bool is_canonical(const this_backend&, row_pattern, const local_array<index_t>&);
template derived_pattern<this_backend> transposed_pattern(const this_backend&, row_pattern);
template left_rows<this_backend> rows_left(const this_backend&, row_pattern,
                                           const local_array<std::uint8_t>&, const index_t*);

}  // namespace skerry::detail
