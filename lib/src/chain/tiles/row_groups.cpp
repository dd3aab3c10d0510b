#include "chain/tiles/row_groups.hpp"

#include "chain/sampling.hpp"

namespace skerry::detail {
inline namespace SKERRY_COMPILER {
namespace {

// One thread looks through a row, so a longer one stands alone and is taken to have no runs.
constexpr std::int64_t longest_examined = 1 << 16;

// Equal hashes only make rows neighbours. They are then compared in full.
SKERRY_PORTABLE std::uint64_t hash_row(const row_pattern& matrix, std::int64_t row) {
  constexpr std::int64_t most_samples = 16;
  const std::int64_t length = matrix.length(row);
  const index_t* columns = matrix.indices + matrix.start(row);
  std::uint64_t hash = hash_with(1, length);
  for (std::int64_t i = 0; i < length; i += length / most_samples + 1) {
    hash = hash_with(hash, columns[i]);
  }
  return hash;
}

SKERRY_PORTABLE bool have_one_pattern(const row_pattern& matrix, std::int64_t a, std::int64_t b) {
  const std::int64_t length = matrix.length(a);
  if (length != matrix.length(b) || length > longest_examined) return false;
  const index_t* first = matrix.indices + matrix.start(a);
  const index_t* second = matrix.indices + matrix.start(b);
  for (std::int64_t i = 0; i < length; ++i) {
    if (first[i] != second[i]) return false;
  }
  return true;
}

// Bit n is set if the row falls into runs of n neighbouring columns.
SKERRY_PORTABLE unsigned run_lengths_of(const row_pattern& matrix, std::int64_t row) {
  constexpr int longest_run = 6;
  constexpr unsigned single_columns = 1U << 1;
  const std::int64_t length = matrix.length(row);
  const index_t* columns = matrix.indices + matrix.start(row);
  if (length > longest_examined) return single_columns;
  unsigned fitting = (2U << longest_run) - single_columns;
  for (std::int64_t i = 1; i <= length && fitting != single_columns; ++i) {
    if (i < length && columns[i] == columns[i - 1] + 1) continue;
    for (int n = 2; n <= longest_run; ++n) {
      if (static_cast<std::uint32_t>(i) % n != 0) fitting &= ~(1U << n);
    }
  }
  return fitting;
}

// All the rows with one pattern.
struct row_class {
  // Where they start among the sorted rows.
  index_t start;
  index_t rows;
  std::uint32_t length;
  unsigned run_lengths;
};

struct row_classes {
  local_array<std::int64_t> sorted_rows;
  local_array<row_class> classes;
};

row_classes classify(const this_backend& on, row_pattern matrix) {
  // A collision can only split a class, which costs speed and nothing else.
  constexpr std::uint64_t spare_hashes_per_row = 1 << 24;
  const std::uint64_t mask = std::bit_ceil(spare_hashes_per_row * matrix.rows) - 1;
  sorted_keys sorted = sort_keys(on, matrix.rows, mask, [=] SKERRY_PORTABLE(std::int64_t row) {
    return hash_row(matrix, row) & mask;
  });
  const std::uint64_t* hashes = sorted.keys.data();
  const std::int64_t* rows = sorted.origins.data();
  const auto start_array = indices_where<index_t>(
      on, std::int64_t{matrix.rows} + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        return i == 0 || i == matrix.rows || hashes[i] != hashes[i - 1] ||
               !have_one_pattern(matrix, rows[i], rows[i - 1]);
      });
  const index_t* starts = start_array.data();
  auto classes =
      tabulate<row_class>(on, std::ssize(start_array) - 1, [=] SKERRY_PORTABLE(std::int64_t i) {
        const std::int64_t row = rows[starts[i]];
        return row_class{starts[i], starts[i + 1] - starts[i],
                         static_cast<std::uint32_t>(matrix.length(row)),
                         run_lengths_of(matrix, row)};
      });
  return {std::move(sorted.origins), std::move(classes)};
}

// What one shape makes of a class.
struct fitting {
  tile_shape shape;
  int value_bytes;
  bool must_save;

  [[nodiscard]] constexpr std::int64_t group_bytes(row_class of) const {
    const std::int64_t tiles = divide_up(of.length, shape.width());
    return tiles * (shape.bytes(value_bytes) + 1) + csr_bytes(shape.height, 0, value_bytes);
  }
  [[nodiscard]] constexpr std::int64_t group_saving(row_class of) const {
    return shape.height * csr_bytes(1, of.length, value_bytes) - group_bytes(of);
  }
  [[nodiscard]] constexpr std::int64_t groups(row_class of) const {
    const bool fits = of.length != 0 && (of.run_lengths >> shape.run_length & 1) != 0;
    return fits && (!must_save || group_saving(of) > 0) ? of.rows / shape.height : 0;
  }
};

fitting best_fitting(const this_backend& on, const local_array<row_class>& all, int value_bytes,
                     row_coverage wanted) {
  const row_class* classes = all.data();
  fitting best{std::end(tile_shapes::all)[-1], value_bytes, wanted == row_coverage::where_it_pays};
  std::int64_t most_saved = 0;
  for (const tile_shape shape : tile_shapes::all) {
    const fitting fit{shape, value_bytes, true};
    const std::int64_t saved = sum_of(on, std::ssize(all), [=] SKERRY_PORTABLE(std::int64_t i) {
      return fit.groups(classes[i]) * fit.group_saving(classes[i]);
    });
    if (saved > most_saved) {
      most_saved = saved;
      best = fit;
    }
  }
  return best;
}

}  // namespace

bool may_have_tiles(const this_backend& on, row_pattern matrix) {
  constexpr double least_share = 1.0 / 32;
  const auto has_runs = [=] SKERRY_PORTABLE(std::int64_t sample) {
    constexpr unsigned longer_runs = ~3U;
    const std::int64_t row = matrix.row_of(matrix.sampled_entry(sample));
    return (run_lengths_of(matrix, row) & longer_runs) != 0;
  };
  if (share_of_sample(on, has_runs) >= least_share) return true;

  // Rows with one pattern may be anywhere, so each sets the bit of its hash.
  const std::int64_t words = 4 * std::int64_t{matrix.rows};
  auto seen_array = zeros<std::uint32_t>(on, words);
  std::uint32_t* seen = seen_array.data();
  const std::int64_t twins = sum_of(on, matrix.rows, [=] SKERRY_PORTABLE(std::int64_t row) {
    if (matrix.length(row) < 2) return false;
    const std::uint64_t hash = hash_row(matrix, row);
    const std::uint32_t bit = 1U << hash % word_bits;
    return (relaxed_atomics::fetch_or(seen + ((hash >> 32) * matrix.rows >> 30), bit) & bit) != 0;
  });
  return static_cast<double>(twins) >= least_share * matrix.rows;
}

row_groups group_rows(const this_backend& on, row_pattern matrix, int value_bytes,
                      row_coverage wanted) {
  const row_classes found = classify(on, matrix);
  const fitting fit = best_fitting(on, found.classes, value_bytes, wanted);
  const int height = fit.shape.height;
  const row_class* classes = found.classes.data();
  const std::int64_t* sorted_rows = found.sorted_rows.data();
  const std::int64_t class_count = std::ssize(found.classes);

  const auto group_array = sums_before(
      on, class_count, [=] SKERRY_PORTABLE(std::int64_t i) { return fit.groups(classes[i]); });
  const std::int64_t* first_groups = group_array.data();
  const std::int64_t groups = last_of(on, group_array);
  const auto start_array = tabulate<index_t>(on, groups, [=] SKERRY_PORTABLE(std::int64_t group) {
    const std::int64_t i = count_below(first_groups, class_count, group + 1) - 1;
    return classes[i].start + (group - first_groups[i]) * height;
  });
  const index_t* starts = start_array.data();
  const sorted_keys by_first_row =
      sort_keys(on, groups, matrix.rows,
                [=] SKERRY_PORTABLE(std::int64_t group) { return sorted_rows[starts[group]]; });
  const std::int64_t* order = by_first_row.origins.data();

  return {fit.shape,
          tabulate<index_t>(on, groups * height,
                            [=] SKERRY_PORTABLE(std::int64_t i) {
                              return sorted_rows[starts[order[i / height]] + i % height];
                            }),
          sum_of(on, class_count,
                 [=] SKERRY_PORTABLE(std::int64_t i) {
                   return fit.groups(classes[i]) * height * classes[i].length;
                 }),
          sum_of(on, class_count, [=] SKERRY_PORTABLE(std::int64_t i) {
            return fit.groups(classes[i]) * fit.group_bytes(classes[i]);
          })};
}

local_array<std::uint8_t> find_even_pages(const this_backend& on, const row_groups& groups) {
  constexpr int per_page = group_row_table::groups_per_page;
  const int height = groups.shape.height;
  const std::int64_t count = std::ssize(groups.rows) / height;
  const group_row_table table{groups.rows.data(), nullptr};
  auto page_array = tabulate<std::uint32_t>(
      on, divide_up(count, per_page),
      [=] SKERRY_PORTABLE(std::int64_t page) { return (page + 1) * per_page <= count; });
  std::uint32_t* is_even = page_array.data();
  for_each(on, count / per_page * per_page, [=] SKERRY_PORTABLE(std::int64_t group) {
    for (int row = 0; row < height; ++row) {
      const index_t expected = table.extrapolate(static_cast<index_t>(group), row, height);
      if (table.rows[group * height + row] != expected)
        relaxed_atomics::store(is_even + group / per_page, 0U);
    }
  });
  return tabulate<std::uint8_t>(on, std::ssize(page_array),
                                [=] SKERRY_PORTABLE(std::int64_t page) { return is_even[page]; });
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
