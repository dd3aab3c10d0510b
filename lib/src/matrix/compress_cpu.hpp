// `compress` on the host. Entries are dealt into bands of rows that fit the cache; then one thread
// sorts each band, by as few radix passes as the order it arrived in allows, and sums duplicates.
#pragma once

#include "backend/cpu_loops.hpp"
#include "matrix/compressed.hpp"

#include <array>
#include <numeric>
#include <vector>

namespace skerry::detail {

// A column of a row inside a band, as one sortable number, with its value.
template <class T>
struct keyed_value {
  std::uint64_t key;
  [[no_unique_address]] T value;
};

// Stably sorts `items` by bits `low` up to `high` of their keys, using `spare` of the same size.
// Returns whichever of the two holds the result.
template <class T>
std::span<keyed_value<T>> radix_sort(std::span<keyed_value<T>> items,
                                     std::span<keyed_value<T>> spare, int low, int high) {
  constexpr int widest_digit = 11;
  for (int passes = (high - low + widest_digit - 1) / widest_digit; passes > 0; --passes) {
    const int bits = (high - low + passes - 1) / passes;
    const auto digit = [=](const auto& item) { return (item.key >> low) & ((1U << bits) - 1); };
    std::array<std::size_t, std::size_t{1} << widest_digit> next{};
    for (const auto& item : items) ++next[digit(item)];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const auto& item : items) spare[next[digit(item)]++] = item;
    std::swap(items, spare);
    low += bits;
  }
  return items;
}

template <offset Offset, class T>
class row_bands {
 public:
  row_bands(const cpu& host, index_t rows, index_t columns, std::int64_t count)
      : host_(host),
        rows_(rows),
        column_bits_(index_bits(columns)),
        count_(count),
        result_(host, rows, 0) {
    // More bands would be more streams of writes than the cache can combine.
    constexpr std::int64_t most_bands = 1024;
    constexpr std::int64_t entries_per_band = 8192;
    const std::int64_t wanted = std::clamp<std::int64_t>(count / entries_per_band, 1, most_bands);
    while (((std::int64_t{rows} - 1) >> band_bits_) >= wanted) ++band_bits_;
    bands_ = rows == 0 ? 0 : ((std::int64_t{rows} - 1) >> band_bits_) + 1;
  }

  // Copies each entry to its band, keeping the input's order inside a band. The values go first:
  // then `after_values` may free the input's, and the indices get that memory.
  template <class Positions, class Action>
  void deal(const Positions& position_of, const T* values, const Action& after_values) {
    const std::int64_t share = std::max(items_per_task, count_ / (4 * host_.threads()) + 1);
    const auto band_of = [position_of, bits = band_bits_](std::int64_t i) {
      return position_of(i).row >> bits;
    };
    std::vector first_slots((count_ + share - 1) / share, std::vector<std::int64_t>(bands_));
    for_each_range(host_, count_, share, [&](std::int64_t first, std::int64_t last) {
      auto& counts = first_slots[first / share];
      for (std::int64_t i = first; i < last; ++i) ++counts[band_of(i)];
    });
    std::int64_t start = 0;
    for (std::int64_t band = 0; band < bands_; ++band) {
      starts_.push_back(start);
      for (auto& slots : first_slots) start += std::exchange(slots[band], start);
    }
    starts_.push_back(count_);
    const auto scatter = [&](const auto& move_to) {
      for_each_range(host_, count_, share, [&](std::int64_t first, std::int64_t last) {
        auto slots = first_slots[first / share];
        for (std::int64_t i = first; i < last; ++i) move_to(slots[band_of(i)]++, i);
      });
    };

    if constexpr (has_values<T>) {
      result_.values = array<T, cpu>(host_, count_);
      scatter([&](std::int64_t slot, std::int64_t i) { result_.values[slot] = values[i]; });
    }
    after_values();
    result_.indices = array<index_t, cpu>(host_, count_);
    row_of_entry_ = array<index_t, cpu>(host_, count_);
    scatter([&](std::int64_t slot, std::int64_t i) {
      const position at = position_of(i);
      row_of_entry_[slot] = at.row;
      result_.indices[slot] = at.column;
    });
  }

  // In place of `deal`, takes over entries that are in row order already.
  void adopt(array<index_t, cpu> rows, array<index_t, cpu> columns, array<T, cpu> values) {
    for (std::int64_t band = 0; band <= bands_; ++band) {
      starts_.push_back(std::ranges::lower_bound(rows, band << band_bits_) - rows.begin());
    }
    row_of_entry_ = std::move(rows);
    result_.indices = std::move(columns);
    result_.values = std::move(values);
  }

