#include "chain/locality.hpp"

#include "chain/kinds.hpp"
#include "chain/sampling.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

// One thread walks a row. A longer one is a hub, which lies in no one region.
constexpr std::int64_t longest_local_row = 256;

local_array<std::int64_t> starts_in_order(const this_backend& on, row_pattern matrix,
                                          const index_t* order) {
  return sums_before(on, matrix.rows, [=] SKERRY_PORTABLE(std::int64_t place) {
    return std::max<std::int64_t>(matrix.length(order != nullptr ? order[place] : place), 1);
  });
}

// Whether a row's neighbours are often each other's, as they are in space and not in a random
// graph. Each sample takes a row, a neighbour and one of that one's columns.
bool has_triangles(const this_backend& on, row_pattern matrix) {
  const auto closes = [=] SKERRY_PORTABLE(std::int64_t sample) {
    const std::int64_t entry = matrix.sampled_entry(sample);
    const std::int64_t row = matrix.row_of(entry);
    if (matrix.length(row) > longest_local_row) return false;
    const index_t neighbour = matrix.indices[entry];
    const std::int64_t length = matrix.length(neighbour);
    if (neighbour == row || length == 0) return false;
    const index_t column = matrix.indices[matrix.start(neighbour) + hash_with(1, sample) % length];
    bool found = false;
    for (std::int64_t i = matrix.start(row); i < matrix.start(row + 1); ++i) {
      found |= matrix.indices[i] == column;
    }
    return found;
  };
  return share_of_sample(on, closes) >= 1.0 / 8;
}

}  // namespace

ordered_rows::ordered_rows(const this_backend& on, row_pattern matrix, local_array<index_t> order)
    : matrix_(matrix),
      order_(std::move(order)),
      starts_(starts_in_order(on, matrix, order_.data())),
      positions_(last_of(on, starts_)) {}

double distinct_reads(const this_backend& on, row_sequence rows, std::int64_t window, int run) {
  constexpr std::int64_t most_windows = 64;
  constexpr std::int64_t least_windows = 4;
  constexpr std::int64_t sampled_part = 32;
  window = std::min(window, rows.positions);
  const std::int64_t windows =
      std::min(rows.positions / window,
               std::clamp(rows.positions / window / sampled_part, least_windows, most_windows));
  const std::int64_t apart = rows.positions / windows;
  auto set_array = zeros<std::uint32_t>(on, 2 * window * windows);
  std::uint32_t* sets = set_array.data();
  const std::int64_t piece = std::same_as<this_backend, cpu> ? window : 1;
  for_each_range(on, window * windows, piece,
                 [=] SKERRY_PORTABLE(std::int64_t first, std::int64_t last) {
                   const std::int64_t number = first / window;
                   std::int64_t position = number * apart + (apart - window) / 2 + first % window;
                   std::int64_t place = rows.place_at(position, 0, rows.matrix.rows);
                   for (; first < last; ++first, ++position) {
                     place += position == rows.starts[place + 1] ? 1 : 0;
                     const std::int64_t entry = rows.entry_at(position, place);
                     if (entry < 0) continue;
                     claim_slot(sets + 2 * window * number, static_cast<std::uint32_t>(2 * window),
                                rows.matrix.indices[entry] / run + 1);
                   }
                 });
  return static_cast<double>(count_claimed(on, set_array)) / static_cast<double>(window * windows);
}

// Regions grow from scattered seeds, a step in each round. A row's label is the round that reached
// it and then its region. The least label wins, whichever thread comes first.
std::optional<row_regions> grow_regions(const this_backend& on, row_sequence rows,
                                        std::int64_t entries_per_region) {
  constexpr int region_bits = 26;
  constexpr std::uint32_t last_region = (1U << region_bits) - 1;
  constexpr std::uint32_t unreached = UINT32_MAX;
  constexpr std::uint32_t most_rounds = 32;
  // What is left joins a neighbour's region.
  constexpr std::int64_t least_part_of_a_round = 200;
  const row_pattern matrix = rows.matrix;
  if (matrix.rows != matrix.columns || !has_triangles(on, matrix)) return std::nullopt;

  const std::uint64_t spacing = divide_up(entries_per_region * matrix.rows, rows.positions);
  auto frontier = indices_where<index_t>(on, matrix.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
    return (hash_with(hash_with(2, row), 0) >> 32) * spacing >> 32 == 0;
  });
  const std::int64_t regions = std::ssize(frontier);
  if (regions >= last_region) return std::nullopt;
  auto label_array = filled(on, matrix.rows, unreached);
  std::uint32_t* labels = label_array.data();
  const index_t* seeds = frontier.data();
  for_each(on, regions, [=] SKERRY_PORTABLE(std::int64_t i) {
    labels[seeds[i]] = static_cast<std::uint32_t>(i);
  });

  constexpr int lanes = std::same_as<this_backend, cpu> ? 1 : 8;
  for (std::uint32_t round = 1; round < most_rounds; ++round) {
    const index_t* reached = frontier.data();
    for_each(on, std::ssize(frontier) * lanes, [=] SKERRY_PORTABLE(std::int64_t i) {
      const index_t row = reached[i / lanes];
      if (matrix.length(row) > longest_local_row) return;
      const std::uint32_t label = relaxed_atomics::load(labels + row) + (1U << region_bits);
      for (std::int64_t k = matrix.start(row) + i % lanes; k < matrix.start(row + 1); k += lanes) {
        std::uint32_t* other = labels + matrix.indices[k];
        if (label < relaxed_atomics::load(other)) relaxed_atomics::fetch_min(other, label);
      }
    });
    const std::int64_t before = std::ssize(frontier);
    frontier = indices_where<index_t>(on, matrix.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
      return labels[row] >> region_bits == round;
    });
    const std::int64_t now = std::ssize(frontier);
    if (now <= before && now * least_part_of_a_round < matrix.rows) break;
  }

  const sorted_keys sorted =
      sort_keys(on, matrix.rows, regions, [=] SKERRY_PORTABLE(std::int64_t row) {
        std::uint32_t label = labels[row];
        const std::int64_t last =
            matrix.start(row) + std::min(matrix.length(row), +longest_local_row);
        for (std::int64_t i = matrix.start(row); label == unreached && i < last; ++i) {
          label = labels[matrix.indices[i]];
        }
        return label == unreached ? regions : label & last_region;
      });
  const std::uint64_t* keys = sorted.keys.data();
  const std::int64_t* origins = sorted.origins.data();
  return row_regions{tabulate<index_t>(on, matrix.rows,
                                       [=] SKERRY_PORTABLE(std::int64_t i) { return origins[i]; }),
                     tabulate<index_t>(on, regions + 2, [=] SKERRY_PORTABLE(std::int64_t region) {
                       return count_below(keys, matrix.rows, region);
                     })};
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
