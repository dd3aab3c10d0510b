// `compress` on the device: one stable radix sort by (row, column), then a thread for each run of
// equal keys.
#pragma once

#include "backend/portable.hpp"
#include "backend/primitives.hpp"
#include "backend/scalar.hpp"
#include "matrix/compressed.hpp"

namespace skerry::detail {

template <offset Offset, class T, class Positions>
compressed<T, gpu, Offset> compress(const gpu& on, index_t rows, index_t columns,
                                    std::int64_t count, Positions position_of, const T* values) {
  const int column_bits = index_bits(columns);
  array<std::uint64_t, gpu> sorted_keys(on, count);
  array<std::int64_t, gpu> sorted_origins(on, has_values<T> ? count : 0);
  for_each(
      on, count,
      [=, keys = sorted_keys.data(), origins = sorted_origins.data()] __device__(std::int64_t i) {
        const position at = position_of(i);
        keys[i] = (static_cast<std::uint64_t>(at.row) << column_bits) | at.column;
        if (has_values<T>) origins[i] = i;
      });
  sort_by_key(on, sorted_keys, sorted_origins, column_bits + index_bits(rows));
  const std::uint64_t* keys = sorted_keys.data();
  const std::int64_t* origins = sorted_origins.data();

  // slots[i] becomes the number of runs that start before item i.
  array<std::int64_t, gpu> slot_array(on, count + 1);
  std::int64_t* slots = slot_array.data();
  for_each(on, count + 1, [=] __device__(std::int64_t i) {
    slots[i] = i < count && (i == 0 || keys[i] != keys[i - 1]) ? 1 : 0;
  });
  exclusive_sum(on, slot_array);
  const std::int64_t entries = read_item(on, slots + count);
  check_entries_fit<Offset>(entries);

  compressed<T, gpu, Offset> result(on, rows, entries);
  Offset* offsets = result.offsets.data();
  for_each(on, std::int64_t{rows} + 1, [=] __device__(std::int64_t row) {
    const std::uint64_t row_key = static_cast<std::uint64_t>(row) << column_bits;
    const std::int64_t first = bisect(0, count, [&](std::int64_t i) { return keys[i] >= row_key; });
    offsets[row] = static_cast<Offset>(slots[first]);
  });

  index_t* indices = result.indices.data();
  number<T>* sums = as_numbers(result.values.data());
  const number<T>* addends = as_numbers(values);
  for_each(on, count, [=] __device__(std::int64_t i) {
    if (slots[i] == slots[i + 1]) return;
    indices[slots[i]] = static_cast<index_t>(keys[i] & ((std::uint64_t{1} << column_bits) - 1));
    if (!has_values<T>) return;
    number<T> sum = addends[origins[i]];
    for (std::int64_t j = i + 1; j < count && keys[j] == keys[i]; ++j) {
      sum = sum + addends[origins[j]];
    }
    sums[slots[i]] = sum;
  });
  on.synchronize();
  return result;
}

}  // namespace skerry::detail
