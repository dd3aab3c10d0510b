// Sorts and scans on the host, to match those of gpu_primitives.hpp.
#pragma once

#include <skerry/array.hpp>

#include <cstdint>

namespace skerry::detail {

// Sorts by the low `bits` of each key, which are all that it has, keeping the order of equal ones.
// `payload` holds an item for each key and moves with it.
void sort_by_key(const cpu& on, array<std::uint64_t, cpu>& keys, array<std::int64_t, cpu>& payload,
                 int bits);

// Replaces each item with the sum of those before it.
void exclusive_sum(const cpu& on, view<std::int64_t, cpu> items);

}  // namespace skerry::detail