  compressed<T, cpu, Offset> finish() && {
    std::vector<std::int64_t> final_starts(bands_ + 1);
    for_each_task(host_, bands_, [&](std::int64_t band) { final_starts[band + 1] = sort(band); });
    std::partial_sum(final_starts.begin(), final_starts.end(), final_starts.begin());
    check_entries_fit<Offset>(final_starts.back());
    for_each_task(host_, bands_, [&](std::int64_t band) {
      const auto counts = row_counts(band);
      auto start = static_cast<Offset>(final_starts[band]);
      for (Offset& count : counts) start += std::exchange(count, start);
    });
    result_.offsets[rows_] = static_cast<Offset>(final_starts.back());
    close_gaps(result_.indices, final_starts);
    if constexpr (has_values<T>) close_gaps(result_.values, final_starts);
    return std::move(result_);
  }

 private:
  // Until `finish` ends, the offsets hold the length of each row.
  std::span<Offset> row_counts(std::int64_t band) {
    const std::int64_t first = band << band_bits_;
    return {result_.offsets.data() + first,
            result_.offsets.data() + std::min<std::int64_t>(rows_, (band + 1) << band_bits_)};
  }

  // If a band is sorted and has no duplicates, as most files are, only counts its rows' entries.
  bool count_if_in_order(std::int64_t band) {
    const index_t* rows = row_of_entry_.data();
    const index_t* columns = result_.indices.data();
    const std::int64_t end = starts_[band + 1];
    std::int64_t i = starts_[band];
    auto row = static_cast<index_t>(band << band_bits_);
    for (Offset& count : row_counts(band)) {
      const std::int64_t first = i;
      for (index_t previous = -1; i < end && rows[i] == row; previous = columns[i++]) {
        if (columns[i] <= previous) return false;
      }
      if (i < end && rows[i] < row) return false;
      count = static_cast<Offset>(i - first);
      ++row;
    }
    return true;
  }

  // Leaves a band's distinct entries, sorted, at its start, and returns how many there are.
  std::int64_t sort(std::int64_t band) {
    const std::int64_t start = starts_[band];
    const auto count = static_cast<std::size_t>(starts_[band + 1] - start);
    const auto counts = row_counts(band);
    if (count_if_in_order(band)) return starts_[band + 1] - start;
    std::ranges::fill(counts, 0);

    array<keyed_value<T>, cpu> memory(host_, 2 * count);
    std::span items(memory.data(), count);
    const std::uint64_t row_mask = (std::uint64_t{1} << band_bits_) - 1;
    for (std::size_t i = 0; i < count; ++i) {
      items[i].key = ((row_of_entry_[start + i] & row_mask) << column_bits_) |
                     static_cast<std::uint64_t>(result_.indices[start + i]);
      if constexpr (has_values<T>) items[i].value = result_.values[start + i];
    }
    if (!std::ranges::is_sorted(items, {}, &keyed_value<T>::key)) {
      const bool by_column = std::ranges::is_sorted(result_.indices.borrow().subview(start, count));
      items = radix_sort(items, std::span(memory.data() + count, count),
                         by_column ? column_bits_ : 0, column_bits_ + band_bits_);
    }

    const std::uint64_t column_mask = (std::uint64_t{1} << column_bits_) - 1;
    std::int64_t slot = start;
    for (std::size_t i = 0; i < count; ++slot) {
      auto [key, sum] = items[i];
      for (++i; i < count && items[i].key == key; ++i) sum = sum + items[i].value;
      ++counts[key >> column_bits_];
      result_.indices[slot] = static_cast<index_t>(key & column_mask);
      if constexpr (has_values<T>) result_.values[slot] = sum;
    }
    return slot - start;
  }

  // Moves the bands together over the room that duplicates took.
  template <class Item>
  void close_gaps(array<Item, cpu>& items, const std::vector<std::int64_t>& final_starts) {
    if (final_starts.back() == std::ssize(items)) return;
    array<Item, cpu> closed(host_, final_starts.back());
    for_each_task(host_, bands_, [&](std::int64_t band) {
      std::copy_n(items.data() + starts_[band], final_starts[band + 1] - final_starts[band],
                  closed.data() + final_starts[band]);
    });
    items = std::move(closed);
  }

  cpu host_;
  index_t rows_;
  int column_bits_;
  std::int64_t count_;
  int band_bits_ = 0;
  std::int64_t bands_ = 0;
  std::vector<std::int64_t> starts_;
  compressed<T, cpu, Offset> result_;
  array<index_t, cpu> row_of_entry_;
};

template <offset Offset, class T, class Positions>
compressed<T, cpu, Offset> compress(const cpu& host, index_t rows, index_t columns,
                                    std::int64_t count, Positions position_of, const T* values) {
  row_bands<Offset, T> bands(host, rows, columns, count);
  bands.deal(position_of, values, [] {});
  return std::move(bands).finish();
}

}  // namespace skerry::detail
