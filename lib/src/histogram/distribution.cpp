// Small values have a bin each. The few that are larger are sorted, and counted as runs.
#include <skerry/detail/distribution.hpp>
#include <skerry/rle.hpp>

#include "backend/portable.hpp"
#include "histogram/counting.hpp"

namespace skerry::detail {
namespace {

constexpr int largest_small = 4095;

// With bins from 1 on, a small value is its own slot, and the next slot has the large ones.
template <sample T>
std::vector<std::uint64_t> count_small(const this_backend& on, view<const T, this_backend> values) {
  slot_finder<T> finder;
  finder.method = slot_method::shift;
  finder.bins = largest_small;
  finder.least = 1;
  finder.greatest = largest_small;
  auto counts = zeros<std::uint64_t>(on, finder.slots());
  count_values(on, histogram_strategy::automatic, finder, values, counts.data());
  return to_host(on, counts);
}

// The `count` large values, in no order.
template <sample T>
std::vector<T> list_large(const this_backend& on, view<const T, this_backend> values,
                          std::size_t count) {
  array<T, this_backend> large(on, count);
  auto large_count = zeros<counter>(on, 1);
  T* list = large.data();
  counter* listed = large_count.data();
  const T* value = values.data();
  for_each_light(on, std::ssize(values), [=] SKERRY_PORTABLE(std::int64_t i) {
    if (value[i] > largest_small) list[relaxed_atomics::fetch_add(listed, counter{1})] = value[i];
  });
  return to_host(on, large);
}

}  // namespace

template <class T, backend B>
distribution distribution_of(const B& on, std::type_identity_t<view<const T, B>> values) {
  distribution counts;
  if (values.empty()) return counts;
  const std::vector<std::uint64_t> slots = count_small(on, values);
  for (int value = 1; value <= largest_small; ++value) {
    if (slots[value] > 0) counts[value] = static_cast<std::int64_t>(slots[value]);
  }
  if (slots[largest_small + 1] == 0) return counts;

  std::vector<T> large = list_large(on, values, slots[largest_small + 1]);
  std::ranges::sort(large);
  const auto [symbols, lengths] = rle_encode<std::uint64_t>(cpu(1), large);
  for (std::size_t run = 0; run < symbols.size(); ++run) {
    counts[symbols[run]] = static_cast<std::int64_t>(lengths[run]);
  }
  return counts;
}

template distribution distribution_of<std::int32_t>(const this_backend&,
                                                    view<const std::int32_t, this_backend>);
template distribution distribution_of<std::int64_t>(const this_backend&,
                                                    view<const std::int64_t, this_backend>);

}  // namespace skerry::detail
