// A parallel sort on the host, for distinct items that come in no particular order.
#pragma once

#include <skerry/array.hpp>

#include "backend/cpu_loops.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace skerry::detail {

// Items that cut the sorted order into `buckets` parts of about equal size.
template <class T, class Less>
std::vector<T> pick_splitters(std::span<const T> items, std::size_t buckets, const Less& less) {
  constexpr std::size_t samples_per_bucket = 16;
  std::vector<T> samples(buckets * samples_per_bucket);
  for (std::size_t i = 0; i < samples.size(); ++i) {
    samples[i] = items[i * items.size() / samples.size()];
  }
  std::ranges::sort(samples, less);
  std::vector<T> splitters;
  for (std::size_t i = 1; i < buckets; ++i) splitters.push_back(samples[i * samples_per_bucket]);
  return splitters;
}

// The bucket of each item, as `std::upper_bound` finds it. The searches advance together, so that
// their loads overlap, and with no branch on a comparison, which no predictor could learn.
template <class T, class Less>
void find_buckets(std::span<const T> items, const std::vector<T>& splitters, const Less& less,
                  std::uint16_t* buckets) {
  std::fill_n(buckets, items.size(), 0);
  for (std::size_t choices = splitters.size() + 1; choices > 1; choices -= choices / 2) {
    const std::size_t half = choices / 2;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const bool above = !less(items[i], splitters[buckets[i] + half - 1]);
      buckets[i] = static_cast<std::uint16_t>(buckets[i] + half * above);
    }
  }
}

// A quicksort that likewise partitions without a branch. It leaves to `std::sort` the parts that
// are short or lopsided, so it is never quadratic.
template <class T, class Less>
void sort_in_cache(std::span<T> items, const Less& less) {
  constexpr std::size_t short_part = 8;
  constexpr std::size_t lopsided = 64;
  while (items.size() > short_part) {
    const std::array samples{items.front(), items[items.size() / 2], items.back()};
    const T pivot =
        std::max(std::min(samples[0], samples[1], less),
                 std::min(std::max(samples[0], samples[1], less), samples[2], less), less);
    std::size_t below = 0;
    for (T& place : items) {
      const T item = place;
      place = std::exchange(items[below], item);
      below += less(item, pivot);
    }
    if (std::min(below, items.size() - below) <= items.size() / lopsided) break;
    sort_in_cache(items.first(below), less);
    items = items.subspan(below);
  }
  std::ranges::sort(items, less);
}

// Deals the items into buckets between splitters, then calls `sort_bucket` with the span of each,
// which fits in cache.
template <class T, class Less, class SortBucket>
void sample_sort(const cpu& host, array<T, cpu>& items, const Less& less,
                 const SortBucket& sort_bucket) {
  constexpr std::int64_t most_buckets = 1024;
  const std::int64_t count = std::ssize(items);
  const std::int64_t buckets = std::min(most_buckets, count / items_per_task);
  if (buckets < 2) {
    sort_bucket(std::span<T>(items));
    return;
  }
  const std::vector<T> splitters = pick_splitters<T>(items, buckets, less);

  // There are as many ranges of items as buckets, and a count for each pair of the two.
  const std::int64_t length = (count + buckets - 1) / buckets;
  std::vector<std::vector<std::int64_t>> places(buckets, std::vector<std::int64_t>(buckets));
  array<std::uint16_t, cpu> bucket_of(host, count);
  for_each_range(host, count, length, [&](std::int64_t first, std::int64_t last) {
    constexpr std::int64_t burst = 256;
    for (std::int64_t i = first; i < last; i += burst) {
      find_buckets<T>({&items[i], &items[i] + std::min(burst, last - i)}, splitters, less,
                      &bucket_of[i]);
    }
    std::vector<std::int64_t>& counts = places[first / length];
    for (std::int64_t i = first; i < last; ++i) ++counts[bucket_of[i]];
  });

  std::vector<std::int64_t> starts(buckets + 1, count);
  for (std::int64_t bucket = 0, next = 0; bucket < buckets; ++bucket) {
    starts[bucket] = next;
    for (auto& range : places) next += std::exchange(range[bucket], next);
  }

  array<T, cpu> dealt(host, count);
  for_each_range(host, count, length, [&](std::int64_t first, std::int64_t last) {
    std::vector<std::int64_t>& next = places[first / length];
    for (std::int64_t i = first; i < last; ++i) dealt[next[bucket_of[i]]++] = items[i];
  });
  for_each_task(host, buckets, [&](std::int64_t bucket) {
    sort_bucket(std::span(dealt.begin() + starts[bucket], dealt.begin() + starts[bucket + 1]));
  });
  items = std::move(dealt);
}

}  // namespace skerry::detail
