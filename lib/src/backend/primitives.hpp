// Sorts and scans, compiled once for each back end. Those on the device are CUB's, and do not wait.
#pragma once

#include <skerry/array.hpp>

#include <cstdint>

namespace skerry::detail {

// Sorts by the low `bits` of each key, which are all that it has, keeping the order of equal ones.
// `payload` holds an item for each key and moves with it. On the device it may be empty instead.
void sort_by_key(const cpu& on, array<std::uint64_t, cpu>& keys, array<std::int64_t, cpu>& payload,
                 int bits);

// Replaces each item with the sum of those before it.
void exclusive_sum(const cpu& on, view<std::int64_t, cpu> items);

#if SKERRY_HAS_CUDA
void sort_by_key(const gpu& on, array<std::uint64_t, gpu>& keys, array<std::int64_t, gpu>& payload,
                 int bits);
void exclusive_sum(const gpu& on, view<std::int64_t, gpu> items);
#endif

}  // namespace skerry::detail
