#include "chain/streams/stream_pattern.hpp"

#include "chain/kinds.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

int steps_per_share(std::int64_t steps) {
  if constexpr (std::same_as<this_backend, cpu>) return 64;
  // Each warp gets several shares, so that none is left with much more than the others.
  constexpr std::int64_t enough_shares = 1 << 15;
  return static_cast<int>(divide_up(steps + 1, enough_shares));
}

local_array<wide_code> ranks_of(const this_backend& on, const local_array<index_t>& ranked_columns,
                                index_t columns) {
  local_array<wide_code> result(on, ranked_columns.empty() ? 0 : columns);
  wide_code* ranks = result.data();
  const index_t* ranked = ranked_columns.data();
  for_each_light(on, std::ssize(ranked_columns), [=] SKERRY_PORTABLE(std::int64_t i) {
    ranks[ranked[i]] = static_cast<wide_code>(i + 1);
  });
  return result;
}

}  // namespace

stream_pattern fill_stream(const this_backend& on, row_sequence rows,
                           const local_array<std::int64_t>& step_starts, const wide_code* ranks) {
  const std::int64_t steps = std::ssize(step_starts) - 1;
  const std::int64_t slots = steps * entries_per_step;
  const std::int64_t* starts = step_starts.data();
  stream_pattern result{steps, local_array<wide_code>(on, slots), local_array<source_t>(on, slots),
                        tabulate<index_t>(on, steps + 1, [=] SKERRY_PORTABLE(std::int64_t step) {
                          return rows.place_at(starts[step], 0, rows.matrix.rows);
                        })};
  wide_code* codes = result.codes.data();
  source_t* sources = result.sources.data();
  const index_t* first_rows = result.first_rows.data();
  const auto fill = [=] SKERRY_PORTABLE(std::int64_t first, std::int64_t last) {
    const std::int64_t step = first / entries_per_step;
    std::int64_t along = first % entries_per_step;
    // Within one row the order is free. A warp's lanes then take neighbouring entries, whose items
    // of x often lie together.
    if (!std::same_as<this_backend, cpu> && first_rows[step] == first_rows[step + 1]) {
      along = along % entries_per_lane * stream_lanes + along / entries_per_lane;
    }
    std::int64_t position = starts[step] + along;
    std::int64_t place = rows.place_at(position, first_rows[step], first_rows[step + 1]);
    for (std::int64_t slot = first; slot < last; ++slot, ++position) {
      std::int64_t entry = -1;
      wide_code code = 0;
      if (position < starts[step + 1]) {
        entry = rows.entry_at(position, place);
        if (position + 1 == rows.starts[place + 1]) {
          code = ends_row<wide_code>;
          ++place;
        }
      }
      if (entry >= 0) {
        const index_t column = rows.matrix.indices[entry];
        code |= ranks != nullptr ? ranks[column] : column + 1;
      }
      codes[slot] = code;
      sources[slot] = entry >= 0 ? static_cast<source_t>(entry) : no_source;
    }
  };
  for_each_range(on, slots, std::same_as<this_backend, cpu> ? entries_per_step : 1, fill);
  return result;
}

double repeated_columns(const this_backend& on, row_pattern matrix, std::int64_t samples) {
  auto set_array = zeros<std::uint32_t>(on, 2 * samples);
  std::uint32_t* set = set_array.data();
  for_each(on, samples, [=] SKERRY_PORTABLE(std::int64_t i) {
    claim_slot(set, static_cast<std::uint32_t>(2 * samples),
               matrix.indices[matrix.sampled_entry(i)] + 1);
  });
  return 1 - static_cast<double>(count_claimed(on, set_array)) / static_cast<double>(samples);
}

column_ranking rank_columns(const this_backend& on, row_pattern matrix, std::int64_t most_hot) {
  auto use_array = zeros<std::uint32_t>(on, matrix.columns);
  std::uint32_t* uses = use_array.data();
  for_each_light(on, matrix.entries, [=] SKERRY_PORTABLE(std::int64_t i) {
    relaxed_atomics::fetch_add(uses + matrix.indices[i], 1U);
  });
  // Columns of about equal use keep their order, so that the copy of x reads it in few sweeps.
  constexpr std::uint32_t little_use = 7;
  const auto used_array = indices_where<index_t>(
      on, matrix.columns, [=] SKERRY_PORTABLE(std::int64_t i) { return uses[i] != 0; });
  const index_t* used = used_array.data();
  const sorted_keys ranked =
      sort_keys(on, std::ssize(used_array), word_bits, [=] SKERRY_PORTABLE(std::int64_t i) {
        int key = word_bits;
        for (std::uint32_t use = uses[used[i]] | little_use; use != 0; use /= 2) --key;
        return key;
      });
  const std::int64_t* order = ranked.origins.data();
  const std::int64_t hot_columns = std::min(std::ssize(used_array), most_hot);
  return {tabulate<index_t>(on, std::ssize(used_array),
                            [=] SKERRY_PORTABLE(std::int64_t i) { return used[order[i]]; }),
          hot_columns, sum_of(on, hot_columns, [=] SKERRY_PORTABLE(std::int64_t i) {
            return uses[used[order[i]]];
          })};
}

whole_stream stream_whole(const this_backend& on, row_sequence rows,
                          const local_array<index_t>& ranked_columns) {
  const std::int64_t steps = divide_up(rows.positions, entries_per_step);
  const auto step_starts =
      tabulate<std::int64_t>(on, steps + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        return std::min(i * entries_per_step, rows.positions);
      });
  stream_pattern stream =
      fill_stream(on, rows, step_starts, ranks_of(on, ranked_columns, rows.matrix.columns).data());
  local_array<wide_code> placed_array(on, stream.codes.size());
  wide_code* placed = placed_array.data();
  const wide_code* codes = stream.codes.data();
  for_each_light(on, std::ssize(placed_array), [=] SKERRY_PORTABLE(std::int64_t slot) {
    placed[stream_place(slot, sizeof(wide_code))] = codes[slot];
  });
  const int per_share = steps_per_share(steps);
  const index_t* first_rows = stream.first_rows.data();
  return {
      steps, per_share, std::move(placed_array), std::move(stream.sources),
      tabulate<index_t>(on, divide_up(steps, per_share) + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        return first_rows[std::min(i * per_share, steps)];
      })};
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
