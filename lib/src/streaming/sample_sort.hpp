// A parallel sort on the host, for distinct items that come in no particular order.
#pragma once

#include <skerry/array.hpp>

#include "backend/cpu_loops.hpp"

#include <algorithm>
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

// Deals the items into buckets between splitters, then sorts each bucket in cache.
template <class T, class Less>
void sample_sort(const cpu& host, array<T, cpu>& items, const Less& less) {
  constexpr std::int64_t most_buckets = 1024;
  const std::int64_t count = std::ssize(items);
  const std::int64_t buckets = std::min(most_buckets, count / items_per_task);
  if (buckets < 2) {
    std::ranges::sort(items, less);
    return;
  }
  const std::vector<T> splitters = pick_splitters<T>(items, buckets, less);

  // There are as many ranges of items as buckets, and a count for each pair of the two.
  const std::int64_t length = (count + buckets - 1) / buckets;
  std::vector<std::vector<std::int64_t>> places(buckets, std::vector<std::int64_t>(buckets));
  array<std::uint16_t, cpu> bucket_of(host, count);
  for_each_range(host, count, length, [&](std::int64_t first, std::int64_t last) {
    std::vector<std::int64_t>& counts = places[first / length];
    for (std::int64_t i = first; i < last; ++i) {
      const auto bucket = std::ranges::upper_bound(splitters, items[i], less) - splitters.begin();
      bucket_of[i] = static_cast<std::uint16_t>(bucket);
      ++counts[bucket];
    }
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
    std::sort(dealt.begin() + starts[bucket], dealt.begin() + starts[bucket + 1], less);
  });
  items = std::move(dealt);
}

}  // namespace skerry::detail
