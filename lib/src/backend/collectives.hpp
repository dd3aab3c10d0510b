// Tables, sums, scans, selections and sorts of a function of the index, for portable sources.
#pragma once

#include "backend/portable.hpp"
#include "backend/primitives.hpp"
#ifdef __CUDACC__
#include "backend/gpu_warps.cuh"
#endif

#include <bit>

namespace skerry::detail {
inline namespace SKERRY_COMPILER {

template <class T>
using local_array = array<T, this_backend>;

// Item i is `item(i)`. A thread of a GPU makes `Items` of them.
template <class T, int Items = light_items, class Item>
local_array<T> tabulate(const this_backend& on, std::int64_t count, const Item& item) {
  local_array<T> table(on, count);
  T* items = table.data();
  for_each<Items>(on, count,
                  [=] SKERRY_PORTABLE(std::int64_t i) { items[i] = static_cast<T>(item(i)); });
  return table;
}

template <class T>
local_array<T> filled(const this_backend& on, std::int64_t count, T value) {
  return tabulate<T>(on, count, [=] SKERRY_PORTABLE(std::int64_t /*i*/) { return value; });
}

// The sum of `term(i)` for each i below `count`. Waits.
template <class Term>
std::int64_t sum_of(const this_backend& on, std::int64_t count, const Term& term) {
  auto result = zeros<counter>(on, 1);
  counter* total = result.data();
#ifdef __CUDACC__
  constexpr int per_warp = 32 * warp_size;
  for_each(on, divide_up(count, per_warp) * warp_size, [=] __device__(std::int64_t thread) {
    const std::int64_t first = thread / warp_size * per_warp;
    counter sum = 0;
    for (std::int64_t i = first + lane_in_warp(); i < min(count, first + per_warp);
         i += warp_size) {
      sum += term(i);
    }
    sum = warp_sum(sum);
    if (lane_in_warp() == 0) atomicAdd(total, sum);
  });
#else
  for_each_range(on, count, items_per_task, [&](std::int64_t first, std::int64_t last) {
    counter sum = 0;
    for (std::int64_t i = first; i < last; ++i) sum += term(i);
    relaxed_atomics::fetch_add(total, sum);
  });
#endif
  return static_cast<std::int64_t>(read_item(on, total));
}

// Item i is the sum of the terms before i, for each i up to and with `count`.
template <class Term>
local_array<std::int64_t> sums_before(const this_backend& on, std::int64_t count,
                                      const Term& term) {
  auto sums = tabulate<std::int64_t>(on, count + 1, [=] SKERRY_PORTABLE(std::int64_t i) {
    return i < count ? static_cast<std::int64_t>(term(i)) : 0;
  });
  exclusive_sum(on, sums);
  return sums;
}

// Waits.
template <class T>
T last_of(const this_backend& on, const local_array<T>& items) {
  return read_item(on, items.data() + items.size() - 1);
}

// The marked ones among some items, and the rank of each among those.
struct mark_ranks {
  const std::uint32_t* words;
  const std::int64_t* before;

  [[nodiscard]] SKERRY_PORTABLE bool has(std::int64_t i) const {
    return (words[i >> 5] >> (i & 31) & 1) != 0;
  }
  [[nodiscard]] SKERRY_PORTABLE std::int64_t of(std::int64_t i) const {
    return before[i >> 5] + count_bits(words[i >> 5] & ((1U << (i & 31)) - 1));
  }
};

// `item(i)` for each i below `count` for which `holds(i)`, in order. Waits.
template <class T, class Predicate, class Item>
local_array<T> select(const this_backend& on, std::int64_t count, const Predicate& holds,
                      const Item& item) {
  local_array<std::uint32_t> bitmap(on, divide_up(count, word_bits));
  const std::uint32_t* words = bitmap.data();
  pack_bits(on, count, bitmap.data(), holds);
  const auto sums = sums_before(
      on, std::ssize(bitmap), [=] SKERRY_PORTABLE(std::int64_t i) { return count_bits(words[i]); });
  local_array<T> result(on, last_of(on, sums));
  T* items = result.data();
  const mark_ranks kept{words, sums.data()};
#ifdef __CUDACC__
  for_each_light(on, count, [=] __device__(std::int64_t i) {
    if (kept.has(i)) items[kept.of(i)] = item(i);
  });
#else
  for_each(on, std::ssize(bitmap), [=](std::int64_t i) {
    T* next = items + kept.before[i];
    for (std::uint32_t word = words[i]; word != 0; word &= word - 1) {
      *next++ = item(i * word_bits + lowest_bit(word));
    }
  });
#endif
  return result;
}

// Each i below `count` for which `holds(i)`, ascending. Waits.
template <class T, class Predicate>
local_array<T> indices_where(const this_backend& on, std::int64_t count, const Predicate& holds) {
  return select<T>(on, count, holds,
                   [] SKERRY_PORTABLE(std::int64_t i) { return static_cast<T>(i); });
}

struct sorted_keys {
  local_array<std::uint64_t> keys;
  // The index that each came from, ascending among equal keys.
  local_array<std::int64_t> origins;
};

// `key(i)` for each i below `count`, sorted. None is above `most`.
template <class Key>
sorted_keys sort_keys(const this_backend& on, std::int64_t count, std::uint64_t most,
                      const Key& key) {
  sorted_keys result{
      tabulate<std::uint64_t>(on, count, key),
      tabulate<std::int64_t>(on, count, [] SKERRY_PORTABLE(std::int64_t i) { return i; })};
  sort_by_key(on, result.keys, result.origins, static_cast<int>(std::bit_width(most)));
  return result;
}

// The number of ascending `items` that are below `value`.
template <class T>
SKERRY_PORTABLE std::int64_t count_below(const T* items, std::int64_t count, std::int64_t value) {
  return bisect(0, count,
                [&](std::int64_t i) { return static_cast<std::int64_t>(items[i]) >= value; });
}

// Folds a word into a hash.
constexpr std::uint64_t hash_with(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 29;
}

}  // namespace SKERRY_COMPILER
}  // namespace skerry::detail
