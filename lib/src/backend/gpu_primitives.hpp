// Sorts and scans on the device, from CUB, compiled once. None of them waits.
#pragma once

#include <skerry/array.hpp>

#include <cstdint>

namespace skerry::detail {

// Sorts by the low `bits` of each key, keeping the order of equal ones. `payload` is empty, or
// holds an item for each key and moves with it.
void sort_by_key(const gpu& on, array<std::uint64_t, gpu>& keys, array<std::int64_t, gpu>& payload,
                 int bits);

// Replaces each item with the sum of those before it.
void exclusive_sum(const gpu& on, view<std::int64_t, gpu> items);

}  // namespace skerry::detail
